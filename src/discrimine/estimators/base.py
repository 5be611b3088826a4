"""What every pattern classifier is once fitted: a linear score per class over scaled pattern counts."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils._set_output import _get_output_config
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import ThreadpoolController

from discrimine.errors import DataError
from discrimine.estimators.inputs import Training, listed
from discrimine.estimators.problem import Score
from discrimine.languages import index_all, resolve
from discrimine.languages.base import Floats, Language, Longs, Pattern
from discrimine.languages.vectors import as_matrix, concatenate, take
from discrimine.search.pricing import Scaling

SEARCH_CONSTRAINTS: dict[str, Any] = {
    "patterns": "no_validation",
    "min_support": [
        Interval(Integral, 0, None, closed="left"),
        Interval(Real, 0, 1, closed="both"),
        StrOptions({"auto"}),
    ],
    "max_size": [Interval(Integral, 1, None, closed="left"), StrOptions({"auto"}), None],
    "class_weight": [StrOptions({"balanced"}), dict, None],
    "max_memory": [Interval(Real, 1, math.inf, closed="both"), None],
    "n_jobs": [Integral, None],
    "verbose": ["verbose"],
}


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep to `n_jobs`, and keep sums in one order so that the model does not depend on the cores."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


class PatternClassifier(ClassifierMixin, TransformerMixin, BaseEstimator):
    """The fitted side of NDPMine, SoftMine, DDPMine and MMRFS.

    Attributes
    ----------
    patterns_ : DataFrame
        A row per pattern, heaviest first: pattern, text, language, size, class, weight, support, and per
        class its `rate` (the share of training samples that hold it) and its `mean` count.
        With two classes a positive weight speaks for `classes_[1]`, and `class` names the one spoken for.
        With more, `class` and `weight` are those of the score in which the pattern weighs most.
    coef_ : array of shape (1 or classes, patterns)
    intercept_ : array of shape (1 or classes,)
    scale_, normalize_ : how counts become features
    languages_ : tuple of Language
    min_support_, max_size_ : the limits that were searched within; with several languages, the largest size
    """

    _counts_presence: ClassVar[bool] = False
    _reported: ClassVar[tuple[str, ...]] = ("min_support_", "max_size_")
    """Further fitted attributes that model files keep."""
    class_weight: Any

    def transform(self, X: Any) -> csr_array | NDArray:
        """The sparse samples x patterns matrix of counts, in the order of `patterns_`."""
        counts = self._count(X)[0]
        counts = counts.sign() if self._counts_presence else counts
        # Under set_output, scikit-learn wraps the result in a DataFrame, and will not take a sparse one.
        return (
            counts.tocsr()
            if _get_output_config("transform", self)["dense"] == "default"
            else counts.toarray()
        )

    def decision_function(self, X: Any) -> Floats:
        """One score per sample for two classes, where positive means `classes_[1]`. Else one per class."""
        scores = self._features(*self._count(X)) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.coef_) == 1 else scores

    def predict(self, X: Any) -> NDArray:
        scores = self.decision_function(X)
        return self.classes_[(scores >= 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]

    def explain(self, sample: Any) -> pd.DataFrame:
        """Each pattern's part in one sample's score, largest first, and where it matches.

        The contributions and `intercept_` add up to the score; with more than two classes, to that of the
        predicted class.
        """
        check_is_fitted(self)
        counts, lengths = self._count(self.languages_[0].alone(sample))
        parts = self._features(counts, lengths).toarray() * self.coef_
        row = int((parts.sum(axis=1) + self.intercept_).argmax())
        table = self.patterns_[["pattern", "text", "language", "class"]].copy()
        table["count"], table["contribution"] = counts.toarray()[0], parts[row] + 0.0
        if len(self.coef_) > 1:
            table["class"] = self.classes_[row]
        table["matches"] = [
            self.languages_[source].locate(sample, pattern) if count else []
            for source, pattern, count in zip(self._sources, table["pattern"], table["count"], strict=True)
        ]
        return table.iloc[np.argsort(-np.abs(parts[row]), kind="stable")].reset_index(drop=True)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray:
        check_is_fitted(self)
        return self.patterns_["text"].to_numpy(object)

    def get_state(self) -> dict[str, Any]:
        """The fitted state, as plain values."""
        check_is_fitted(self)
        reported = {name: getattr(self, name) for name in self._reported}
        return {
            "languages": [language.describe() for language in self.languages_],
            "classes": self.classes_.tolist(),
            "columns": self.feature_names_in_.tolist() if hasattr(self, "feature_names_in_") else None,
            "scale": self.scale_,
            "normalize": self.normalize_,
            "patterns": self.patterns_["pattern"].tolist(),
            "sources": self._sources.tolist(),
            "sizes": self.patterns_["size"].tolist(),
            "supports": self.patterns_["support"].tolist(),
            "rates": self._per_class("rate"),
            "means": self._per_class("mean"),
            "coef": self.coef_.tolist(),
            "intercept": self.intercept_.tolist(),
            "reported": {name: _plain(value) for name, value in reported.items()},
        }

    def set_state(self, state: dict[str, Any]) -> Self:
        """Become the model that `get_state` described."""
        languages = resolve(state["languages"], None)
        pairs = zip(state["sources"], state["patterns"], strict=True)
        self._assemble(state, languages, [languages[source].restore(pattern) for source, pattern in pairs])
        for name in self._reported:
            value = state["reported"][name]
            setattr(self, name, pd.DataFrame(value) if isinstance(value, dict) else _revived(value))
        return self

    def _adopt(
        self, data: Training, languages: tuple[Language, ...], scaling: Scaling, scores: Sequence[Score]
    ) -> None:
        """Become the model made of these scores: one for two classes, else one per class."""
        keys = [(languages.index(o.language), o.pattern()) for score in scores for o in score.columns.origins]
        place = {key: k for k, key in enumerate(dict.fromkeys(keys))}
        places = np.array([place[key] for key in keys], np.int64)
        coef = np.zeros((len(scores), len(place)))
        rows = np.repeat(np.arange(len(scores)), [len(score.coef) for score in scores])
        np.add.at(coef, (rows, places), np.concatenate([score.coef for score in scores]))
        order = np.argsort(-np.abs(coef).max(axis=0), kind="stable")
        first = np.unique(places, return_index=True)[1][order]
        counts = as_matrix(take(concatenate([s.columns.vectors for s in scores]), first), len(data.labels))
        members = (data.labels == np.arange(len(data.classes))[:, None]).astype(float)
        sizes = members.sum(axis=1, keepdims=True)
        state = {
            "classes": data.classes,
            "columns": [str(name) for name in data.X.columns] if isinstance(data.X, pd.DataFrame) else None,
            "scale": scaling.scale,
            "normalize": scaling.normalize,
            "sources": [keys[k][0] for k in first],
            "sizes": np.concatenate([score.columns.sizes for score in scores])[first],
            "supports": counts.sum(axis=0),
            "rates": members @ counts.sign() / sizes,
            "means": members @ counts / sizes,
            "coef": coef[:, order],
            "intercept": [score.intercept for score in scores],
        }
        self._assemble(state, languages, [keys[k][1] for k in first])

    def _assemble(
        self, state: dict[str, Any], languages: tuple[Language, ...], patterns: list[Pattern]
    ) -> None:
        self.languages_, self.classes_ = languages, np.asarray(state["classes"])
        self.scale_, self.normalize_ = state["scale"], state["normalize"]
        self.coef_, self.intercept_ = (
            np.array(state["coef"], float, order="C"),
            np.array(state["intercept"], float),
        )
        self._sources = np.array(state["sources"], np.int64)
        self.__dict__.pop("feature_names_in_", None)
        if state["columns"] is not None:
            self.feature_names_in_ = np.array(state["columns"], object)
        heaviest = np.abs(self.coef_).argmax(axis=0)
        weights = self.coef_[heaviest, np.arange(len(patterns))]
        own = [languages[source] for source in self._sources]
        table = {
            "pattern": pd.Series(patterns, dtype=object),
            "text": [language.show(pattern) for language, pattern in zip(own, patterns, strict=True)],
            "language": [language.name for language in own],
            "size": np.array(state["sizes"], np.int64),
            "class": self.classes_[(weights > 0).astype(int) if len(self.coef_) == 1 else heaviest],
            "weight": weights,
            "support": np.array(state["supports"], np.int64),
        }
        for kind in ("rate", "mean"):
            table |= {f"{kind} {c}": row for c, row in zip(self.classes_, state[f"{kind}s"], strict=True)}
        self.patterns_ = pd.DataFrame(table)

    def _per_class(self, kind: str) -> list[list[float]]:
        return [self.patterns_[f"{kind} {label}"].tolist() for label in self.classes_]

    def _count(self, X: Any) -> tuple[csc_array, Longs]:
        check_is_fitted(self)
        X = self._with_known_columns(listed(X))
        corpora, patterns = index_all(self.languages_, X), self.patterns_["pattern"].to_numpy()
        parts = [corpus.count(list(patterns[self._sources == k])) for k, corpus in enumerate(corpora)]
        vectors = concatenate(parts)
        if len(parts) > 1:
            vectors = take(vectors, np.argsort(np.argsort(self._sources, kind="stable")))
        return as_matrix(vectors, corpora[0].n_samples), corpora[0].lengths

    def _with_known_columns(self, X: Any) -> Any:
        """A model of a table would read a missing column as absent items, and answer wrongly."""
        if not hasattr(self, "feature_names_in_"):
            return X
        names = list(self.feature_names_in_)
        if isinstance(X, np.ndarray) and X.shape[1:] == (len(names),):
            X = pd.DataFrame(X, columns=names)
        if not isinstance(X, pd.DataFrame):
            return X
        if missing := [name for name in names if name not in set(map(str, X.columns))]:
            raise DataError(f"The table lacks columns that the model was fitted on: {', '.join(missing)}.")
        return X.rename(columns=str)[names]

    def _features(self, counts: csc_array, lengths: Longs) -> csc_array:
        scaling = Scaling(self.scale_, self.normalize_)
        values = scaling.of(counts.data) * scaling.factors(lengths)[counts.indices]
        return csc_array((values, counts.indices, counts.indptr), shape=counts.shape)

    def _class_weighted(self, data: Training) -> Floats:
        """The samples' weights, times their class's if `class_weight` lists those."""
        if not isinstance(self.class_weight, dict):
            return data.weights
        classes = data.classes.tolist()
        factors = np.array([self.class_weight.get(label, 1.0) for label in classes], float)
        if not set(self.class_weight) <= set(classes) or not (np.isfinite(factors) & (factors > 0)).all():
            raise ValueError(
                f"class_weight must map some of {classes} to positive numbers, got {self.class_weight}."
            )
        return data.weights * factors[data.labels]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "patterns_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        tags.transformer_tags.preserves_dtype = []
        return tags


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return value.to_dict("list")
    return value.tolist() if isinstance(value, np.ndarray) else value


def _revived(value: Any) -> Any:
    return np.array(value) if isinstance(value, list) else value
