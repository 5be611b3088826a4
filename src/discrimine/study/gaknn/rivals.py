"""The classifiers that GA/KNN is compared with."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import multivariate_normal
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

from discrimine.genetic.columns import Encoding
from discrimine.genetic.fitness import Fitness
from discrimine.genetic.genome import Candidates
from discrimine.genetic.neighbours import Neighbours
from discrimine.study.gaknn.splits import Split

RIDGE = 0.01
"""Added to each variance. Indicator columns sum to one, so their covariance is singular without it."""


class EqualWeights:
    """KNN on sets of columns, with GAKNN's distance and rule for ties."""

    def __init__(self, split: Split) -> None:
        self.split = split
        encoding, points = Encoding.learn(list(split.X), [c.values for _, c in split.X.items()], set(), {})
        self.queries = encoding.encode([column.values for _, column in split.X_test.items()])
        labels, self.classes = pd.factorize(split.y, sort=True)
        self.fitness = Fitness(Neighbours(points, encoding.n_coded, labels), encoding, False, 0)

    def plain(self, k: int) -> dict[str, Any]:
        return self._result(np.ones(self.split.X.shape[1], bool), k)

    def forward_selection(self) -> dict[str, Any]:
        """Add the column that lowers the leave-one-out error at K = 1 most, until none does."""
        chosen, least = np.zeros(self.split.X.shape[1], bool), np.inf
        while not chosen.all():
            steps = (chosen | np.eye(len(chosen), dtype=bool))[~chosen]
            errors = self._errors(steps, 1)
            if errors.min() >= least:
                break
            chosen, least = steps[errors.argmin()], errors.min()
        return self._result(chosen, 1)

    def _errors(self, sets: NDArray[np.bool_], k: int) -> NDArray[np.float64]:
        levels = np.zeros(sets.shape, np.uint8)
        return self.fitness(Candidates(sets[:, None].astype(np.float32), levels, np.full(len(sets), k)))[1]

    def _result(self, chosen: NDArray[np.bool_], k: int) -> dict[str, Any]:
        weights = self.fitness.encoding.slot_weights(chosen[None].astype(np.float32), np.zeros(len(chosen)))
        winners = self.fitness.rows.shares(weights, k, self.queries).argmax(axis=1)
        error = self._errors(chosen[None], k)[0]
        return self.split.result(self.classes[winners], train_error=error, n_features=chosen.sum(), k=k)


def gaussian(split: Split, columns: list[str]) -> dict[str, Any]:
    """One normal distribution per class, with full covariance."""
    train, test = _as_numbers(split, columns)
    classes, points, scores = np.unique(split.y), np.vstack([train, test]), []
    for name in classes:
        rows = train[split.y == name]
        covariance = np.cov(rows.T, bias=True) + RIDGE * np.eye(rows.shape[1])
        scores.append(multivariate_normal(rows.mean(axis=0), covariance).logpdf(points) + np.log(len(rows)))
    fitted, predicted = np.split(classes[np.argmax(scores, axis=0)], [len(train)])
    return split.result(predicted, train_error=np.mean(fitted != split.y), n_features=len(columns))


def neural_network(split: Split) -> dict[str, Any]:
    train, test = _as_numbers(split, list(split.X))
    network = MLPClassifier((20,), solver="lbfgs", max_iter=100, random_state=split.random_state)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # a set budget of steps
        network.fit(train, split.y)
    error = 1 - network.score(train, split.y)
    return split.result(network.predict(test), train_error=error, n_features=split.X.shape[1])


def _as_numbers(split: Split, columns: list[str]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Indicators of categories, or measurements from 0 to 1. No table of the study has both."""
    train, test = split.X[columns], split.X_test[columns]
    coder = MinMaxScaler()
    if isinstance(train.dtypes.iloc[0], pd.CategoricalDtype):
        coder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        train, test = as_codes(train), as_codes(test)
    return coder.fit_transform(train), coder.transform(test)


def as_codes(X: pd.DataFrame) -> pd.DataFrame:
    """Categories numbered in alphabetical order, after the missing value."""
    return pd.DataFrame({name: column.cat.codes for name, column in X.items()})
