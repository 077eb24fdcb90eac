"""A suite's problems as Python sees them, through the shared library built from drivers/c_api.cpp."""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

REAL, INTEGER, CATEGORICAL = range(3)
MAX_OUTPUTS = 64


class BudgetSpent(Exception):
    """Stops a peer that asks for more evaluations than the problem allows."""


def load(path: str) -> ctypes.CDLL:
    library = ctypes.CDLL(str(Path(path).resolve()))
    library.bench_name.restype = library.bench_group.restype = ctypes.c_char_p
    library.bench_open.restype = ctypes.c_void_p
    for name in ("noise", "low", "high", "reference", "last_regret"):
        getattr(library, f"bench_{name}").restype = ctypes.c_double
    return library


def select(library: ctypes.CDLL, selection: str) -> Iterator[tuple[str, str]]:
    """The name and group of each problem that a problem's name, a group's or "all" stands for."""
    for index in range(library.bench_count()):
        name, group = library.bench_name(index).decode(), library.bench_group(index).decode()
        if selection in ("all", group, name):
            yield name, group


@dataclass
class Problem:
    """A problem written in Python, for a library built with suites/external.cpp. It must outlive its runs."""

    name: str
    group: str
    low: list[float]
    high: list[float]
    formula: Callable[[np.ndarray], float]
    optimum: float
    budget: int

    @cached_property
    def callback(self) -> Any:
        signature = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.POINTER(ctypes.c_double))
        return signature(lambda x: self.formula(np.array(x[: len(self.low)])))

    def add_to(self, library: ctypes.CDLL) -> None:
        vector = ctypes.c_double * len(self.low)
        box = (len(self.low), vector(*self.low), vector(*self.high))
        library.bench_add(
            self.name.encode(), self.group.encode(), *box, self.callback, ctypes.c_double(self.optimum), self.budget
        )


class Run:
    """One optimizer's run on one instance; it records the true regret of each call."""

    def __init__(self, library: ctypes.CDLL, name: str, seed: int) -> None:
        self.library = library
        self.handle = ctypes.c_void_p(library.bench_open(name.encode(), seed))
        self.dimension: int = library.bench_dimension(self.handle)
        axes = range(self.dimension)
        self.kinds = [library.bench_kind(self.handle, i) for i in axes]
        self.low = np.array([library.bench_low(self.handle, i) for i in axes])
        self.high = np.array([library.bench_high(self.handle, i) for i in axes])
        self.budget: int = library.bench_budget(self.handle)
        self.objectives: int = library.bench_objectives(self.handle)
        self.noisy: bool = library.bench_noise(self.handle) > 0
        self.regrets: list[float] = []

    def measure(self, x: Iterable[float]) -> list[float]:
        """The objectives, then the constraints."""
        if len(self.regrets) == self.budget:
            raise BudgetSpent
        outputs = (ctypes.c_double * MAX_OUTPUTS)()
        count = self.library.bench_measure(self.handle, (ctypes.c_double * self.dimension)(*x), outputs)
        self.regrets.append(self.library.bench_last_regret(self.handle))
        return outputs[:count]

    def reference(self) -> list[float]:
        """The point from which the hypervolume of several objectives is scored."""
        return [self.library.bench_reference(self.handle, i) for i in range(self.objectives)]

    def __call__(self, x: Iterable[float]) -> float:
        return self.measure(x)[0]

    def from_unit(self, u: np.ndarray) -> np.ndarray:
        """Where a point of the unit cube lies in the box; each discrete value owns an equal slice."""
        margin = np.where(np.array(self.kinds) == REAL, 0, 0.5)
        point: np.ndarray = self.low - margin + u * (self.high - self.low + 2 * margin)
        return point
