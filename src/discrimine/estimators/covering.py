"""What the sequential-covering methods share: their parameters, their pool of samples, their classifier."""

from abc import ABC, abstractmethod
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils._param_validation import Interval
from tqdm import tqdm

from discrimine.errors import LimitError, NoMarginError
from discrimine.estimators.base import SEARCH_CONSTRAINTS, PatternClassifier, one_blas_thread
from discrimine.estimators.inputs import Training, check_training
from discrimine.estimators.planting import plant
from discrimine.estimators.problem import Score
from discrimine.languages import resolve
from discrimine.languages.base import Floats, Ints
from discrimine.languages.vectors import as_matrix
from discrimine.search.budget import DEFAULT_MEMORY
from discrimine.search.columns import Columns
from discrimine.search.listing import ADVICE
from discrimine.search.pricing import Scaling
from discrimine.search.tree import Tree


class Pool:
    """The samples that fewer than δ chosen patterns cover."""

    def __init__(self, n_samples: int, coverage: int) -> None:
        self.wanted = np.full(n_samples, coverage)

    @property
    def members(self) -> np.ndarray:
        return self.wanted > 0

    def cover(self, samples: Ints) -> bool:
        """Count a pattern that these samples hold, if any of them is in the pool."""
        useful = bool((self.wanted[samples] > 0).any())
        self.wanted[samples] -= useful
        return useful


def ratio(between: Floats, within: Floats) -> Floats:
    """A Fisher score from its two sums of squares: ∞ at zero variance, and 0 for 0/0."""
    return np.divide(between, within, out=np.where(between > 0, np.inf, 0.0), where=within > 0)


class CoveringClassifier(PatternClassifier, ABC):
    """Chooses patterns until each sample is covered `coverage` times, then fits a linear SVM on them.

    Parameters
    ----------
    patterns : str or Language
        The pattern language. "auto" tells it from the samples, and takes "iterative" for events.
    min_support : int, float or "auto"
        The least sum of counts, or that as a fraction of the samples (of the trees, for "subtree").
    max_size : int, None or "auto"
        The most events, nodes, items or vertices in a pattern. "auto" deepens under a fixed budget of work.
    coverage : int
        δ: a sample leaves the pool once so many chosen patterns occur in it.
    C : float
        The SVM's cost of a mistake. Its features are divided by their root mean square.
    class_weight : "balanced", dict or None
        For the SVM only.
    max_memory : number or None
        Bytes that the search may hold. A method that needs more raises `LimitError`.
    n_jobs : int or None
        Threads for the search; -1 means every core.
    verbose : bool
        Show progress on standard error.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **SEARCH_CONSTRAINTS,
        "coverage": [Interval(Integral, 1, None, closed="left")],
        "C": [Interval(Real, 0, None, closed="neither")],
    }

    def __init__(
        self,
        patterns: Any = "auto",
        *,
        min_support: float | str = 0.05,
        max_size: int | str | None = "auto",
        coverage: int = 10,
        C: float = 0.1,
        class_weight: Any = "balanced",
        max_memory: float | None = DEFAULT_MEMORY,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.patterns = patterns
        self.min_support = min_support
        self.max_size = max_size
        self.coverage = coverage
        self.C = C
        self.class_weight = class_weight
        self.max_memory = max_memory
        self.n_jobs = n_jobs
        self.verbose = verbose

    @abstractmethod
    def _select(self, tree: Tree, data: Training) -> Columns:
        """The patterns to use, in the order of their choice."""

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Choose the patterns and fit the SVM. Nothing is tuned, so `groups` has no effect."""
        self._validate_params()
        data = check_training(X, y, groups, sample_weight)
        weights, languages = self._class_weighted(data), resolve(self.patterns, data.X, most=1)
        scaling = Scaling("binary" if self._counts_presence else "linear")
        progress = tqdm(desc="listing patterns", total=2, disable=not self.verbose, leave=False)
        with one_blas_thread(), progress:
            forest, obstacles = plant(self, data, languages)
            if obstacles:
                raise LimitError(f"The search stopped: {obstacles[0]}. {ADVICE}")
            progress.update()
            progress.set_description("choosing patterns")
            columns = self._select(forest.trees[0], data)
            if not len(columns):
                raise NoMarginError(
                    "No frequent pattern tells the classes apart. Lower min_support or raise max_size."
                )
            self._adopt(data, languages, scaling, self._classify(columns, scaling, data, weights))
        return self

    def _classify(self, columns: Columns, scaling: Scaling, data: Training, weights: Floats) -> list[Score]:
        from sklearn.svm import LinearSVC  # predicting should not wait for it to load

        features = as_matrix(columns.vectors, len(weights)).astype(np.float64)
        features.data = scaling.of(features.data)
        spread = np.sqrt(features.power(2).mean(axis=0))
        features.data /= np.repeat(spread, np.diff(features.indptr))
        if self.class_weight == "balanced":
            totals = np.bincount(data.labels, weights)
            weights = weights * totals.mean() / totals[data.labels]
        svm = LinearSVC(C=self.C, dual=False, tol=1e-3).fit(
            features.tocsr(), data.labels, sample_weight=weights
        )
        return [
            Score(columns, coef / spread, float(b)) for coef, b in zip(svm.coef_, svm.intercept_, strict=True)
        ]
