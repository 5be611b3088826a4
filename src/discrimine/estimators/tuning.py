"""Choosing ν, the scaling and the refit by cross-validation inside the training data.

Every fold follows the rounded LP down a grid of ν on the one shared forest. Inner folds are noisy, and always
taking their best setting does worse than a fixed one. So ν comes from the middle of the plateau around the
best, and another scaling or a shorter model must earn its place.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from discrimine.estimators.path import Path
from discrimine.estimators.problem import Score, Task
from discrimine.estimators.refit import Basis, refit
from discrimine.folds import grouped_folds, join_groups
from discrimine.languages.base import Floats, Longs
from discrimine.search.budget import Budget
from discrimine.search.forest import Forest
from discrimine.search.pricing import Scaling, features

NU_GRID = (0.85, 0.7, 0.55, 0.44, 0.35, 0.27, 0.2, 0.14, 0.09, 0.05, 0.02)
MOST_PATH_PATTERNS = 240
"""The walk stops here. The exact LP has about a quarter more patterns, and its cost is cubic in them."""
NEGLIGIBLE = 0.002
"""A difference in quality that decides nothing."""
PLATEAU = 0.6
"""A ν counts e times less for each such share of a standard error that it falls short of the best."""
READABLE = 40
"""The LP's own patterns are the model if they are this few and as good as a wide refit."""
BLUR = 0.2
"""A held-out sample counts as right by degrees, over this share of the typical margin, to lessen noise."""
FEW_ROWS, MANY_ROWS = 1000, 15_000
"""Rows times scores: up to the first there are five folds, then three, then one fifth is held out."""


class Choice(NamedTuple):
    nu: float
    scaling: Scaling
    refit: str | None


class Trial(NamedTuple):
    choice: Choice
    bases: list[Basis]
    """The rounded LP's solution for each score of each fold."""
    marks: Floats
    """Per held-out sample, from 0 (wrong) to 1 (right)."""
    quality: float


def scalings_to_try(forest: Forest, scale: str, normalize: bool | str) -> list[Scaling]:
    """The scalings that the two parameters leave open and that can differ, the default first."""
    if scale != "auto":
        return [Scaling(scale, normalize != "auto" and bool(normalize))]
    plain = [Scaling(name, normalize != "auto" and bool(normalize)) for name in ("sqrt", "binary", "linear")]
    if normalize != "auto":
        return plain
    corpus, rates = forest.trees[0].corpus, Scaling("sqrt", True)
    if not any(tree.repeats() for tree in forest.trees):
        return [Scaling("binary")]
    if np.ptp(corpus.lengths) == 0:
        return plain
    # A document's habits show in their rates; in a trace or a graph, length is itself evidence.
    return [rates, *plain] if corpus.n_units > 2 * corpus.n_samples else [*plain, rates]


def inner_splits(task: Task, groups: Longs | None, seed: int) -> list[tuple[Longs, Longs]]:
    """Training and held-out samples. Empty if no fold can leave every class something to train on."""
    rows = (task.identities.max() + 1) * task.n_scores
    for units in (join_groups(task.identities, groups), task.identities, task.everyone):
        folds = grouped_folds(task.labels, units, 3 if FEW_ROWS < rows <= MANY_ROWS else 5, seed)
        splits = [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds)]
        splits = [split for split in splits if len(np.unique(task.labels[split[0]])) == task.n_classes]
        if not splits:
            continue
        # One fold will do only if it holds out enough of every class.
        first = np.bincount(task.labels[splits[0][1]], minlength=task.n_classes)
        if rows > MANY_ROWS and first.min() * task.n_classes >= 400:
            return splits[:1]
        if len(np.unique(np.concatenate([task.labels[held] for _, held in splits]))) > 1:
            return splits
    return []


