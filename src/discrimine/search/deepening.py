"""Choosing a size limit: go one level deeper for as long as a fixed amount of work allows."""

import numpy as np

from discrimine.errors import LimitError
from discrimine.search.budget import OutOfWorkError
from discrimine.search.tree import Tree

LARGEST_SIZE = 8
"""Longer patterns are hard to read, and rarely say more."""
WORK = 40_000_000
WORK_PER_SYMBOL = 20
"""Large inputs get work in proportion to their length instead, so that time grows linearly."""


def deepen(tree: Tree) -> LimitError | None:
    """Grow a new tree whole, up to the largest size that the work allows, and make that its size limit.

    Labels play no part, so folds can share the tree. Returns the limit on time or memory that ended the
    growth before the work did, if one did.
    """
    allowed = max(WORK, WORK_PER_SYMBOL * int(tree.corpus.lengths.sum()))
    tree.limits = tree.limits._replace(max_size=LARGEST_SIZE)
    size, costs, obstacle = 0, [], None
    while size < LARGEST_SIZE and len(tree.frontier()):
        # Levels grow ever more slowly, so half the last ratio is a hopeful guess at the next.
        if size >= 2 and tree.work + costs[-1] * max(1, costs[-1] / costs[-2] / 2) > allowed:
            break
        spent = tree.work
        try:
            tree.grow(one_level=True, most_work=allowed if size else np.inf)
        except LimitError as error:
            obstacle = None if isinstance(error, OutOfWorkError) else error
            _cut_back(tree, max(size, 1))
            break
        size += 1
        costs.append(max(1, tree.work - spent))
    tree.limits = tree.limits._replace(max_size=max(1, size))
    return obstacle or _close_rings(tree, allowed)


def _cut_back(tree: Tree, depth: int) -> None:
    tree.keep(tree.nodes.depth <= depth)
    tree.nodes.expanded[tree.nodes.depth == depth] = False


def _close_rings(tree: Tree, allowed: int) -> LimitError | None:
    """Add the patterns that take more steps than their size. Where those are too many, lower the size."""
    while len(tree.frontier()):
        try:
            tree.grow(most_work=tree.work + allowed if tree.limits.max_size > 1 else np.inf)
        except OutOfWorkError:
            tree.limits = tree.limits._replace(max_size=tree.limits.max_size - 1)
            tree.keep(tree.nodes.size <= tree.limits.max_size)
        except LimitError as error:
            return error
    return None
