"""The SVM that follows each of the paper's methods: LIBSVM, with C tuned inside the training fold."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from discrimine.study.tuning import Rows, Trainer, Training, row_keys


def fit_on_kernel(
    kernel: NDArray[np.float64], training: Training, costs: Sequence[float]
) -> tuple[SVC, float]:
    """The SVM with the best cost, on the kernel of the training fold's distinct rows, and its inner score."""
    cost, score = training.choose(sorted(costs), _trainer(kernel, training.labels))
    return _machine(cost).fit(kernel, training.labels, training.rows()[1]), score


def _machine(cost: float) -> SVC:
    return SVC(C=cost, kernel="precomputed")


def _trainer(kernel: NDArray[np.float64], labels: NDArray[Any]) -> Trainer:
    def train(cost: float, rows: Rows, weights: NDArray[np.float64]) -> Any:
        machine = _machine(cost).fit(kernel[np.ix_(rows, rows)], labels[rows], weights)
        return lambda others: machine.predict(kernel[np.ix_(others, rows)])

    return train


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
        self._rows = self._scaled(counts)[training.samples]
        self._machine, _ = fit_on_kernel(self._rows @ self._rows.T, training, self.costs)
        self.classes_, self.cost_ = self._machine.classes_, self._machine.C
        return self

    def predict(self, counts: Any) -> NDArray[Any]:
        return self._machine.predict(self._scaled(counts) @ self._rows.T)

    def decision_function(self, counts: Any) -> NDArray[np.float64]:
        return self._machine.decision_function(self._scaled(counts) @ self._rows.T)

    def _scaled(self, counts: Any) -> NDArray[np.float64]:
        return self._scaler.transform(counts) / np.sqrt(counts.shape[1])
