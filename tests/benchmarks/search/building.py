"""Builds the benchmark's programs under build/search. CXX (say "ccache g++") and CXXFLAGS are honoured."""

import os
import shlex
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
BUILD = ROOT / "build" / "search"


def output_of(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def build(name: str, sources: list[str], package: str = "") -> Path:
    """A program, or a shared library if the name ends in .so. Sources compile one by one, so ccache can help."""
    compiler = shlex.split(os.environ.get("CXX", "g++"))
    compiler += ["-std=c++23", "-O3", "-march=native", "-DNDEBUG", "-fPIC", "-pthread", f"-I{ROOT / 'include'}"]
    compiler += [f"-I{ROOT / 'tests'}"]
    compiler += shlex.split(os.environ.get("CXXFLAGS", ""))
    includes, libraries = (
        shlex.split(output_of("pkg-config", option, package)) if package else [] for option in ("--cflags", "--libs")
    )
    BUILD.mkdir(parents=True, exist_ok=True)
    objects = [BUILD / f"{Path(source).stem}.o" for source in sources]
    for source, target in zip(sources, objects, strict=True):
        output_of(*compiler, *includes, "-c", HERE / source, "-o", target)
    output_of(*compiler, *(["-shared"] if name.endswith(".so") else []), *objects, *libraries, "-o", BUILD / name)
    return BUILD / name
