"""Run an optimizer from Python: drive.py LIBRARY SUITE OPTIMIZER SELECTION FIRST_SEED LAST_SEED.

Prints the same JSON lines as drivers/driver.hpp. Everything runs on one thread.
LIBRARY holds the suite, drivers/c_api.cpp and, for a C++ optimizer, its driver.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1")
os.environ.update(EGOBOX_LOG="off")  # Its log would land among the records.

import contextlib
import ctypes
import importlib
import json
import sys
import time
import warnings
from pathlib import Path

from instance import BudgetSpent, Run, load, select
from peers import PEERS


def run_peer(library: ctypes.CDLL, peer: str, selection: str, seed: int) -> None:
    for module in PEERS[peer].modules:
        importlib.import_module(module)
    for name, group in select(library, selection):
        run = Run(library, name, seed)
        start = time.process_time()
        with contextlib.suppress(BudgetSpent), warnings.catch_warnings(), contextlib.redirect_stdout(sys.stderr):
            warnings.simplefilter("ignore")
            PEERS[peer].solve(run, seed)
        record = {"optimizer": peer, "problem": name, "group": group, "seed": seed, "budget": run.budget}
        record["cpu_seconds"] = round(time.process_time() - start, 4)
        record["regrets"] = [float(f"{regret:.4g}") for regret in run.regrets]
        print(json.dumps(record, separators=(",", ":")), flush=True)


def run_driver(library: ctypes.CDLL, selection: str, seed: int) -> None:
    arguments = [word.encode() for word in ("driver", selection, str(seed), str(seed))]
    library.main(len(arguments), (ctypes.c_char_p * len(arguments))(*arguments))


def main(path: str, suite: str, optimizer: str, selection: str, first_seed: str, last_seed: str) -> None:
    library = load(path)
    for seed in range(int(first_seed), int(last_seed) + 1):
        if (Path(__file__).parent / "suites" / f"{suite}.py").exists():
            problems = list(importlib.import_module(f"suites.{suite}").problems(seed))
            library.bench_clear()
            for problem in problems:
                problem.add_to(library)
        if optimizer in PEERS:
            run_peer(library, optimizer, selection, seed)
        else:
            run_driver(library, selection, seed)


if __name__ == "__main__":
    main(*sys.argv[1:])
