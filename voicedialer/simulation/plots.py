"""Curves over repeated runs, as pictures and as CSV, with 95% confidence intervals."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from scipy import stats


@dataclass(frozen=True)
class Curve:
    label: str
    x: Sequence[float]
    runs: ArrayLike
    """Runs by points."""

    @property
    def mean(self) -> NDArray[np.float64]:
        return np.asarray(np.mean(np.asarray(self.runs), axis=0))

    @property
    def margin(self) -> NDArray[np.float64]:
        """Half the width of the confidence interval of the mean."""
        runs = np.asarray(self.runs)
        if len(runs) == 1:
            return np.zeros(len(self.x))
        spread = runs.std(axis=0, ddof=1) / np.sqrt(len(runs))
        return np.asarray(stats.t.ppf(0.975, len(runs) - 1) * spread)


def draw(
    path: Path, curves: Sequence[Curve], x_label: str, y_label: str, *, log_x: bool = False
) -> None:
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for curve, marker in zip(curves, "os^Dv<>" * len(curves), strict=False):
        few = len(curve.x) <= 20
        (line,) = axes.plot(curve.x, curve.mean, label=curve.label, marker=marker * few, ms=4)
        band = (curve.mean - curve.margin, curve.mean + curve.margin)
        axes.fill_between(curve.x, *band, color=line.get_color(), alpha=0.18, linewidth=0)
    axes.set(xlabel=x_label, ylabel=y_label, xscale="log" if log_x else "linear")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)


def write_csv(path: Path, x_name: str, measures: Mapping[str, Sequence[Curve]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["measure", "curve", x_name, "mean", "low", "high"])
        for measure, curves in measures.items():
            for curve in curves:
                for x, mean, margin in zip(curve.x, curve.mean, curve.margin, strict=True):
                    bounds = (f"{value:.4f}" for value in (mean, mean - margin, mean + margin))
                    writer.writerow([measure, curve.label, x, *bounds])
