"""What one would try first on each kind of data. Each gives the classes equal weight."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from discrimine.errors import NoMarginError
from discrimine.study.counting import FrequentPatterns
from discrimine.study.svm import fit_svm
from discrimine.study.tuning import Rows, Training, row_keys


class _Baseline(BaseEstimator):
    """Turns samples into features, and classifies those."""

    _model: Any

    def _features(self, X: Any) -> Any:
        raise NotImplementedError

    @property
    def classes_(self) -> NDArray[Any]:
        return self._model.classes_

    def predict(self, X: Any) -> NDArray[Any]:
        return self._model.predict(self._features(X))

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        return self._model.decision_function(self._features(X))


class _TunedBaseline(_Baseline):
    CANDIDATES: Sequence[Any]
    random_state: int

    def _train(self, candidate: Any, features: Any, labels: Any, weights: Any) -> Any:
        raise NotImplementedError

    def _tune(self, features: Any, y: Any, groups: Any) -> None:
        if not features.shape[1]:
            raise NoMarginError("The samples have no features in common.")
        training = Training(row_keys(features), y, groups, balanced=True, seed=self.random_state)
        distinct = features[training.samples]

        def train(candidate: Any, rows: Rows, weights: Any) -> Any:
            model = self._train(candidate, distinct[rows], training.labels[rows], weights)
            return lambda others: model.predict(distinct[others])

        best = training.choose(self.CANDIDATES, train)[0] if len(self.CANDIDATES) > 1 else self.CANDIDATES[0]
        self._model = self._train(best, distinct, training.labels, training.rows()[1])


class _NgramBaseline(_TunedBaseline):
    """Counts n-grams with this package's compiled search, so the comparison of times is a fair one."""

    def __init__(self, max_size: int = 3, random_state: int = 0) -> None:
        self.max_size, self.random_state = max_size, random_state

    def _count(self, X: Any) -> Any:
        """Choose the n-grams, and count them. Of those with the same counts, the shortest stands for all."""
        self._ngrams = FrequentPatterns(X, "ngram", min_support=2, max_size=self.max_size, binary=True)
        counts = self._ngrams.count(X)
        columns = {key: column for column, key in reversed(list(enumerate(row_keys(counts.T))))}
        self._kept = np.array(sorted(columns.values()), dtype=np.int64)
        return counts[:, self._kept]


class NgramLogistic(_NgramBaseline):
    """L1 logistic regression on the logarithms of n-gram counts."""

    CANDIDATES = (0.1, 1.0, 10.0, 100.0)
    TOLERANCE = 0.01
    """LIBLINEAR's own default for this solver."""

    def fit(self, X: Any, y: Any, groups: Any = None) -> "NgramLogistic":
        self._tune(self._count(X).astype(float).log1p(), y, groups)
        models = getattr(self._model, "estimators_", [self._model])
        self.n_used_ = int(np.vstack([model.coef_ for model in models]).any(axis=0).sum())
        return self

    def _features(self, X: Any) -> Any:
        return self._ngrams.count(X)[:, self._kept].astype(float).log1p()

    def _train(self, candidate: Any, features: Any, labels: Any, weights: Any) -> Any:
        model = LogisticRegression(
            C=candidate, l1_ratio=1, solver="liblinear", tol=self.TOLERANCE, random_state=self.random_state
        )
        if len(set(labels)) == 2:
            return model.fit(features, labels, weights)
        with config_context(enable_metadata_routing=True):
            return OneVsRestClassifier(model.set_fit_request(sample_weight=True)).fit(
                features, labels, sample_weight=weights
            )


