"""Time Optuna's GP sampler on the observations of a run of steps.cpp: optuna_steps.py TRIALS.json SIZE..."""

import json
import sys
import time
import warnings
from pathlib import Path
from statistics import mean

import optuna

SPACE = {f"x{i}": optuna.distributions.FloatDistribution(-5, 5) for i in range(10)}


def step(study):
    start = time.process_time()
    trial = study.ask(SPACE)
    study.tell(trial, sum(x**4 - 16 * x**2 + 5 * x for x in trial.params.values()) / 2)
    return time.process_time() - start


def main(path, *sizes):
    warnings.simplefilter("ignore")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    trials = json.loads(Path(path).read_text())
    for size in map(int, sizes):
        study = optuna.create_study(sampler=optuna.samplers.GPSampler(seed=0))
        for trial in trials[: size - 1]:
            settings = dict(zip(SPACE, trial["x"], strict=True))
            study.add_trial(optuna.trial.create_trial(params=settings, distributions=SPACE, value=trial["value"]))
        step(study)  # Later fits start from this one's result, as they would in a run.
        print(json.dumps({"size": size, "seconds": mean(step(study) for _ in range(3))}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
