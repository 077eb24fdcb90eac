"""The parts that time the Gaussian process alone."""

import math
import os
import random
from array import array
from functools import cache
from itertools import product

from tools import BUILDS, HERE, NATIVE, build, duration, install, python_with, ratio, records_of, row, table, timings

SIZES = (100, 300, 1000, 2000)
PEERS = ("scikit-learn", "GPyTorch")


def sizes(options):
    return [size for size in SIZES if size <= options.most]


@cache
def write_data():
    """Friedman's first function in 10 dimensions. A row has the inputs, the noisy value and the true one."""
    draw = random.Random(1)
    numbers = array("d")
    for _ in range(12_000):
        x = [draw.random() for _ in range(10)]
        value = 10 * math.sin(math.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
        numbers.extend([*x, value + draw.gauss(0, 1), value])
    with open("friedman.bin", "wb") as file:
        numbers.tofile(file)


@cache
def program(name, flags, *packages):
    write_data()
    return build(f"regression-{name}", [HERE / "regression.cpp"], flags, "benchmark", *packages)


def peers(job, options):
    python = python_with(["scikit-learn", "gpytorch"])
    records = records_of(python, HERE / "regression_peers.py", job, *sizes(options))
    return {(record["peer"], record["name"]): record for record in records}


def ours(binary, jobs, options, **settings):
    return timings(binary, f"^({jobs})/({'|'.join(map(str, sizes(options)))})$", **settings)


def in_both_builds(jobs, options, repetitions):
    """For each name, its record in the native build and in the plain one."""
    results = [ours(program(*kind), jobs, options, repetitions=repetitions) for kind in BUILDS.items()]
    return {name: [result[name] for result in results] for name in results[0]}


HEADINGS = (*(f"Sonde, {kind}" for kind in BUILDS), *PEERS, *(f"speed-up, {kind}" for kind in BUILDS))


def against_peers(name, builds, others):
    mine, theirs = [sonde["seconds"] for sonde in builds], [others[peer, name]["seconds"] for peer in PEERS]
    return name, *map(duration, mine + theirs), *(ratio(min(theirs), seconds) for seconds in mine)


def likelihood(options):
    """The likelihood with its gradient, against scikit-learn, GPyTorch, and LAPACK's potrf and potri alone."""
    mine, others = in_both_builds("matern52|squared_exponential", options, 9), peers("likelihood", options)
    table("kernel/n", *HEADINGS, "LAPACK")
    for name, builds in mine.items():
        for sonde, peer, quantity in product(builds, PEERS, ("likelihood", "gradient")):
            if not math.isclose(others[peer, name][quantity], sonde[quantity], rel_tol=1e-6):
                raise SystemExit(f"{peer} computed another {quantity} than Sonde for {name}")
        row(*against_peers(name, builds, others), duration(others["LAPACK", name.split("/")[1]]["seconds"]))


def fit(options):
    """fit(), then predict() on 10,000 points, with the held-out error, against scikit-learn and GPyTorch."""
    mine, others = in_both_builds("fit|predict", options, 3), peers("fit", options)
    table("work/n", *HEADINGS, "errors of Sonde and the peers")
    for name, builds in mine.items():
        errors = [builds[0], *(others[peer, name] for peer in PEERS)] if "error" in builds[0] else []
        row(*against_peers(name, builds, others), ", ".join(f"{one['error']:.4f}" for one in errors))


def compare(base, other, headings):
    table("work/n", *headings, "speed-up")
    for name in base:
        before, after = base[name]["seconds"], other[name]["seconds"]
        row(name, duration(before), duration(after), ratio(before, after))


def threads(options):
    """Wall time with -fopenmp on one thread and on every core. It needs an idle machine."""
    binary, cores = program("openmp", f"{NATIVE} -fopenmp"), len(os.sched_getaffinity(0))
    results = []
    for count in (cores, 1):
        os.environ["OMP_NUM_THREADS"] = str(count)
        results.append(ours(binary, "matern52|fit|predict", options, repetitions=3, clock="real_time"))
    compare(results[1], results[0], ("1 thread", f"{cores} threads"))


def blas(options):
    """Sonde's own product against -DEIGEN_USE_BLAS with OpenBLAS, in both builds."""
    install("libopenblas-dev")
    for name, flags in BUILDS.items():
        binaries = program(name, flags), program(f"{name}-blas", f"{flags} -DEIGEN_USE_BLAS", "openblas")
        compare(*(ours(one, "matern52|predict", options, repetitions=3) for one in binaries), (name, "with OpenBLAS"))


def dense(options):
    """Sonde's Cholesky factor, triangular solve and product against Eigen's own, in both builds."""
    results = [
        timings(build(f"dense-{name}", [HERE / "dense.cpp"], flags, "benchmark")) for name, flags in BUILDS.items()
    ]
    table("work/n", *(heading for name in BUILDS for heading in (f"Sonde, {name}", "speed-up on Eigen")))
    for name in (name.removeprefix("sonde_") for name in results[0] if name.startswith("sonde_")):
        pairs = [(result[f"sonde_{name}"]["seconds"], result[f"eigen_{name}"]["seconds"]) for result in results]
        row(name, *(cell for sonde, eigen in pairs for cell in (duration(sonde), ratio(eigen, sonde))))


PARTS = likelihood, fit, threads, blas, dense
