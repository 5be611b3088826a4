"""The SVM that follows each of the paper's methods: LIBSVM, with C tuned inside the training fold."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from discrimine.study.tuning import Rows, Training, row_keys

MOST_PRECOMPUTED = 6000
"""A kernel computed at once is much faster than LIBSVM's own, but takes memory in the square of the rows."""
FEWEST_STEPS, STEPS_PER_ROW = 200_000, 100
"""Where classes overlap, LIBSVM's steps grow with C. Tuning ends at a cost that needs more than these."""


def fit_svm(
    matrix: NDArray[np.float64], kernel: str, training: Training, costs: Sequence[float]
) -> tuple[SVC, float]:
    """The SVM with the best cost, and its inner score.

    `matrix` holds the features of the training fold's distinct rows, or their "precomputed" kernel.
    """

    def train(cost: float, rows: Rows, weights: NDArray[np.float64]) -> Any:
        def part(chosen: Rows) -> NDArray[np.float64]:
            return matrix[np.ix_(chosen, rows)] if kernel == "precomputed" else matrix[chosen]

        machine = SVC(C=cost, kernel=kernel, max_iter=max(FEWEST_STEPS, STEPS_PER_ROW * len(rows)))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            machine.fit(part(rows), training.labels[rows], weights)
        return None if machine.fit_status_ else lambda others: machine.predict(part(others))

    cost, score = training.choose(sorted(costs), train)
    return SVC(C=cost, kernel=kernel).fit(matrix, training.labels, training.rows()[1]), score


class PatternSVM:
    """A linear SVM on the counts of the chosen patterns.

    Each count is standardised, and the kernel is divided by the number of patterns. One list of costs then
    suits every method, and LIBSVM converges although some counts run into the thousands.
    """

    def __init__(self, costs: Sequence[float], balanced: bool, seed: int) -> None:
        self.costs, self.balanced, self.seed = costs, balanced, seed

    def fit(self, counts: Any, y: Any, groups: Any) -> "PatternSVM":
        training = Training(row_keys(counts), y, groups, self.balanced, self.seed)
        self._scaler = StandardScaler().fit(counts)
        self._rows = self._scaled(counts[training.samples])
        self._kernel = "precomputed" if len(self._rows) <= MOST_PRECOMPUTED else "linear"
        self._machine, _ = fit_svm(self._inputs(counts[training.samples]), self._kernel, training, self.costs)
        self.classes_, self.cost_ = self._machine.classes_, self._machine.C
        return self

    def predict(self, counts: Any) -> NDArray[Any]:
        return self._machine.predict(self._inputs(counts))

    def decision_function(self, counts: Any) -> NDArray[np.float64]:
        return self._machine.decision_function(self._inputs(counts))

    def _scaled(self, counts: Any) -> NDArray[np.float64]:
        return self._scaler.transform(counts) / np.sqrt(counts.shape[1])

    def _inputs(self, counts: Any) -> NDArray[np.float64]:
        return self._scaled(counts) @ self._rows.T if self._kernel == "precomputed" else self._scaled(counts)
