"""The parts that time searches, the other public interfaces, and the compiler."""

import json
import math
import os
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import geometric_mean, mean, median

from tools import (
    BUILDS,
    DEBUG,
    HERE,
    NATIVE,
    ROOT,
    SEARCH,
    build,
    compile_command,
    duration,
    figure,
    install,
    output_of,
    python_with,
    ratio,
    records_of,
    row,
    search,
    table,
    timings,
    usage_of,
)

PUBLIC = SEARCH / "suites" / "public.cpp"
QUICK_START = ROOT / "examples" / "quick_start.cpp"


@cache
def driver(source, suite, kind, *packages):
    return build(
        f"{source}-{suite.stem}-{kind}", [SEARCH / "drivers" / f"{source}.cpp", suite], BUILDS[kind], *packages
    )


@cache
def interfaces_program(name, flags):
    return build(f"interfaces-{name}", [HERE / "interfaces.cpp"], flags, "benchmark")


def suggestion_times(command, group, seeds, repeats):
    """For each problem, the CPU time of a suggestion: the least over repeats of each run, then the mean over seeds."""
    runs = defaultdict(lambda: defaultdict(list))
    for _ in range(repeats):
        for run in records_of(*command, group, 0, seeds - 1):
            runs[run["problem"]][run["seed"]].append(run["cpu_seconds"] / len(run["regrets"]))
    return [mean(map(min, by_seed.values())) for by_seed in runs.values()]


def compare_group(label, ours, theirs):
    slowest = min(peer / sonde for sonde, peer in zip(ours, theirs, strict=True))
    sonde, peer = geometric_mean(ours), geometric_mean(theirs)
    row(label, duration(sonde), duration(peer), ratio(peer, sonde), ratio(slowest, 1))


def dlib(options):
    """A suggestion of the default search against dlib, as a geometric mean over a group's problems."""
    install("libdlib-dev")
    table("group, build", "Sonde", "dlib", "speed-up", "on the worst problem")
    for group, kind in (("low", "native"), ("mixed", "native"), ("low", "plain")):
        programs = driver("sonde_driver", PUBLIC, kind), driver("dlib_peer", PUBLIC, kind, "dlib-1")
        compare_group(f"{group}, {kind}", *(suggestion_times([one], group, options.seeds, 3) for one in programs))


def high(options):
    """The same on the high group against Optuna's GP sampler, which runs one seed and takes minutes."""
    ours = suggestion_times([driver("sonde_driver", PUBLIC, "native")], "high", options.seeds, 3)
    theirs = suggestion_times(search["command_for"]("optuna-gp", "public"), "high", 1, 1)
    table("group", "Sonde", "Optuna's GP", "speed-up", "on the worst problem")
    compare_group("high", ours, theirs)


def tpe(options):
    """A suggestion in a plain build against Optuna's TPE, on every problem of the suites and under dear constraints."""
    table("problems", "Sonde", "TPE", "speed-up", "on the worst problem")
    for name in ("public", "wide", "held_out", "walls", "constrained", "multi"):
        source = "sonde_design_driver" if name in search["DESIGN_SUITES"] else "sonde_driver"
        commands = (
            [driver(source, SEARCH / "suites" / f"{name}.cpp", "plain")],
            search["command_for"]("optuna-tpe", name),
        )
        compare_group(f"`{name}`", *(suggestion_times(command, "all", 1, 1) for command in commands))
    ours = records_of(build("constraints", [HERE / "constraints.cpp"], BUILDS["plain"]))
    for run, peer in zip(ours, records_of(python_with(["optuna"]), HERE / "tpe_steps.py"), strict=True):
        compare_group(run["problem"], [run["seconds"]], [peer["seconds"]])


def steps(options):
    """One ask and tell against the number of observations, beside Optuna's GP. Draws build/speed/steps.svg."""
    program = build("steps", [HERE / "steps.cpp"], NATIVE)
    # A run repeats exactly, so each step's least time is free of interruptions.
    repeats = [records_of(program, options.most) for _ in range(3)]
    trials = [min(same, key=lambda trial: trial["seconds"]) for same in zip(*repeats, strict=True)]
    Path("steps.json").write_text(json.dumps(trials))
    python = python_with(["optuna", "torch", "scipy", "matplotlib"])
    sizes = [size for size in (30, 100, 300, 1000) if size * 1.1 <= len(trials)]
    optuna = records_of(python, HERE / "optuna_steps.py", "steps.json", *sizes)
    Path("optuna.json").write_text(json.dumps(optuna))
    table("observations", "Sonde, mean", "slowest", "Optuna's GP, mean", "speed-up")
    for peer in optuna:
        # The window is wide enough to hold refits.
        times = [trial["seconds"] for trial in trials[round(0.9 * peer["size"]) : round(1.1 * peer["size"])]]
        sonde, other = mean(times), peer["seconds"]
        row(peer["size"], duration(sonde), duration(max(times)), duration(other), ratio(other, sonde))
    output_of(python, HERE / "plot.py", "steps.json", "optuna.json", "steps.svg")


