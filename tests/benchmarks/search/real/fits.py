"""Fits of models to data, and the peers on them. Every optimizer gets the vector of residuals.

The regret is the excess of their sum of squares over the least known, as a share of that, held within [0.001, 1e6].
A seed sets how far the box reaches beyond the values that it must hold.
"""

import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import problems
import scipy.integrate
import scipy.optimize

NAMES = {name: getattr(np, name) for name in ("exp", "sin", "cos", "arctan", "pi")}


class BudgetSpent(Exception):
    """Stops a peer that asks for more evaluations than the problem allows."""


def model_of(entry: dict) -> Callable[[np.ndarray], np.ndarray]:
    """A formula in x and b1, b2...; or the rates of states s1, s2..., all of which are observed at the times x."""
    x, b = np.array(entry["x"]), ", ".join(f"b{i + 1}" for i in range(len(entry["holds"])))
    if "formula" in entry:
        formula = eval(f"lambda x, {b}: {entry['formula']}", dict(NAMES))
        return lambda values: formula(x, *values)
    rates = eval(
        f"lambda {', '.join(f's{i + 1}' for i in range(len(entry['start'])))}, {b}: ({', '.join(entry['rates'])})",
        dict(NAMES),
    )

    def states(values: np.ndarray) -> np.ndarray:
        path, info = scipy.integrate.odeint(
            lambda s, _: rates(*s, *values), entry["start"], [0, *x], full_output=True, mxstep=2000
        )
        return path[1:].ravel() * (1 if info["message"] == "Integration successful." else np.nan)

    return states


class Fit:
    budget = 100

    def __init__(self, path: Path, seed: int) -> None:
        entry = json.loads(path.read_text())
        self.name, self.seed, self.random = path.stem, seed, np.random.default_rng([seed, 3])
        self.model, self.y, self.least = model_of(entry), np.array(entry["y"]), entry["least"]
        self.parameters = [
            self.parameter(f"b{i + 1}", *holds, entry["reach"]) for i, holds in enumerate(entry["holds"])
        ]
        self.regrets: list[float] = []
        self.own_seconds = 0.0

    def parameter(self, name: str, low: float, high: float, reach: float) -> problems.Parameter:
        below, above = reach ** self.random.uniform(0.1, 1, 2)
        if low > 0:
            return problems.Parameter(name, "real", low / below, high * above, True)
        size = max(-low, high) / 2
        return problems.Parameter(
            name, "real", low - (below - 1) * size, high / above if high < 0 else high + (above - 1) * size
        )

    def __call__(self, values: np.ndarray) -> np.ndarray:
        start = time.process_time()
        residuals = self.model(np.array(values)) - self.y
        self.regrets.append(float(np.clip(np.nan_to_num(residuals @ residuals / self.least - 1, nan=1e6), 1e-3, 1e6)))
        self.own_seconds += time.process_time() - start
        return residuals

    def at_unit(self, u: np.ndarray) -> np.ndarray:
        """Peers work in the unit cube too, and see a failure as large residuals."""
        if len(self.regrets) == self.budget:
            raise BudgetSpent
        large = 1e4 * np.abs(self.y).max()
        return np.clip(
            np.nan_to_num(self([p.from_unit(v) for p, v in zip(self.parameters, u)]), nan=large), -large, large
        )


def restarted(solve: Callable[[Fit, np.ndarray], object], fit: Fit) -> None:
    """From the centre, and from a random point whenever the solver has converged."""
    start = np.full(len(fit.parameters), 0.5)
    while len(fit.regrets) < fit.budget:
        try:
            solve(fit, start)
        except BudgetSpent:
            return
        start = fit.random.random(len(start))


def scipy_fit(fit: Fit, start: np.ndarray) -> None:
    scipy.optimize.least_squares(fit.at_unit, start, bounds=(0, 1), ftol=1e-4)


def dfols_fit(fit: Fit, start: np.ndarray) -> None:
    import dfols

    np.random.seed(fit.seed)
    dfols.solve(fit.at_unit, start, bounds=(0 * start, 0 * start + 1), rhoend=1e-5, maxfun=10_000, do_logging=False)


FIT_PEERS = {"scipy": (partial(restarted, scipy_fit), []), "dfo-ls": (partial(restarted, dfols_fit), ["dfols"])}
