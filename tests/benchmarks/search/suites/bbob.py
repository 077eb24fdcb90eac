"""The 24 noiseless BBOB functions, from COCO's own package. Seed s is instance s + 1."""

from collections.abc import Iterator

import cocoex
from instance import Problem


def problems(seed: int) -> Iterator[Problem]:
    for dimension in (2, 5, 10):
        for function in range(1, 25):
            formula = cocoex.BareProblem("bbob", function, dimension, seed + 1)
            low, high = [-5.0] * dimension, [5.0] * dimension
            yield Problem(
                f"f{function}_{dimension}d", f"{dimension}d", low, high, formula, formula.best_value(), 20 * dimension
            )