@dataclass
class Tuner:
    forest: Forest
    task: Task
    splits: list[tuple[Longs, Longs]]
    most_patterns: int
    """In one score."""
    budget: Budget
    tick: Callable[[], object]
    """Called after each trial."""
    tried: list[tuple[Choice, float]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.costs = self.task.costs(np.concatenate([held for _, held in self.splits]))
        if not self.forest.whole:  # a forest that still grows must be searched in a fixed order
            self.budget = replace(self.budget, threads=1)

    def choose(
        self, nus: Sequence[float], scalings: Sequence[Scaling], refits: Sequence[str | None]
    ) -> Choice:
        """The best choice among those tried before the deadline."""
        best = self._walk(nus, scalings[0])
        for scaling in scalings[1:]:
            if best.quality < 1 - NEGLIGIBLE and not self.halted():
                rival = self._walk([best.choice.nu], scaling)
                lead = rival.quality - best.quality
                if lead > max(NEGLIGIBLE, 2 * self._error(rival.marks - best.marks)):
                    best = self._walk(nus, scaling) if len(nus) > 1 else rival
        choices = [best.choice._replace(refit=kind) for kind in refits]
        if len(choices) == 1 or self.halted() or np.mean([len(b.score.coef) for b in best.bases]) > READABLE:
            return choices[-1]
        short, wide = (self._try(choice, best.bases) for choice in choices)
        return short.choice if short.quality > wide.quality - NEGLIGIBLE else wide.choice

    def halted(self) -> bool:
        return self.budget.seconds_left <= 0 or self.forest.obstacle is not None

    def _error(self, marks: Floats) -> float:
        """The standard error of the marks' weighted mean."""
        return float(np.linalg.norm(self.costs * (marks - self.costs @ marks)))

    def _walk(self, nus: Sequence[float], scaling: Scaling) -> Trial:
        """Go down the grid until the quality clearly falls, and return the middle of its plateau."""
        problems = [problem for train, _ in self.splits for problem in self.task.problems(train, scaling)]
        paths = self.budget.map(partial(Path, self.forest), problems)
        most = min(MOST_PATH_PATTERNS, 30 + 3 * self.most_patterns)
        trials: list[Trial] = []
        for step, nu in enumerate(nus):
            reached = self.budget.map(
                partial(Path.descend, nu=nu, most_patterns=most, halt=self.halted), paths
            )
            trials.append(self._try(Choice(nu, scaling, None), [path.basis for path in paths]))
            qualities = np.array([trial.quality for trial in trials])
            peak, error = qualities.argmax(), self._error(trials[qualities.argmax()].marks)
            fallen = step > peak + 1 and qualities[-1] < min(qualities[peak] - error, qualities[-2])
            if fallen or not any(reached) or qualities[-1] > 1 - NEGLIGIBLE or self.halted():
                break
        weights = np.exp((qualities - qualities[peak]) / (PLATEAU * error + NEGLIGIBLE / 4))
        middle = round(np.average(np.arange(len(trials)), weights=weights))
        return trials[middle if qualities[middle] >= qualities[peak] - error else peak]

    def _try(self, choice: Choice, bases: list[Basis]) -> Trial:
        def finish(basis: Basis) -> Score:
            return refit(self.forest, basis, choice.refit, self.most_patterns)

        scores, n = self.budget.map(finish, bases), self.task.n_scores
        folds = [(held, scores[k * n : (k + 1) * n]) for k, (_, held) in enumerate(self.splits)]
        marks = np.concatenate([self._marks(held, own, choice.scaling) for held, own in folds])
        self.tried.append((choice, float(self.costs @ marks)))
        self.tick()
        return Trial(choice, bases, marks, self.tried[-1][1])

    def _marks(self, held: Longs, scores: list[Score], scaling: Scaling) -> Floats:
        factors = scaling.factors(self.task.lengths)
        values = [
            s.coef @ features(s.columns.vectors, held, factors, scaling, np.float64) + s.intercept
            for s in scores
        ]
        table = np.column_stack([-values[0], values[0]] if len(values) == 1 else values)
        own = np.arange(table.shape[1]) == self.task.labels[held, None]
        margins = table[own] - np.where(own, -np.inf, table).max(axis=1)
        return ndtr(margins / (BLUR * np.median(np.abs(margins)) + 1e-12))
