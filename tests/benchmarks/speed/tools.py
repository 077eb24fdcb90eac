"""Installing, building, running and tabulating, for every part of the timing benchmark."""

import json
import os
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
SEARCH = HERE.parent / "search"
BUILD = ROOT / "build" / "speed"
NATIVE, PLAIN, DEBUG = "-O3 -march=native -DNDEBUG", "-O2 -DNDEBUG", "-O0"
BUILDS = {"native": NATIVE, "plain": PLAIN}

# The two benchmarks share one Python environment.
sys.path.append(str(SEARCH))
search = runpy.run_path(str(SEARCH / "run"))
output_of, python_with = search["output_of"], search["python_with"]


def install(*packages):
    setup = ROOT / "tests" / "support" / "setup.sh"
    output_of("bash", "-ec", 'source "$0"; install_packages "$@"', setup, *packages)


def prepare():
    """Everything then runs on one thread, and OpenBLAS chooses its own kernel."""
    install("g++", "pkg-config", "libeigen3-dev", "libbenchmark-dev", "python3-venv", "time")
    BUILD.mkdir(parents=True, exist_ok=True)
    os.chdir(BUILD)
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)


def compile_command(source, flags, *packages):
    includes = shlex.split(output_of("pkg-config", "--cflags", "eigen3", *packages).replace("-I", "-isystem"))
    compiler = shlex.split(os.environ.get("CXX", "g++"))
    return [*compiler, "-std=c++23", "-pthread", *flags.split(), f"-I{ROOT / 'include'}", *includes, "-c", source]


def build(name, sources, flags, *packages):
    """A program from sources that compile one by one, so that ccache can help."""
    objects = [f"{name}-{source.stem}.o" for source in sources]
    for source, target in zip(sources, objects, strict=True):
        output_of(*compile_command(source, flags, *packages), "-o", target)
    libraries = shlex.split(output_of("pkg-config", "--libs", "eigen3", *packages))
    output_of(*shlex.split(os.environ.get("CXX", "g++")), "-pthread", *flags.split(), *objects, *libraries, "-o", name)
    return BUILD / name


def records_of(*command):
    return [json.loads(line) for line in output_of(*command).splitlines()]


def usage_of(*command):
    """What a command prints, its CPU seconds and its peak memory in MB."""
    before = os.times()
    printed = output_of("time", "--format=%M", "--output=memory", *command)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return printed, seconds, int(Path("memory").read_text()) / 1000


def timings(program, pattern=".", repetitions=5, clock="cpu_time"):
    """Runs Google Benchmark, and keeps the quickest repetition of each name, with its time in "seconds"."""
    command = [program, f"--benchmark_filter={pattern}", f"--benchmark_repetitions={repetitions}"]
    command += ["--benchmark_min_time=0.02", "--benchmark_out=timings.json"]
    finished = subprocess.run(command, check=False, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(f"{program} failed:\n{finished.stderr}")
    best = {}
    for run in json.loads(Path("timings.json").read_text())["benchmarks"]:
        run["seconds"] = run[clock] * 1e-9
        if run["run_type"] == "iteration":
            best[run["name"]] = min(best.get(run["name"], run), run, key=lambda one: one["seconds"])
    return best


def figure(number):
    return f"{float(f'{number:.3g}'):,g}"


def duration(seconds):
    scale, unit = next((pair for pair in ((1, "s"), (1e-3, "ms")) if seconds >= pair[0]), (1e-6, "µs"))
    return f"{figure(seconds / scale)} {unit}"


def ratio(above, below):
    return f"{figure(above / below)}×"


def table(*headings):
    """Starts a Markdown table, whose rows are printed as they are measured."""
    print()
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
