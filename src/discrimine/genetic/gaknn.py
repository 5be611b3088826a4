"""GAKNN: nearest neighbours on the columns and weights that a genetic algorithm finds."""

import copy
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from discrimine.genetic import inputs
from discrimine.genetic.columns import Encoding
from discrimine.genetic.evolution import Evolution
from discrimine.genetic.fitness import Fitness
from discrimine.genetic.genome import Candidates
from discrimine.genetic.kernels import Floats, Ints
from discrimine.genetic.model import Model
from discrimine.genetic.neighbours import Neighbours
from discrimine.jit import thread_count

EVOLVED_KS = (1, 3, 5, 7)
SECONDS_BEFORE_PROGRESS = 3


class GAKNN(ClassifierMixin, SelectorMixin, BaseEstimator):
    """A nearest-neighbour classifier and feature selector for tables (Marmelstein's GA/KNN).

    Parameters
    ----------
    strategy : "two-phase" searches for columns and K, then for 4-bit weights. "one-phase" searches for the
        weights at once. "random" draws as many weight vectors blindly, as a control.
    population : individuals per generation, and the size of `pool_`.
    generations : how many run in all. None ends each phase when it stops gaining.
    crossover : the chance that a child has two parents.
    mutation : the chance that a bit flips. "auto" is 1.5 flips per child.
    n_neighbors : K. "auto" evolves it.
    fitness : "margin", a smooth leave-one-out loss, or "error", the paper's leave-one-out error.
    parsimony : how strongly each column is penalised. "auto" is 1 for "margin" and 0 for "error".
    max_features : at most this many columns get a weight.
    start : "ranked" seeds the search with the columns that do best alone. "random" is the paper's.
    per_class : give each class its own weights, which measure the distance to its rows.
    taxonomies : {column: hierarchy or list of hierarchies}, where a hierarchy maps each name to its parent.
    categorical : names or positions of columns whose numbers are codes of categories.
    max_rows : the search judges weights on a sample of this many rows; None for all. The model keeps all.
    n_jobs : threads. The result does not depend on it.
    verbose : show progress on stderr. None shows it on a terminal once a fit has run for 3 seconds.
    random_state : the seed.

    Attributes
    ----------
    weights_, support_ : per input column, its weight (the largest is 1) and whether that is above 0.
    class_weights_ : classes x columns. Its rows differ only with `per_class`; `weights_` is their mean.
    n_neighbors_ : K.
    columns_ : DataFrame of the chosen columns, heaviest first: column, kind, weight, hierarchy, level.
    pool_ : DataFrame of the best distinct weightings met. The first is in use; see `from_pool`.
    history_ : DataFrame with a row per generation.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "strategy": [StrOptions({"two-phase", "one-phase", "random"})],
        "population": [Interval(Integral, 2, None, closed="left")],
        "generations": [Interval(Integral, 1, None, closed="left"), None],
        "crossover": [Interval(Real, 0, 1, closed="both")],
        "mutation": [Interval(Real, 0, 1, closed="both"), StrOptions({"auto"})],
        "n_neighbors": [Interval(Integral, 1, None, closed="left"), StrOptions({"auto"})],
        "fitness": [StrOptions({"margin", "error"})],
        "parsimony": [Interval(Real, 0, None, closed="left"), StrOptions({"auto"})],
        "max_features": [Interval(Integral, 1, None, closed="left"), None],
        "start": [StrOptions({"ranked", "random"})],
        "per_class": ["boolean"],
        "taxonomies": [Mapping, None],
        "categorical": ["array-like", None],
        "max_rows": [Interval(Integral, 10, None, closed="left"), None],
        "n_jobs": [Integral, None],
        "verbose": ["verbose", None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        strategy: str = "two-phase",
        *,
        population: int = 30,
        generations: int | None = None,
        crossover: float = 0.9,
        mutation: float | str = "auto",
        n_neighbors: int | str = "auto",
        fitness: str = "margin",
        parsimony: float | str = "auto",
        max_features: int | None = None,
        start: str = "ranked",
        per_class: bool = False,
        taxonomies: Mapping[Any, Any] | None = None,
        categorical: Any = None,
        max_rows: int | None = 2000,
        n_jobs: int | None = None,
        verbose: bool | None = None,
        random_state: Any = 0,
    ) -> None:
        self.strategy = strategy
        self.population = population
        self.generations = generations
        self.crossover = crossover
        self.mutation = mutation
        self.n_neighbors = n_neighbors
        self.fitness = fitness
        self.parsimony = parsimony
        self.max_features = max_features
        self.start = start
        self.per_class = per_class
        self.taxonomies = taxonomies
        self.categorical = categorical
        self.max_rows = max_rows
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Search for weights. Rows that share a group are never each other's neighbours in the search."""
        self._validate_params()
        table = inputs.columns_of(self, X, reset=True)
        classes, labels = inputs.classes_of(y, len(table[0]))
        names = inputs.names_of(self)
        listed = [] if self.categorical is None else self.categorical
        categorical = {inputs.place_of(column, X, names, "categorical") for column in listed}
        trees = {
            inputs.place_of(key, X, names, "taxonomies"): t for key, t in (self.taxonomies or {}).items()
        }
        encoding, points = Encoding.learn(names, table, categorical, trees)
        pool, scores, history = self._search(encoding, points, labels, inputs.groups_of(groups, labels))
        self._adopt(Model(classes, encoding, points, labels, pool, scores, history))
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's share of the neighbours' votes."""
        check_is_fitted(self)
        return self._model.shares(inputs.columns_of(self, X), thread_count(self.n_jobs))

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The shares of the vote. With two classes, that of `classes_[1]` less that of `classes_[0]`."""
        shares = self.predict_proba(X)
        return shares[:, 1] - shares[:, 0] if shares.shape[1] == 2 else shares

    def predict(self, X: Any) -> NDArray[Any]:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def explain(self, sample: Any) -> pd.DataFrame:
        """Why one row gets its class: a line per chosen column, with those that speak most for it first.

        The row is compared with the nearest training row of the predicted class (`nearest`) and the nearest
        of any other (`rival`). A `contribution` is the column's part of how much farther the rival is.
        """
        check_is_fitted(self)
        return self._model.explain(inputs.columns_of(self, inputs.one_row(sample)))

    def neighbors(self, sample: Any) -> pd.DataFrame:
        """The training rows that vote on one row: row, class, distance, vote, then the chosen columns."""
        check_is_fitted(self)
        return self._model.voters(inputs.columns_of(self, inputs.one_row(sample)))

    def from_pool(self, index: int) -> Self:
        """A copy of this fitted model that uses row `index` of `pool_`."""
        check_is_fitted(self)
        other = copy.copy(self)
        other._adopt(self._model.using(index))
        return other

    def get_state(self) -> dict[str, Any]:
        """The fitted state, training rows included, as values that JSON can hold."""
        check_is_fitted(self)
        return {"named": hasattr(self, "feature_names_in_"), **self._model.get_state()}

    def set_state(self, state: dict[str, Any]) -> Self:
        model = Model.from_state(state)
        self.n_features_in_ = len(model.encoding.names)
        if state["named"]:
            self.feature_names_in_ = np.array(model.encoding.names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        self._adopt(model)
        return self

    @property
    def columns_(self) -> pd.DataFrame:
        return self._model.chosen_columns()

    @property
    def pool_(self) -> pd.DataFrame:
        return self._model.pool_table()

    @property
    def history_(self) -> pd.DataFrame:
        return pd.DataFrame(self._model.history)

    def _search(
        self, encoding: Encoding, points: Floats, labels: Ints, groups: Ints
    ) -> tuple[Candidates, Any, list[dict[str, float]]]:
        rng = np.random.default_rng(
            int(self.random_state)
            if isinstance(self.random_state, Integral)
            else check_random_state(self.random_state).randint(2**31 - 1)
        )
        sample = inputs.sample_rows(labels, self.max_rows, rng)
        threads = thread_count(self.n_jobs)
        rows = Neighbours(points[sample], encoding.n_coded, labels[sample], groups[sample], threads)
        margin = self.fitness == "margin"
        parsimony = float(margin if self.parsimony == "auto" else self.parsimony)
        with tqdm(
            desc="GAKNN",
            total=self.generations,
            unit=" generations",
            disable=None if self.verbose is None else not self.verbose,
            delay=0 if self.verbose else SECONDS_BEFORE_PROGRESS,
            leave=False,
        ) as bar:

            def show(line: dict[str, float]) -> None:
                bar.set_postfix_str(f"error {line['error']:.2%}, {line['n_features']} columns", refresh=False)
                bar.update()

            evolution = Evolution(
                Fitness(rows, encoding, margin, parsimony),
                strategy=self.strategy,
                population=self.population,
                generations=self.generations,
                crossover=self.crossover,
                mutation=None if self.mutation == "auto" else float(self.mutation),
                ranked_start=self.start == "ranked",
                ks=self._choices_of_k(labels),
                n_vectors=len(rows.bounds) - 1 if self.per_class else 1,
                max_features=self.max_features or len(encoding.columns),
                rng=rng,
                on_generation=show,
            )
            return *evolution.run(), evolution.history

    def _choices_of_k(self, labels: Ints) -> Ints:
        if self.n_neighbors == "auto":
            # Beyond this, a row of the second largest class could not win its own vote.
            most = max(1, 2 * np.sort(np.bincount(labels))[-2] - 3)
            return np.array([k for k in EVOLVED_KS if k <= most])
        if int(self.n_neighbors) >= len(labels):
            raise ValueError(f"n_neighbors={self.n_neighbors} needs more rows than the {len(labels)} given.")
        return np.array([self.n_neighbors], np.int64)

    def _adopt(self, model: Model) -> None:
        self._model = model
        self.classes_ = model.classes
        self.class_weights_ = model.class_weights
        self.weights_ = model.weights
        self.support_ = self.weights_ > 0
        self.n_neighbors_ = model.k

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
