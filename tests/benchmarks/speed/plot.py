"""Draw the time of an ask and tell against the number of observations: plot.py STEPS.json OPTUNA.json FIGURE."""

import json
import sys
from itertools import pairwise
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np


def main(steps_path, optuna_path, figure_path):
    times = 1000 * np.array([trial["seconds"] for trial in json.loads(Path(steps_path).read_text())])
    optuna = json.loads(Path(optuna_path).read_text())
    bins = list(pairwise(np.geomspace(20, len(times), 20).round().astype(int)))
    centres = [np.sqrt(low * high) for low, high in bins]

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sonde"})
    figure, axes = plt.subplots(figsize=(6.5, 3.8), layout="constrained")
    axes.loglog([one["size"] for one in optuna], [1000 * one["seconds"] for one in optuna], "o-", label="Optuna's GP")
    axes.loglog(centres, [times[low:high].max() for low, high in bins], "k:", label="Sonde, slowest")
    axes.loglog(centres, [times[low:high].mean() for low, high in bins], "k", lw=2, label="Sonde, mean")
    axes.set(xlabel="observations, in 10 dimensions", ylabel="CPU time of one ask and tell (ms)")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    Path(figure_path).parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(figure_path, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
