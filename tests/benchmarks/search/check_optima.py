"""Check a suite's stated optima with a long search by SciPy: check_optima.py LIBRARY SELECTION SEED.

It fails if the search beats a stated optimum, and marks those that it could not reach.
"""

import sys

import numpy as np
from instance import REAL, Run, load, select
from scipy.optimize import differential_evolution, minimize
from score import SOLVED


def least_regret(run: Run) -> float:
    def regret(x: np.ndarray) -> float:
        run.measure(x)
        return run.regrets.pop()

    bounds = list(zip(run.low, run.high, strict=True))
    if run.dimension > 20:
        starts = (run.from_unit(u) for u in np.random.default_rng(0).uniform(0.3, 0.7, (8, run.dimension)))
        return float(min(minimize(regret, start, bounds=bounds).fun for start in starts))
    whole = [kind != REAL for kind in run.kinds]
    least = np.inf
    for attempt in range(10):
        found = differential_evolution(regret, bounds, popsize=10, integrality=whole, atol=1e-9, rng=attempt)
        if (least := min(least, found.fun)) < SOLVED:
            break
    return float(least)


def main(path: str, selection: str, seed: str) -> int:
    library = load(path)
    beaten = False
    for name, _ in select(library, selection):
        least = least_regret(Run(library, name, int(seed)))
        verdict = "beaten" if least < -1e-7 else "confirmed" if least < SOLVED else "not reached"
        beaten |= verdict == "beaten"
        print(f"{name:24}{least:10.2g}  {verdict}", flush=True)
    return int(beaten)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