class NgramBoosting(_NgramBaseline):
    """Gradient-boosted trees on n-gram counts, with scikit-learn's default rounds and learning rate."""

    CANDIDATES = (None,)
    MOST_FEATURES = 2000

    def fit(self, X: Any, y: Any, groups: Any = None) -> "NgramBoosting":
        counts = self._count(X)
        # The trees need a dense matrix, so a large alphabet keeps only its most widespread n-grams.
        widespread = np.argsort(-(counts > 0).sum(axis=0), kind="stable")[: self.MOST_FEATURES]
        self._kept = self._kept[widespread]
        self._tune(counts[:, widespread].astype(np.float32).toarray(), y, groups)
        self.n_used_ = len(self._kept)
        return self

    def _features(self, X: Any) -> Any:
        return self._ngrams.count(X)[:, self._kept].toarray()

    def _train(self, candidate: Any, features: Any, labels: Any, weights: Any) -> Any:
        from sklearn.ensemble import HistGradientBoostingClassifier

        # A leaf's rows are distinct ones, each of which may stand for many samples.
        leaf = int(np.clip(len(labels) // 100, 1, 20))
        model = HistGradientBoostingClassifier(
            min_samples_leaf=leaf, early_stopping=False, random_state=self.random_state
        )
        return model.fit(features, labels, sample_weight=weights)


class ProductionSVM(_TunedBaseline):
    """A linear SVM on the tf-idf of productions: a node's label with the labels of all its children."""

    CANDIDATES = (1.0, 10.0, 100.0)

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> "ProductionSVM":
        self._weighting = make_pipeline(DictVectorizer(), TfidfTransformer(sublinear_tf=True))
        features = self._weighting.fit_transform(count_productions(X))
        self._tune(features, y, groups)
        self.n_used_ = features.shape[1]
        return self

    def _features(self, X: Any) -> Any:
        return self._weighting.transform(count_productions(X))

    def _train(self, candidate: Any, features: Any, labels: Any, weights: Any) -> Any:
        features.indices, features.indptr = (
            features.indices.astype(np.int32),
            features.indptr.astype(np.int32),
        )
        return LinearSVC(C=candidate, random_state=self.random_state, max_iter=10_000).fit(
            features, labels, weights
        )


def count_productions(X: Any) -> list[Counter[str]]:
    """Per sample, how often each production occurs. A leaf is a production without children."""
    from discrimine.languages.subtree_brackets import read_samples

    forest = read_samples(X, words=False)
    owners = iter(np.repeat(np.arange(len(X)), forest.lengths))
    productions: list[list[list[str]]] = [[] for _ in X]
    path: list[list[str]] = []
    for label, depth in zip(forest.label.tolist(), forest.depth.tolist(), strict=True):
        node = [forest.vocabulary[label]]
        if depth:
            path[depth - 1].append(node[0])
        else:
            sample = productions[next(owners)]
        path[depth:] = [node]
        sample.append(node)
    return [Counter(map(" ".join, sample)) for sample in productions]


class WeisfeilerLehmanSVM(_Baseline):
    """An SVM on GraKeL's normalised Weisfeiler-Lehman subtree kernel, with its depth and cost tuned."""

    COSTS = (1.0, 10.0, 100.0, 1000.0)

    def __init__(self, max_iterations: int = 5, random_state: int = 0) -> None:
        self.max_iterations, self.random_state = max_iterations, random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> "WeisfeilerLehmanSVM":
        from grakel.kernels import WeisfeilerLehman

        training = Training(range(len(X)), y, groups, balanced=True, seed=self.random_state)
        best = -1.0
        for iterations in range(1, self.max_iterations + 1):
            kernel = WeisfeilerLehman(n_iter=iterations, normalize=True)
            model, inner_score = fit_svm(
                np.nan_to_num(kernel.fit_transform(_for_grakel(X))), "precomputed", training, self.COSTS
            )
            if inner_score > best:
                self._kernel, self._model, best = kernel, model, inner_score
        return self

    def _features(self, X: Any) -> Any:
        return np.nan_to_num(self._kernel.transform(_for_grakel(X)))


def _for_grakel(graphs: Any) -> list[Any]:
    """As adjacency matrices, which keep the vertices that have no edge."""
    from networkx import to_numpy_array

    return [
        [
            to_numpy_array(graph, weight=None),
            dict(enumerate(str(label) for _, label in graph.nodes(data="label"))),
        ]
        for graph in graphs
    ]
