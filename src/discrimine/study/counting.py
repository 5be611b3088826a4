"""The counts of all frequent patterns, as features."""

from typing import Any

from scipy.sparse import csr_array

from discrimine.languages import resolve
from discrimine.languages.vectors import as_matrix
from discrimine.search.listing import mine


class FrequentPatterns:
    """The patterns that `mine` finds in some samples, to be counted in those or in others."""

    def __init__(self, X: Any, patterns: Any, **limits: Any) -> None:
        (self._language,) = resolve(patterns, X, most=1)
        self._patterns = list(mine(X, self._language, **limits)["pattern"])

    def count(self, X: Any) -> csr_array:
        """Samples down, patterns across."""
        return as_matrix(self._language.index(X).count(self._patterns), len(X)).tocsr()
