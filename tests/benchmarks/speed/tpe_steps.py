"""Time a suggestion of Optuna's TPE on spaces like those of constraints.cpp, in their order.

It can't be told a known constraint, so it has the plain integers.
"""

import json
import time
import warnings

import optuna

BUDGET = 150


def limited(trial):
    x = [trial.suggest_float(f"x{i}", 0, 1) for i in range(11)]
    for k in range(4):
        trial.set_constraint(f"c{k}", x[k] + x[k + 4] - 1.3)
    return sum((value - 0.7) ** 2 for value in x)


def spacing(trial):
    return sum((trial.suggest_int(f"x{i}", 0, 100) - 20 - 3 * i) ** 2 for i in range(20))


warnings.simplefilter("ignore")
optuna.logging.set_verbosity(optuna.logging.ERROR)
for objective in limited, spacing, spacing:
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0, multivariate=True))
    start = time.process_time()
    study.optimize(objective, n_trials=BUDGET)
    print(json.dumps({"seconds": (time.process_time() - start) / BUDGET}))
