"""Cross-validation folds that keep groups and identical samples together."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def number(keys: Iterable[Hashable]) -> NDArray[np.int64]:
    """Number the distinct keys in order of first appearance."""
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in keys], dtype=np.int64)


def join_groups(*groupings: Iterable[Hashable] | None) -> NDArray[np.int64]:
    """The finest grouping that splits no group of any of the given ones. None is passed over."""
    numbered = [number(keys) for keys in groupings if keys is not None]
    n = len(numbered[0])
    firsts = np.concatenate([np.unique(codes, return_index=True)[1][codes] for codes in numbered])
    links = coo_array((np.ones(len(firsts)), (np.tile(np.arange(n), len(numbered)), firsts)), shape=(n, n))
    return connected_components(links, directed=False)[1].astype(np.int64)


def grouped_folds(
    labels: Iterable[Hashable], groups: Iterable[Hashable], n_folds: int, seed: int
) -> NDArray[np.int64]:
    """Give each sample a fold, with whole groups and each class spread as evenly as they allow.

    Groups go, largest first and otherwise in random order, to the fold that holds least of their classes.
    scikit-learn's StratifiedGroupKFold has the same aim, but takes seconds for a few thousand groups.
    """
    classes, group = number(labels), number(groups)
    shares = np.zeros((group.max() + 1, classes.max() + 1))
    np.add.at(shares, (group, classes), 1 / np.bincount(classes)[classes])
    order = np.random.default_rng(seed).permutation(len(shares))
    order = order[np.argsort(-shares.sum(axis=1)[order], kind="stable")]
    held = np.zeros((n_folds, shares.shape[1]))
    fold = np.empty(len(shares), dtype=np.int64)
    # The small constant sends a group whose classes are spread evenly so far to the emptiest fold.
    pull = shares + 1e-6 * shares.sum(axis=1, keepdims=True)
    for index in order:
        fold[index] = (held @ pull[index]).argmin()
        held[fold[index]] += shares[index]
    return fold[group]
