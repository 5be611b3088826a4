"""Listing frequent and closed patterns."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from discrimine.errors import LimitError
from discrimine.jit import thread_count
from discrimine.languages import resolve
from discrimine.languages.base import NO_SIZE_LIMIT, Ints, Limits, Longs
from discrimine.search.budget import DEFAULT_MEMORY, Budget, OutOfRoomError, absolute_support
from discrimine.search.nodes import Mask
from discrimine.search.tree import Tree

ADVICE = "Raise min_support or max_memory, or lower max_size."


def mine(
    X: Any,
    patterns: Any = "auto",
    min_support: float = 0.05,
    max_size: int | None = None,
    closed: bool = False,
    binary: bool = False,
    *,
    n_jobs: int | None = None,
    max_memory: float = DEFAULT_MEMORY,
) -> pd.DataFrame:
    """List the frequent patterns of some samples.

    Parameters
    ----------
    X : sequence of samples
        Lists of events, lists of trees, sets of items or graphs.
    patterns : str or Language
        The pattern language. "auto" tells it from the samples, and takes "iterative" for events.
    min_support : int or float
        The least sum of counts, or that as a fraction of the samples (of the trees, for "subtree").
    max_size : int or None
        The most events, nodes, items or vertices in a pattern.
    closed : bool
        Leave out a pattern if a larger one, up to `max_size`, contains it and has the same support.
    binary : bool
        Count a sample at most once.
    n_jobs : int or None
        Threads; -1 means every core.
    max_memory : number
        Bytes that the search, and then the list, may take. Past it `LimitError` is raised.

    Returns
    -------
    DataFrame with the columns pattern, size and support, by rising size and then falling support.
    """
    if not isinstance(max_memory, Real) or not max_memory >= 1:
        raise ValueError(f"max_memory must be a positive number of bytes, got {max_memory!r}.")
    budget = Budget(int(min(max_memory, 2**62)), threads=thread_count(n_jobs))
    size = size_limit(max_size)
    X = X if hasattr(X, "__len__") or hasattr(X, "shape") else list(X)
    (language,) = resolve(patterns, X, most=1)
    corpus = language.index(X)
    limits = Limits(absolute_support(min_support, corpus.n_units), size, bool(binary), vectors=False)
    tree = Tree(language, corpus, limits, budget)
    grow_whole(tree)
    nodes = tree.nodes
    if (needed := 8 * int(nodes.depth.sum(dtype=np.int64)) + 80 * len(nodes)) > budget.memory:
        raise LimitError(f"The {len(nodes) - 1:,} frequent patterns would take {needed:,} bytes. {ADVICE}")
    wanted = is_closed(tree) if closed else np.arange(len(nodes)) > 0
    found = np.empty(len(nodes), object)
    with _collector_paused():
        for ids, codes in nodes.levels():
            if len(kept := ids[wanted[ids]]):
                found[kept] = np.fromiter(corpus.decode(codes[wanted[ids]]), object, len(kept))
    ids = np.flatnonzero(wanted)
    ids = ids[np.lexsort((-nodes.support[ids], nodes.size[ids]))]
    table = {"pattern": pd.Series(found[ids], dtype=object), "size": nodes.size[ids].astype(np.int64)}
    return pd.DataFrame({**table, "support": nodes.support[ids]})


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Making many tuples sets off the cycle collector again and again, and patterns hold no cycles."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


def size_limit(max_size: Any) -> int:
    if max_size is None:
        return NO_SIZE_LIMIT
    if isinstance(max_size, Integral) and not isinstance(max_size, bool) and int(max_size) >= 1:
        return min(int(max_size), NO_SIZE_LIMIT)
    raise ValueError(f"max_size must be None or a whole number from 1 up, got {max_size!r}.")


def grow_whole(tree: Tree) -> None:
    """Hold every frequent pattern, or say what to change."""
    try:
        tree.grow()
    except OutOfRoomError as error:
        raise LimitError(f"The search stopped: {error} ({tree.budget.memory:,} bytes). {ADVICE}") from None


def is_closed(tree: Tree) -> Mask:
    """Which nodes of a whole tree are closed patterns.

    Counts fall along any chain of patterns that contain each other, so a pattern with an equally frequent
    container has one that is a single step longer.
    """
    nodes = tree.nodes
    closed = np.arange(len(nodes)) > 0
    for (shorter, short_codes), (longer, long_codes) in pairwise(nodes.levels()):
        container, parts = tree.corpus.reduce(long_codes)
        absorbed = _keys(parts, nodes.support[longer][container])
        closed[shorter] = ~np.isin(_keys(short_codes, nodes.support[shorter]), absorbed)
    return closed


def _keys(codes: Ints, support: Longs) -> Any:
    """Each code with its support, as one value that can be sorted and compared."""
    words = [
        codes.reshape(len(codes), codes.shape[1] * codes.shape[2]),
        support.view(np.int32).reshape(-1, 2),
    ]
    rows = np.concatenate(words, axis=1, dtype=np.int32)
    return rows.view(np.dtype((np.void, 4 * rows.shape[1]))).ravel()
