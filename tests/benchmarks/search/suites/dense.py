"""Problems with 30 to 100 parameters that all matter. The least cost is unknown, so the regret is the cost itself."""

from collections.abc import Callable, Iterator

import numpy as np
from instance import Problem
from scipy.interpolate import splev, splprep

Cost = Callable[[np.ndarray], float]


def rover(random: np.random.Generator) -> Cost:
    """A smoothing spline through 30 points crosses a field of squares (Wang et al., AISTATS 2018). A seed lays them."""
    obstacles = random.random((113, 2))
    jitter = random.normal(0, 1e-4, 60)  # A spline can't be fitted through equal points.

    def cost(x: np.ndarray) -> float:
        spline, _ = splprep((x + jitter).reshape(30, 2).T, k=3)
        path = np.column_stack(splev(np.linspace(0, 1, 1000), spline))
        across, along = (np.abs(path[:, [k]] - obstacles[:, k]) < 0.025 for k in range(2))
        rate = 0.05 + 20 * ((across & along).any(axis=1) | (np.abs(path - 0.5) > 0.5).any(axis=1))
        travel = np.linalg.norm(np.diff(path, axis=0), axis=1) @ (rate[1:] + rate[:-1]) / 2
        return float(travel + 10 * np.abs(path[[0, -1]] - [[0.05], [0.95]]).sum())

    return cost


def arm(random: np.random.Generator) -> Cost:
    """A planar arm of 40 links passes four of its joints through those of a drawn pose, and bends little."""

    def joints(angles: np.ndarray) -> np.ndarray:
        return np.cumsum(np.exp(1j * np.cumsum(angles)))[9::10] / 40

    goals = joints(random.uniform(-0.5, 0.5, 40) + np.repeat(random.uniform(-0.2, 0.2, 4), 10))
    return lambda x: float(np.abs(joints(x) - goals).sum() + 0.05 * np.mean(x**2))


def hopper(seed: int) -> Cost:
    """What one episode of MuJoCo's Hopper lacks of a return of 4,000, under a linear policy."""
    import gymnasium

    world = gymnasium.make("Hopper-v5").unwrapped

    def cost(x: np.ndarray) -> float:
        seen, _ = world.reset(seed=seed)
        total = 0.0
        for _ in range(1000):
            seen, reward, fell, *_ = world.step(np.clip(x.reshape(3, 11) @ seen, -1, 1))
            total += float(reward)
            if fell:
                break
        return 4000 - total

    return cost


def problems(seed: int) -> Iterator[Problem]:
    random = np.random.default_rng([seed, 1])  # Not the stream that the peers draw from.
    yield Problem("rover60", "dense", [-0.1] * 60, [1.1] * 60, rover(random), 0, 200)
    yield Problem("arm40", "dense", [-1.0] * 40, [1.0] * 40, arm(random), 0, 200)
    yield Problem("hopper33", "dense", [-1.0] * 33, [1.0] * 33, hopper(seed), 0, 200)
