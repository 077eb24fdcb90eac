#!/usr/bin/env python3
"""Draw convergence curves, one panel a problem: plot.py FIGURE OURS.jsonl PEER.jsonl...

FIGURE ends in .svg or .png. The curves are those that score.py compares.
"""

import math
import sys
from pathlib import Path

import matplotlib.pyplot as plt
from score import load

COLUMNS = 4


def main(figure_path: str, *paths: str) -> None:
    plt.rcParams.update({"font.size": 8, "svg.fonttype": "none", "svg.hashsalt": "sonde"})
    optimizers = [load(path) for path in paths]
    problems = list(optimizers[0][1])
    columns = min(COLUMNS, len(problems))
    rows = math.ceil(len(problems) / columns)
    figure = plt.figure(figsize=(3 * max(columns, 2), 2.1 * rows + 0.8), layout="constrained")
    legend = {}
    for index, problem in enumerate(problems):
        panel = figure.add_subplot(rows, columns, index + 1, title=problem, yscale="log")
        for rank, (name, summaries) in enumerate(optimizers):
            if problem in summaries:
                curve = [math.exp(value) for value in summaries[problem].curve]
                colour, width, layer = ("black", 2, 3) if rank == 0 else (f"C{rank - 1}", 1, 2)
                dashes = "--" if rank > 10 else "-"  # The colours repeat after ten.
                (legend[name],) = panel.plot(range(1, len(curve) + 1), curve, dashes, c=colour, lw=width, zorder=layer)
    figure.legend(legend.values(), legend.keys(), loc="outside upper center", ncols=6, frameon=False)
    figure.supxlabel("evaluations")
    figure.supylabel("best regret so far, geometric mean over seeds")
    Path(figure_path).parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(figure_path, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
