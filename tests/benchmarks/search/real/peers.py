"""The peers on the real problems. Each imports its own package, and is set up as its docs advise."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import problems

if TYPE_CHECKING:
    from drive import Run


def random_search(run: "Run") -> None:
    if isinstance(run.problem, problems.Table):
        for point in run.random.permutation(run.problem.points)[: run.budget]:
            run(point)
    while run.going():
        run([p.from_unit(run.random.random()) for p in run.parameters])


def suggest(trial: Any, p: problems.Parameter) -> float:
    if p.kind == "categorical":
        return trial.suggest_categorical(p.name, range(len(p.levels)))
    if p.kind == "real":
        return trial.suggest_float(p.name, p.low, p.high, log=p.log)
    return trial.suggest_int(p.name, int(p.low), int(p.high), log=p.log)


def optuna_study(run: "Run", sampler: Any, conditional: bool) -> None:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=sampler)
    while run.going():
        trial = study.ask()
        x: list[float] = []
        for p in run.parameters:
            x.append(p.low if conditional and p.only_if and x[0] not in p.only_if else suggest(trial, p))
        study.tell(trial, run.or_worst(x))


def optuna_gp(run: "Run") -> None:
    from optuna.samplers import GPSampler

    optuna_study(run, GPSampler(seed=run.seed, deterministic_objective=not run.problem.noisy), conditional=False)


def optuna_tpe(run: "Run") -> None:
    from optuna.samplers import TPESampler

    optuna_study(run, TPESampler(seed=run.seed, multivariate=True, group=True), conditional=True)


def smac_search(run: "Run") -> None:
    import ConfigSpace
    import smac

    def hyperparameter(p: problems.Parameter) -> object:
        if p.kind == "categorical":
            return ConfigSpace.Categorical(p.name, list(range(len(p.levels))))
        if p.kind == "real":
            return ConfigSpace.Float(p.name, (p.low, p.high), log=p.log)
        return ConfigSpace.Integer(p.name, (int(p.low), int(p.high)), log=p.log)

    space = ConfigSpace.ConfigurationSpace(seed=run.seed)
    space.add([hyperparameter(p) for p in run.parameters])
    parent = space[run.parameters[0].name]
    space.add([ConfigSpace.InCondition(space[p.name], parent, list(p.only_if)) for p in run.parameters if p.only_if])
    with tempfile.TemporaryDirectory() as folder:
        scenario = smac.Scenario(
            space, deterministic=True, n_trials=run.budget, seed=run.seed, output_directory=Path(folder)
        )
        facade = smac.HyperparameterOptimizationFacade(scenario, lambda config, seed: 0.0, logging_level=False)
        while run.going():
            trial = facade.ask()
            value = run.or_worst([trial.config.get(p.name, p.low) for p in run.parameters])
            facade.tell(trial, smac.runhistory.TrialValue(value), save=False)


def hebo_search(run: "Run") -> None:
    import torch
    from hebo.design_space.design_space import DesignSpace
    from hebo.optimizers.hebo import HEBO

    def spec(p: problems.Parameter) -> dict[str, Any]:
        if p.kind == "categorical":
            return {"name": p.name, "type": "cat", "categories": [str(k) for k in range(len(p.levels))]}
        kind = ("pow" if p.log else "num") if p.kind == "real" else ("pow_int" if p.log else "int")
        return {"name": p.name, "type": kind, "lb": p.low, "ub": p.high}

    np.random.seed(run.seed)
    torch.manual_seed(run.seed)
    optimizer = HEBO(DesignSpace().parse(list(map(spec, run.parameters))), scramble_seed=run.seed)
    while run.going():
        row = optimizer.suggest()
        optimizer.observe(row, np.array([[run.or_worst([float(row[p.name].iloc[0]) for p in run.parameters])]]))


def baybe_search(run: "Run") -> None:
    """For tables. Labels are one-hot, since the tables name no molecules, and ten random points come first."""
    import pandas as pd
    from baybe import Campaign
    from baybe.parameters import CategoricalParameter, NumericalDiscreteParameter
    from baybe.searchspace import SearchSpace
    from baybe.settings import active_settings
    from baybe.targets import NumericalTarget

    active_settings.random_seed = run.seed
    values = {
        p.name: [f"label {k}" for k in range(len(p.levels))] if p.kind == "categorical" else list(map(float, p.levels))
        for p in run.parameters
    }
    parameters = [
        (CategoricalParameter if p.kind == "categorical" else NumericalDiscreteParameter)(p.name, values[p.name])
        for p in run.parameters
    ]
    allowed = pd.DataFrame({name: np.array(values[name])[codes] for name, codes in zip(values, run.problem.points.T)})
    campaign = Campaign(SearchSpace.from_dataframe(allowed, parameters), NumericalTarget("loss", minimize=True))
    while run.going():
        rows = campaign.recommend(1 if run.regrets else 10)
        points = [[values[name].index(row[name]) for name in values] for _, row in rows.iterrows()]
        campaign.add_measurements(rows.assign(loss=list(map(run.or_worst, points))))


PEERS: dict[str, tuple[Callable[["Run"], None], list[str]]] = {
    "random": (random_search, []),
    "optuna-tpe": (optuna_tpe, ["optuna"]),
    "optuna-gp": (optuna_gp, ["optuna", "torch"]),
    "smac": (smac_search, ["smac"]),
    "hebo": (hebo_search, ["hebo.optimizers.hebo"]),
    "baybe": (baybe_search, ["baybe"]),
}
