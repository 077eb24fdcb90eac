"""Trainings that may be stopped early, and Optuna's pruners on them.

The budget is the epochs of 20 whole trainings. Only one that runs to its last epoch counts as a result.
"""

import json
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path

import numpy as np
import peers
import problems

EPOCHS = problems.EPOCHS - 1  # The model's first reading is from before any training.
STRIDE = 3  # Epochs to each regret that is kept.


class Training:
    epochs = 20 * EPOCHS
    budget = epochs // STRIDE

    def __init__(self, path: Path, seed: int) -> None:
        self.name, self.seed = path.stem, seed
        self.problem = problems.Surrogate(self.name, json.loads(path.read_text()), path.parents[1])
        self.parameters = self.problem.parameters
        self.by_epoch: list[float] = []
        self.own_seconds = 0.0

    def __call__(self, x: Sequence[float], epoch: int) -> float:
        start = time.process_time()
        if epoch == 1:
            self.curve = self.problem.losses(np.tile(x, (EPOCHS, 1)), np.arange(2, EPOCHS + 2)[:, None])
        self.by_epoch.append(min(self.problem.regret(self.curve[-1]), 1) if epoch == EPOCHS else 1)
        self.own_seconds += time.process_time() - start
        return self.curve[epoch - 1]

    @property
    def regrets(self) -> list[float]:
        return list(accumulate(self.by_epoch[: self.epochs], min))[STRIDE - 1 :: STRIDE]


def pruned_tpe(name: str, settings: dict, training: Training) -> None:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(
        sampler=optuna.samplers.TPESampler(seed=training.seed, multivariate=True),
        pruner=getattr(optuna.pruners, name)(**settings),
        study_name=str(training.seed),  # Hyperband draws its brackets from it.
    )
    while len(training.by_epoch) < training.epochs:
        trial = study.ask()
        x = [peers.suggest(trial, p) for p in training.parameters]
        for epoch in range(1, EPOCHS + 1):
            loss = training(x, epoch)
            trial.report(loss, epoch)
            if epoch == EPOCHS:
                study.tell(trial, loss)
            elif trial.should_prune():
                study.tell(trial, state=optuna.trial.TrialState.PRUNED)
                break


PRUNERS = {
    "tpe-median": ("MedianPruner", {}),
    "tpe-halving": ("SuccessiveHalvingPruner", {"min_resource": 1, "reduction_factor": 3}),
    "tpe-hyperband": ("HyperbandPruner", {"min_resource": 1, "max_resource": EPOCHS}),
}
CURVE_PEERS: dict[str, tuple[Callable[[Training], None], list[str]]] = {
    name: (partial(pruned_tpe, *pruner), ["optuna"]) for name, pruner in PRUNERS.items()
}
