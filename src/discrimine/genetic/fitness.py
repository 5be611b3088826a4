"""How good a weighting is, judged on each training row with that row (or its group) left out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from discrimine.genetic.columns import Encoding
from discrimine.genetic.genome import Candidates
from discrimine.genetic.neighbours import Neighbours

SHARPNESS = 8.0
"""The slope of the sigmoid that turns a margin into a loss."""
DISTANCE_SHARE = 0.15
"""How much a row's own distances damp its margin, so that a lonely row does not look certain."""
CATEGORY_UNIT, MEASUREMENT_UNIT = 1.6, 4.0
"""How many typical differences make a unit of margin. Measurements are noisy where categories are exact."""
RELEVANCE_FLOOR, LEAST_TOP_RELEVANCE = 0.2, 0.2
"""Each column's relevance is raised by a share of the top one, so that none is priced out by chance."""
VOTE_MARGIN = 0.25
"""The margin of a row whose distances tie but whose vote is unanimous."""
RELATIVE_COST, ABSOLUTE_COST = 0.003, 0.0001
"""A column must cut the loss by this share, and by this much more, to earn its place."""


@dataclass
class Fitness:
    """Lower is better: the share of rows classified wrongly, or a smooth loss of their margins."""

    rows: Neighbours
    encoding: Encoding
    margin: bool
    parsimony: float

    @cached_property
    def relevance(self) -> NDArray[np.float64]:
        return _relevance(self.rows, self.encoding)

    @cached_property
    def prices(self) -> NDArray[np.float32]:
        """Per slot, what a unit of weight adds to the norm that margins are measured in.

        Many sets of categories fit the training rows equally well. Those that tell the classes apart alone
        are cheaper, as they more often hold for combinations that the training rows lack.
        """
        merits = self.relevance.clip(0)
        merits += RELEVANCE_FLOOR * max(merits.max(), LEAST_TOP_RELEVANCE)
        units = CATEGORY_UNIT * merits.mean() / merits[self.encoding.slot_column]
        units[self.rows.n_coded :] = MEASUREMENT_UNIT
        return (units * _typical_differences(self.rows)).astype(np.float32)

    def __call__(self, candidates: Candidates) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The fitness and the leave-one-out error of each candidate."""
        weights = self.encoding.slot_weights(candidates.weights, candidates.levels)
        ks = candidates.k
        # A class has most of the k votes if its (k // 2 + 1)-th row is nearer than the ((k + 1) // 2)-th
        # row of all others. That settles most rows without a count of the votes.
        last, rival = self.rows.nearest(weights, ks)
        right = last[:, 0] < rival[:, 1]
        # Several other classes may split their majority, so only a single one is sure to win.
        settled = right | (last[:, 1] < rival[:, 0]) if len(self.rows.bounds) == 3 else right.copy()
        margins = self._margins(last, weights) if self.margin else None
        for i in np.nonzero(~settled.all(axis=1))[0].tolist():
            rows = (~settled[i]).nonzero()[0]
            shares = self.rows.shares(weights[i], int(ks[i]), self.rows.points[rows], self.rows.groups[rows])
            labels = self.rows.labels[rows]
            right[i, rows] = (shares.argmax(axis=1) == labels) & shares.any(axis=1)
            if margins is not None:
                # Where distances tie, as between equal rows, only the vote tells good from bad.
                tied = last[i, 0, rows] == last[i, 1, rows]
                margins[i, rows[tied]] = VOTE_MARGIN * (2 * shares[tied, labels[tied]] - 1)
        errors = losses = (~right).sum(axis=1) / right.shape[1]
        if margins is not None:
            losses = (1 / (1 + np.exp(SHARPNESS * margins))).mean(axis=1, dtype=float)
        if self.parsimony:
            losses = losses + self.parsimony * candidates.n_features * (
                RELATIVE_COST * losses + ABSOLUTE_COST
            )
        return losses, errors

    def _margins(self, nearest: NDArray[np.float32], weights: NDArray[np.float32]) -> NDArray[np.float32]:
        """How much nearer a row's own class is than the others."""
        hit, miss = np.minimum(nearest, np.float32(1e36)).transpose(1, 0, 2)
        # As in a support vector machine, the 2-norm favours evidence that several columns share.
        norm = np.sqrt(np.square(weights * self.prices).sum(axis=2)).mean(axis=1) + np.float32(1e-30)
        return (miss - hit) / (DISTANCE_SHARE * (miss + hit) + norm[:, None])


def _typical_differences(rows: Neighbours) -> NDArray[np.float32]:
    """Per slot, the mean squared difference of two rows."""
    other = rows.points[np.random.default_rng(0).permutation(len(rows.points))]
    squares = np.square(rows.points - other)
    squares[:, : rows.n_coded] = squares[:, : rows.n_coded] > 0
    return np.minimum(squares, 16).mean(axis=0)


def _relevance(rows: Neighbours, encoding: Encoding) -> NDArray[np.float64]:
    """Per column, the share of the classes' Gini impurity that it removes alone; -inf if it is constant."""
    n, n_classes = len(rows.labels), len(rows.bounds) - 1
    impurity = 1 - np.square(np.diff(rows.bounds) / n).sum()
    scores = np.full(len(encoding.columns), -np.inf)
    for slot, values in enumerate(rows.values[:, :n]):
        if slot >= rows.n_coded:
            values = (
                np.searchsorted(np.sort(values)[n * np.arange(1, 8) // 8], values)
                if np.ptp(values)
                else values
            )
        cells = values.astype(np.int64) * n_classes + rows.labels
        counts = np.bincount(cells, minlength=(cells.max() // n_classes + 1) * n_classes).reshape(
            -1, n_classes
        )
        sizes = counts.sum(axis=1)
        if sizes.max() < n or np.ptp(rows.values[slot, :n]):
            # Pairs of distinct rows, so that a column of unique ids gains nothing.
            agreeing = ((counts * (counts - 1)).sum(axis=1) / np.maximum(sizes - 1, 1)).sum()
            purity = (agreeing + (sizes == 1).sum() * (1 - impurity)) / n
            column = encoding.slot_column[slot]
            scores[column] = max(scores[column], 1 - (1 - purity) / impurity)
    return scores
