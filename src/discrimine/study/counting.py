"""The counts of all frequent patterns, as features."""

from typing import Any

from scipy.sparse import csc_array, csr_array

from discrimine.languages import resolve
from discrimine.languages.base import Limits
from discrimine.languages.vectors import as_matrix
from discrimine.search.budget import Budget, absolute_support
from discrimine.search.listing import grow_whole, mine, size_limit
from discrimine.search.tree import Tree


def count_all(X: Any, patterns: Any, min_support: float, max_size: int | None) -> csc_array:
    """The counts that the search itself finds, which spares naming the patterns and counting them again."""
    (language,) = resolve(patterns, X, most=1)
    corpus = language.index(X)
    limits = Limits(absolute_support(min_support, corpus.n_units), size_limit(max_size))
    tree = Tree(language, corpus, limits, Budget())
    grow_whole(tree)
    return as_matrix(tree.nodes.vectors, corpus.n_samples)[:, 1:]  # Node 0 is the empty pattern.


class FrequentPatterns:
    """The patterns that `mine` finds in some samples, to be counted in those or in others."""

    def __init__(self, X: Any, patterns: Any, **limits: Any) -> None:
        (self._language,) = resolve(patterns, X, most=1)
        self._patterns = list(mine(X, self._language, **limits)["pattern"])

    def count(self, X: Any) -> csr_array:
        """Samples down, patterns across."""
        return as_matrix(self._language.index(X).count(self._patterns), len(X)).tocsr()
