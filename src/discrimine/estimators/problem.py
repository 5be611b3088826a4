"""Two-class problems: their rows, signs and costs, and the scores that answer them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from discrimine.estimators.inputs import Training
from discrimine.folds import number
from discrimine.languages.base import Corpus, Floats, Longs
from discrimine.search.columns import Columns
from discrimine.search.pricing import Scaling, features
from discrimine.search.shrinking import Sieve


@dataclass(frozen=True)
class Problem:
    rows: Longs
    """The samples that take part. One stands for all identical samples of its class."""
    signs: Floats
    costs: Floats
    """Per row; they sum to 1. The LP lets a row's weight μ rise to its cost over ν."""
    intercept: bool
    scaling: Scaling
    lengths: Longs
    """Of every sample."""

    @cached_property
    def factors(self) -> Floats:
        return self.scaling.factors(self.lengths)

    @cached_property
    def sides(self) -> list[Longs]:
        """The sets of rows that each hold an equal share of the weight: both classes, or all rows as one."""
        if self.intercept:
            return [np.flatnonzero(self.signs > 0), np.flatnonzero(self.signs < 0)]
        return [np.arange(len(self.rows))]

    @property
    def largest_nu(self) -> float:
        """Above this the LP is infeasible."""
        return min(1.0, len(self.sides) * min(float(self.costs[side].sum()) for side in self.sides))

    @property
    def minority_nu(self) -> float:
        """Above this, the majority class alone can explain the margin. It is 1 for balanced classes."""
        return 2 * float(min(self.costs[self.signs > 0].sum(), self.costs[self.signs < 0].sum()))

    def features(self, columns: Columns, dtype: type = np.float64) -> NDArray:
        """The columns x rows matrix of features."""
        return features(columns.vectors, self.rows, self.factors, self.scaling, dtype)

    def sample_weights(self, mu: Floats) -> Floats:
        """Weights on the rows, as pricing takes them."""
        return self._signed(mu) * self.factors

    def sieve(self, nu: float) -> Sieve:
        return Sieve(self._signed(self.costs / nu), 1 / len(self.sides), self.factors, self.scaling)

    def _signed(self, values: Floats) -> Floats:
        spread = np.zeros(len(self.lengths))
        spread[self.rows] = values * self.signs
        return spread

    def hardest(self, margins: Floats, nu: float) -> Floats:
        """The feasible weights that load the lowest margins to their caps.

        For a score whose coefficients sum to 1 in absolute value, `hardest(margins) @ margins` is its soft
        margin, and so a lower bound on the LP's optimum.
        """
        mu = np.zeros(len(self.rows))
        for side in self.sides:
            order = side[np.argsort(margins[side], kind="stable")]
            caps = self.costs[order] / nu
            mu[order] = np.clip(1 / len(self.sides) - (np.cumsum(caps) - caps), 0, caps)
        return mu


@dataclass(frozen=True)
class Task:
    """Labelled samples, from which the two-class problems are cut."""

    labels: Longs
    n_classes: int
    weights: Floats
    """Per sample: its own weight times its class's."""
    balanced: bool
    identities: Longs
    """Equal for identical samples."""
    lengths: Longs
    intercept: bool

    @classmethod
    def of(cls, data: Training, weights: Floats, balanced: bool, intercept: bool) -> "Task":
        """The task as far as the labels tell it, which is enough to check parameters against."""
        n = len(data.labels)
        return cls(
            data.labels, len(data.classes), weights, balanced, np.arange(n), np.ones(n, int), intercept
        )

    def within(self, corpus: Corpus) -> "Task":
        return replace(self, identities=number(corpus.fingerprints()), lengths=corpus.lengths)

    @property
    def everyone(self) -> Longs:
        return np.arange(len(self.labels))

    @property
    def n_scores(self) -> int:
        return self.n_classes if self.n_classes > 2 else 1

    def costs(self, samples: Longs) -> Floats:
        """What a mistake on each of these samples counts for. They sum to 1."""
        costs = self.weights[samples]
        if self.balanced:
            costs = costs / np.bincount(self.labels[samples], costs)[self.labels[samples]]
        return costs / costs.sum()

    def problems(self, samples: Longs, scaling: Scaling) -> list[Problem]:
        """One problem for two classes, with the second as positive. Otherwise each class against the rest."""
        keys = self.identities[samples] * self.n_classes + self.labels[samples]
        _, first, row_of = np.unique(keys, return_index=True, return_inverse=True)
        rows, costs = samples[first], np.bincount(row_of, self.costs(samples)).astype(np.float64)
        problems = []
        for label in range(self.n_classes - self.n_scores, self.n_classes):
            positive = self.labels[rows] == label
            share = costs[positive].sum()
            own = costs / np.where(positive, 2 * share, 2 * (1 - share)) if self.balanced else costs
            problems.append(
                Problem(rows, np.where(positive, 1.0, -1.0), own, self.intercept, scaling, self.lengths)
            )
        return problems


@dataclass(frozen=True)
class Score:
    """A linear score on patterns."""

    columns: Columns
    coef: Floats
    intercept: float

    def over(self, divisor: float) -> "Score":
        return Score(self.columns, self.coef / divisor, float(self.intercept / divisor))

    def without_zeros(self) -> "Score":
        used = np.abs(self.coef) > 1e-9 * np.abs(self.coef).max(initial=0)
        return Score(self.columns.at(used), self.coef[used], self.intercept)
