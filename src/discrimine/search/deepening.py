"""Choosing a size limit: go one level deeper for as long as a fixed amount of work allows."""

import numpy as np

from discrimine.errors import LimitError
from discrimine.languages.base import Floats
from discrimine.search.budget import OutOfWorkError
from discrimine.search.tree import Tree

LARGEST_SIZE = 8
"""Longer patterns are hard to read, and rarely say more."""
WORK = 40_000_000
WORK_PER_SYMBOL = 24
"""Large inputs get work in proportion to their length instead, so that time grows linearly."""
MOST_BYTES = 700 * 2**20
"""Held by one tree, however large the input."""


def deepen(tree: Tree) -> LimitError | None:
    """Grow a new tree whole, up to the largest size that the work allows, and make that its size limit.

    Labels play no part, so folds can share the tree. Returns the limit on time or memory that ended the
    growth before the work did, if one did.
    """
    allowed = np.array([max(WORK, WORK_PER_SYMBOL * tree.corpus.lengths.sum()), MOST_BYTES])
    tree.limits = tree.limits._replace(max_size=LARGEST_SIZE)
    totals, obstacle = [_spent(tree)], None
    try:
        for _ in tree.grow_by_level(lambda: _check(tree, allowed if len(totals) > 1 else np.inf)):
            totals.append(_spent(tree))
            if len(totals) > LARGEST_SIZE or (_hoped_for(totals) > allowed).any():
                break
    except LimitError as error:
        obstacle = None if isinstance(error, OutOfWorkError) else error
        depth = max(len(totals) - 1, 1)
        tree.keep(tree.nodes.depth <= depth)
        tree.nodes.expanded[tree.nodes.depth == depth] = False
    tree.limits = tree.limits._replace(max_size=max(len(totals) - 1, 1))
    return obstacle or _close_rings(tree, _spent(tree) * [1, 0] + allowed)


def _spent(tree: Tree) -> Floats:
    return np.array([tree.work, tree.nodes.nbytes], np.float64)


def _check(tree: Tree, allowed: Floats | float) -> None:
    if (_spent(tree) > allowed).any():
        raise OutOfWorkError


def _hoped_for(totals: list[Floats]) -> Floats:
    """A low guess at the totals after one more level: its growth over the last may halve, but no more."""
    if len(totals) < 3:
        return totals[-1]
    before, last = np.diff(totals[-3:], axis=0) + 1
    return totals[-1] + last * np.maximum(1, last / before / 2)


def _close_rings(tree: Tree, allowed: Floats) -> LimitError | None:
    """Add the patterns that take more steps than their size. Where those are too many, lower the size."""
    while len(tree.frontier()):
        began = tree.work
        try:
            tree.grow(lambda: _check(tree, allowed if tree.limits.max_size > 1 else np.inf))
        except OutOfWorkError:
            tree.limits = tree.limits._replace(max_size=tree.limits.max_size - 1)
            tree.keep(tree.nodes.size <= tree.limits.max_size)
            tree.work = began
        except LimitError as error:
            return error
    return None
