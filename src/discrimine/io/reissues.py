"""Finding texts that are versions of one another, such as a news story and its updates."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from sklearn.feature_extraction.text import HashingVectorizer

PHRASE_LENGTH = 5
MOST_PAIRS = 2**24
"""Pairs of texts compared at a time."""


def group_reissues(texts: Sequence[str], share: float, groups: Sequence[Hashable] | None = None) -> list[int]:
    """For each text, the index of the first text of its group.

    Two texts are joined if `share` of the shorter one's distinct five-word phrases occur in the other, or
    if they are in the same one of the given `groups`. Joining is transitive.
    """
    joined = DisjointSet(range(len(texts)))
    leaders: dict[Hashable, int] = {}
    for index, group in enumerate(() if groups is None else groups):
        joined.merge(leaders.setdefault(group, index), index)
    phrases = HashingVectorizer(
        token_pattern=r"\w+",
        strip_accents="unicode",
        ngram_range=(PHRASE_LENGTH, PHRASE_LENGTH),
        n_features=2**31 - 2,
        binary=True,
        norm=None,
    ).transform(texts)
    used, columns = np.unique(phrases.indices, return_inverse=True)
    phrases = type(phrases)((phrases.data, columns, phrases.indptr), shape=(len(texts), len(used)))
    sizes, holders = np.diff(phrases.indptr), phrases.T.tocsr()
    step = max(1, MOST_PAIRS // len(texts))
    for start in range(0, len(texts), step):
        shared = (phrases[start : start + step] @ holders).tocoo()
        ones, others = shared.row + start, shared.col
        close = (ones < others) & (shared.data / np.minimum(sizes[ones], sizes[others]) >= share)
        for one, other in zip(ones[close].tolist(), others[close].tolist(), strict=True):
            joined.merge(one, other)
    firsts: dict[int, int] = {}
    return [firsts.setdefault(joined[index], index) for index in range(len(texts))]