def long(options):
    """Runs of 1,000 and 10,000 evaluations in 10 dimensions: time, peak memory, and the result against CMA-ES."""
    suite = HERE / "long_suite.cpp"
    program = driver("sonde_driver", suite, "native")
    library = build("long.so", [SEARCH / "drivers" / "c_api.cpp", suite], f"{NATIVE} -fPIC -shared")
    cma = python_with(["cma"]), SEARCH / "drive.py", library, "long", "cma-es"
    table("problem", "evaluations", "time", "of the shorter run's", "peak memory", "median regret", "CMA-ES's")
    shorter = {}
    for budget in (budget for budget in (1000, 10_000) if budget <= options.most):
        printed, _, memory = usage_of(program, budget, 0, options.seeds - 1)
        ours, theirs = list(map(json.loads, printed.splitlines())), records_of(*cma, budget, 0, options.seeds - 1)
        for name in dict.fromkeys(run["problem"] for run in ours):
            problem = name.split("/")[0]
            seconds = mean(run["cpu_seconds"] for run in ours if run["problem"] == name)
            regrets = [median(min(run["regrets"]) for run in runs if run["problem"] == name) for runs in (ours, theirs)]
            growth = ratio(seconds, shorter.setdefault(problem, seconds))
            row(problem, budget, duration(seconds), growth, f"{math.ceil(memory)} MB", *map(figure, regrets))


def rembo(options):
    """500 evaluations of REMBO on Branin hidden in 25 dimensions and in a billion."""
    small, huge = (run["seconds"] for run in timings(interfaces_program("native", NATIVE), "^hidden_branin").values())
    table("D = 25", "D = 1,000,000,000", "ratio")
    row(duration(small), duration(huge), ratio(huge, small))


def interfaces(options):
    """Every public interface on a small input and a large one."""
    results = defaultdict(list)
    for name, run in timings(
        interfaces_program("native", NATIVE), "-^(hidden_branin|quick_start)", repetitions=3
    ).items():
        work, size = name.rsplit("/", 1)
        results[work] += [size, duration(run["seconds"])]
    table("work", "n", "time", "n", "time")
    for work, cells in results.items():
        row(work, *cells)


def debug(options):
    """An unoptimized build with assertions against the native one, on the quick start's search and on a fit."""
    pattern = "^(quick_start|fit/matern52/30)$"
    slow, fast = (timings(interfaces_program(*kind), pattern) for kind in (("debug", DEBUG), ("native", NATIVE)))
    table("work", "-O0", "native", "ratio")
    for name in slow:
        before, after = slow[name]["seconds"], fast[name]["seconds"]
        row(name, duration(before), duration(after), ratio(before, after))


def compiling(options):
    """Compiling programs at -O2, against a file with only an Eigen Cholesky solve and a product."""
    install("nlohmann-json3-dev")
    library = Path("library.cpp")
    library.write_text("#include <sonde/compile.hpp>\n")
    jobs = {
        "Eigen alone": (HERE / "eigen_alone.cpp", "-O2"),
        "quick start, compiled once": (QUICK_START, "-O2 -DSONDE_COMPILED"),
        "journal and report, compiled once": (HERE / "whole_program.cpp", "-O2 -DSONDE_COMPILED"),
        "quick start, header-only": (QUICK_START, "-O2"),
        "the library itself": (library, "-O2 -DSONDE_COMPILED"),
    }
    # The files take turns, so that a change in the machine's load meets them all.
    usages = defaultdict(list)
    for _ in range(3):
        for name, job in jobs.items():
            usages[name].append(usage_of("env", "CCACHE_DISABLE=1", *compile_command(*job), "-o", os.devnull)[1:])
    table("file", "time", "of Eigen's", "peak memory")
    yardstick, _ = min(usages["Eigen alone"])
    for name, repeats in usages.items():
        seconds, memory = min(repeats)
        row(name, duration(seconds), ratio(seconds, yardstick), f"{math.ceil(memory)} MB")


PARTS = dlib, high, tpe, steps, long, rembo, interfaces, debug, compiling
