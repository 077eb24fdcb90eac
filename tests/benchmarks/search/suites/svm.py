"""Tuning support vector machines on the data that scikit-learn ships, in the logarithms of their settings.

The least error is unknown, so the regret is the cross-validation error itself. A seed moves the box, not the folds.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from instance import Problem
from sklearn import datasets
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC, SVR

RANGES = {"C": (-2.0, 3.0), "gamma": (-5.0, 1.0), "epsilon": (-3.0, 0.5)}


def error(machine: Any, features: np.ndarray, targets: np.ndarray) -> Callable[[np.ndarray], float]:
    """One minus a classifier's accuracy or a regressor's R squared, over three folds."""

    def at(x: np.ndarray) -> float:
        model = make_pipeline(StandardScaler(), machine(**dict(zip(RANGES, 10**x, strict=False))))
        return 1 - float(cross_val_score(model, features, targets, cv=KFold(3, shuffle=True, random_state=0)).mean())

    return at


def problems(seed: int) -> Iterator[Problem]:
    cancer, digits, diabetes = datasets.load_breast_cancer(), datasets.load_digits(), datasets.load_diabetes()
    random = np.random.default_rng([seed, 1])  # Not the stream that the peers draw from.
    for name, dimension, formula in (
        ("breast_cancer", 2, error(SVC, cancer.data, cancer.target)),
        ("digits", 2, error(SVC, digits.data[:500], digits.target[:500])),
        ("diabetes", 3, error(SVR, diabetes.data, scale(diabetes.target))),
    ):
        low, high = np.array(list(RANGES.values())[:dimension]).T + random.uniform(-1, 1, dimension)
        yield Problem(name, "svm", list(low), list(high), formula, 0, 15 * dimension)
