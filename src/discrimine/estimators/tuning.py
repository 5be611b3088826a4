"""Choosing ν, the scaling and the refit by cross-validation inside the training data.

Every fold follows the rounded LP down a grid of ν on the one shared forest. The first scaling runs until it
stops improving. Its rivals are tried only near its best ν, and must win by more than chance.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from discrimine.estimators.path import Path
from discrimine.estimators.problem import Score, Task
from discrimine.estimators.refit import refit, ridge_strength, runners_up
from discrimine.folds import grouped_folds, join_groups
from discrimine.languages.base import Floats, Longs
from discrimine.search.budget import Budget
from discrimine.search.columns import Columns
from discrimine.search.forest import Forest
from discrimine.search.pricing import Scaling, features

NU_GRID = (0.85, 0.7, 0.55, 0.44, 0.35, 0.27, 0.2, 0.14, 0.09, 0.05, 0.02)
MOST_PATH_PATTERNS = 240
"""The path stops here. The exact LP has about a quarter more patterns, and its cost grows with their cube."""
PATIENCE = 3
CLEAR_FALL = 0.015
"""The walk ends after PATIENCE steps without a new best, or one step less if it has lost this much."""
NEGLIGIBLE = 0.001
"""A larger ν, a smaller model and the first scaling each win when they are this close."""
BLUR = 0.2
"""A held-out sample counts as right by degrees, over this share of the typical margin: that halves the noise."""
FEW_ROWS, MANY_ROWS = 1000, 24_000
"""Up to the first there are five folds, then three. Past the second, over all classes, only one is held out."""


class Choice(NamedTuple):
    nu: float
    scaling: Scaling
    refit: str | None


class Trial(NamedTuple):
    choice: Choice
    marks: Floats
    """Per held-out sample, from 0 (wrong) to 1 (right)."""
    quality: float


def inner_splits(task: Task, groups: Longs | None, seed: int) -> list[tuple[Longs, Longs]]:
    """Training and held-out samples. Empty if no fold can leave every class something to train on."""
    n_rows = task.identities.max() + 1
    n_folds = 5 if n_rows <= FEW_ROWS or n_rows * (task.n_classes - 1) > MANY_ROWS else 3
    for units in (join_groups(task.identities, groups), task.identities, np.arange(len(task.labels))):
        folds = grouped_folds(task.labels, units, n_folds, seed)
        splits = [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in np.unique(folds)]
        splits = [split for split in splits if len(np.unique(task.labels[split[0]])) == task.n_classes]
        if splits and len(np.unique(np.concatenate([task.labels[held] for _, held in splits]))) > 1:
            return splits[:1] if n_rows * (task.n_classes - 1) > MANY_ROWS else splits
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
    """Called after each value of ν."""

    def __post_init__(self) -> None:
        self.costs = self.task.costs(np.concatenate([held for _, held in self.splits]))
        self.trials: list[Trial] = []

    def choose(
        self, nus: Sequence[float], scalings: Sequence[Scaling], refits: Sequence[str | None]
    ) -> Choice:
        """The best choice among those tried before the deadline."""
        best = self._walk(nus, scalings[0], refits)
        place = nus.index(best.choice.nu)
        for scaling in scalings[1:]:
            if best.quality > 1 - NEGLIGIBLE or self.halted():
                break
            rival = self._walk(nus[max(0, place - 1) : place + 2], scaling, [best.choice.refit])
            lead = rival.quality - best.quality
            if lead > max(NEGLIGIBLE, np.linalg.norm(self.costs * (rival.marks - best.marks - lead))):
                best = rival
        return best.choice

    def halted(self) -> bool:
        return self.budget.seconds_left <= 0 or self.forest.obstacle is not None

    def _walk(self, nus: Sequence[float], scaling: Scaling, refits: Sequence[str | None]) -> Trial:
        # A forest that still grows must be searched in a fixed order.
        budget = self.budget if self.forest.whole else replace(self.budget, threads=1)
        problems = [(p, held) for train, held in self.splits for p in self.task.problems(train, scaling)]
        paths = budget.map(lambda job: (Path(self.forest, job[0]), job[1]), problems)
        trials: list[Trial] = []
        for step, nu in enumerate(nus):
            results = budget.map(lambda job, nu=nu: self._advance(*job, nu, refits), paths)  # type: ignore[misc]
            for kind, name in enumerate(refits):
                marks = self._marks([scores[kind] for _, scores in results])
                trials.append(Trial(Choice(nu, scaling, name), marks, float(self.costs @ marks)))
            self.tick()
            qualities = np.reshape([trial.quality for trial in trials], (step + 1, -1)).max(axis=1)
            waited = step - qualities.argmax() + (qualities[-1] < qualities.max() - CLEAR_FALL)
            stuck = not any(reached for reached, _ in results)
            if stuck or waited >= PATIENCE or qualities[-1] > 1 - NEGLIGIBLE or self.halted():
                break
        self.trials += trials
        enough = max(trial.quality for trial in trials) - NEGLIGIBLE
        good = [trial for trial in trials if trial.quality >= enough]
        return min(good, key=lambda trial: refits.index(trial.choice.refit))

    def _advance(
        self, path: Path, held: Longs, nu: float, refits: Sequence[str | None]
    ) -> tuple[bool, list[Floats]]:
        """Move one path to ν, and score the held-out samples under each refit."""
        reached = path.descend(nu, min(MOST_PATH_PATTERNS, 30 + 3 * self.most_patterns), self.halted)
        problem = path.problem
        scores = [self._refitted(path, name) for name in refits]
        return reached, [
            s.coef @ features(s.columns.vectors, held, problem.factors, problem.scaling, np.float32)
            + s.intercept
            for s in scores
        ]

    def _refitted(self, path: Path, name: str | None) -> Score:
        score = path.score
        if not len(score.coef) or (name is None and len(score.coef) <= self.most_patterns):
            return score
        extra = Columns.none()
        if name == "wide":
            weights, room = path.problem.sample_weights(path.duals), self.most_patterns - len(score.coef)
            extra = runners_up(self.forest, path.problem, weights, score.columns, room)
        return refit(path.problem, score, extra, ridge_strength(score, path.penalty), self.most_patterns)

    def _marks(self, scores: list[Floats]) -> Floats:
        """Mark the held-out samples, given the scores of every problem of every fold."""
        marks, per_fold = [], len(scores) // len(self.splits)
        for fold, (_, held) in enumerate(self.splits):
            table = np.column_stack(scores[fold * per_fold : (fold + 1) * per_fold])
            table = np.column_stack([-table, table]) if per_fold == 1 else table
            own = np.arange(table.shape[1]) == self.task.labels[held, None]
            margins = table[own] - np.where(own, -np.inf, table).max(axis=1)
            marks.append(ndtr(margins / (BLUR * np.median(np.abs(margins)) + 1e-12)))
        return np.concatenate(marks)
