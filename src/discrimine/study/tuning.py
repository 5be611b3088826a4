"""Choosing a classifier's settings inside the training fold, at little cost."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from discrimine.folds import grouped_folds, number

INNER_FOLDS = 3
Rows = NDArray[np.int64]
Trainer = Callable[[Any, Rows, NDArray[np.float64]], Callable[[Rows], NDArray[Any]] | None]
"""Fits a candidate to distinct rows with weights. Returns its predictor, or None if it did not converge."""


def row_keys(features: Any) -> list[Hashable]:
    """One value per row of a matrix, equal for equal rows only."""
    rows = csr_array(features).sorted_indices()
    spans = zip(rows.indptr, rows.indptr[1:], strict=False)
    return [(rows.indices[start:end].tobytes(), rows.data[start:end].tobytes()) for start, end in spans]


class Training:
    """A training fold in which the samples with equal features and label are one weighted row.

    That is the same problem for every classifier here, and on traces a much smaller one.
    """

    def __init__(self, keys: Iterable[Hashable], y: Any, groups: Any, balanced: bool, seed: int) -> None:
        y = np.asarray(y)
        self._row = number(zip(keys, y, strict=True))
        self.samples = np.unique(self._row, return_index=True)[1]
        """The sample that stands for each distinct row."""
        self.labels = y[self.samples]
        classes = number(y)
        sizes = np.bincount(classes)
        self._weight = len(y) / (len(sizes) * sizes[classes]) if balanced else np.ones(len(y))
        self._fold = grouped_folds(y, range(len(y)) if groups is None else groups, INNER_FOLDS, seed)

    def rows(self, chosen: Any = slice(None)) -> tuple[Rows, NDArray[np.float64]]:
        """The distinct rows among the chosen samples, and the weight that each carries."""
        weights = np.bincount(self._row[chosen], self._weight[chosen])
        rows = np.flatnonzero(weights)
        return rows, weights[rows].astype(np.float64)

    def choose(self, candidates: Sequence[Any], train: Trainer) -> tuple[Any, float]:
        """The best candidate by inner cross-validation, and its score.

        Candidates come in order of rising complexity and cost. The walk ends at a perfect score, or when one
        does worse than an earlier one did. A tie goes to the simpler.
        """
        best, best_score = candidates[0], -1.0
        for candidate in candidates:
            score = self._score(candidate, train)
            if score > best_score + 1e-9:
                best, best_score = candidate, score
            if score < best_score - 1e-9 or score > 1 - 1e-9:
                break
        return best, best_score

    def _score(self, candidate: Any, train: Trainer) -> float:
        right = 0.0
        for fold in np.unique(self._fold):
            rows, weights = self.rows(self._fold != fold)
            held_out, worth = self.rows(self._fold == fold)
            if len(set(self.labels[rows])) > 1:
                predict = train(candidate, rows, weights)
                if predict is None:
                    return 0.0
                right += worth @ (predict(held_out) == self.labels[held_out])
        return right / self._weight.sum()
