"""Tables and plots of one collection's scores: datasets down, methods across."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from discrimine.study.methods import METHODS
from discrimine.study.report import plots, published
from discrimine.study.report.section import Number, Section


class Measure(NamedTuple):
    title: str
    digits: int
    is_score: bool = False


MEASURES = {
    "accuracy": Measure("Accuracy", 1, True),
    "balanced_accuracy": Measure("Balanced accuracy", 1, True),
    "auc": Measure("AUC", 1, True),
    "mining_seconds": Measure("Mining, CPU s", 2),
    "cpu_seconds": Measure("Whole fit, CPU s", 2),
    "n_patterns": Measure("Patterns", 1),
}
Column = tuple[str, str]
"""A measure and a method."""


class Scoreboard:
    """The scores of one protocol, without the later values of sweeps."""

    def __init__(
        self, collection: str, scores: pd.DataFrame, titles: dict[str, str], simulated: set[str]
    ) -> None:
        self.collection, self.titles, self.simulated = collection, titles, simulated
        self.methods = [name for name in METHODS if name in set(scores["method"])]
        self.datasets = [name for name in titles if name in set(scores["dataset"])]
        percent = {name: 100 * scores[name] for name, measure in MEASURES.items() if measure.is_score}
        folds = scores.assign(**percent).groupby(["dataset", "method"])[list(MEASURES)]
        self.means, self.spreads = folds.mean(), folds.std()

    def columns(self, *measures: str, methods: tuple[str, ...] | None = None) -> list[Column]:
        chosen = [name for name in self.methods if methods is None or name in methods]
        return [(measure, method) for measure in measures for method in chosen]

    def add_table(
        self,
        section: Section,
        name: str,
        caption: str,
        columns: list[Column],
        quote: bool = False,
        folded: bool = False,
    ) -> None:
        rows: list[list[Any]] = []
        for dataset in self.datasets:
            quoted = published.BY_DATASET.get(dataset, {}) if quote else {}
            rows.append([self.titles[dataset], *self._cells([dataset], columns, quoted)])
        footer = self._footer(columns, published.AVERAGES[self.collection] if quote else {})
        header = [(MEASURES[measure].title, METHODS[method].title) for measure, method in columns]
        section.table(
            f"{self.collection}_{name}", caption, ["Dataset", *header], rows + footer, len(footer), folded
        )

    def _footer(self, columns: list[Column], quoted: dict[Column, float]) -> list[list[Any]]:
        real = [name for name in self.datasets if name not in self.simulated]
        rows = []
        if len(self.datasets) > 1:
            same_sets = set(self.datasets) == set(published.BY_DATASET)
            rows.append(["Mean", *self._cells(self.datasets, columns, quoted if same_sets else {})])
        if 1 < len(real) < len(self.datasets):
            rows.append(["Mean, real data", *self._cells(real, columns, {})])
        if quoted and set(self.datasets).isdisjoint(published.BY_DATASET):
            cells = [Number(quoted.get(column, np.nan), MEASURES[column[0]].digits) for column in columns]
            rows.append(["The paper's mean", *cells])
        return rows

    def _cells(self, datasets: list[str], columns: list[Column], quoted: dict[Column, float]) -> list[Number]:
        """One dataset's scores with their spread over folds, or the mean of several datasets."""
        cells = {}
        for name, method in columns:
            measure, keys = MEASURES[name], [(dataset, method) for dataset in datasets]
            spread = (
                self.spreads[name].get(keys[0], np.nan) if len(keys) == 1 and measure.is_score else np.nan
            )
            cells[name, method] = Number(
                self.means[name].reindex(keys).mean(skipna=False),
                measure.digits,
                spread=None if np.isnan(spread) else spread,
                quoted=quoted.get((name, method)),
            )
        return [replace(cell, best=_is_best(column, cells)) for column, cell in cells.items()]

    def plot(self) -> str:
        """Balanced accuracy as one row of dots per dataset."""
        figure, (axes,) = plots.panels(height=1.1 + 0.42 * len(self.datasets))
        for place, method in enumerate(self.methods):
            keys = [(dataset, method) for dataset in self.datasets]
            axes.errorbar(
                self.means["balanced_accuracy"].reindex(keys),
                np.arange(len(keys)) + 0.7 * ((place + 0.5) / len(self.methods) - 0.5),
                xerr=self.spreads["balanced_accuracy"].reindex(keys).fillna(0),
                fmt="D" if method == "ndpmine_default" else "o",
                color=colour(method),
                elinewidth=0.7,
                label=METHODS[method].title,
            )
        for row in range(0, len(self.datasets), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="#f5f7f9", zorder=0)
        axes.set_yticks(range(len(self.datasets)), [self.titles[name] for name in self.datasets])
        axes.set(ylim=(len(self.datasets) - 0.5, -0.5), xlabel="Balanced accuracy, %")
        axes.set_xlim(right=min(axes.get_xlim()[1], 100.5))
        axes.grid(False, axis="y")
        figure.legend(loc="outside upper center", ncols=4)
        return plots.to_svg(figure)


def colour(method: str) -> str:
    """Each method has the same colour in every figure."""
    order = ["ndpmine", "softmine", "ddpmine", "mmrfs", "ngram_boosting"]
    if method in order:
        return plots.COLOURS[order.index(method)]
    return "#111111" if method == "ndpmine_default" else "#999999"


def _is_best(column: Column, cells: dict[Column, Number]) -> bool:
    rivals = [
        round(cell.value, 1)
        for (name, _), cell in cells.items()
        if name == column[0] and not np.isnan(cell.value)
    ]
    return bool(
        MEASURES[column[0]].is_score and len(rivals) > 1 and round(cells[column].value, 1) == max(rivals)
    )


def plot_sweep(scores: pd.DataFrame, titles: dict[str, str]) -> str:
    """Balanced accuracy, patterns and time against the settings of one method, in the config's order."""
    settings = list(scores["setting"].unique())
    figure, panels = plots.panels(1, 3, height=3.2)
    for dataset, rows in scores.groupby("dataset", sort=False):
        means = rows.groupby("setting")[list(MEASURES)].mean().reindex(settings)
        for axes, name in zip(panels, ("balanced_accuracy", "n_patterns", "cpu_seconds"), strict=True):
            axes.plot(
                means[name].to_numpy() * (100 if MEASURES[name].is_score else 1), "o-", label=titles[dataset]
            )
            axes.set_title(MEASURES[name].title)
            axes.set_xticks(range(len(settings)), settings, rotation=30, ha="right")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper")
    return plots.to_svg(figure)
