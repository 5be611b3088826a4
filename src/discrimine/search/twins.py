"""Patterns with the same counts in every sample, and the simplest among them."""

from contextlib import suppress

import numpy as np

from discrimine.errors import LimitError
from discrimine.languages.base import Floats, Ints, Vectors
from discrimine.search.columns import Columns, Fetch, first_of_each
from discrimine.search.forest import Forest
from discrimine.search.pricing import Scaling, price
from discrimine.search.tree import Judge


def signatures(vectors: Vectors, n_samples: int, scaling: Scaling) -> Floats:
    """One number per vector, equal for equal features and, but for a rare accident, for those only."""
    return price(vectors, np.random.default_rng(0).uniform(-1, 1, n_samples), scaling).keys()


def forget_twins(forest: Forest) -> None:
    """In a whole forest, free the vector of each pattern that has the counts of a simpler one."""
    keys = [signatures(tree.nodes.vectors, len(forest.lengths), Scaling()) for tree in forest.trees]
    order = np.argsort(np.concatenate([tree.nodes.size for tree in forest.trees]), kind="stable")
    twin = np.ones(len(order), np.bool_)
    twin[first_of_each(np.concatenate(keys), order)] = False
    for tree, part in zip(forest.trees, np.split(twin, np.cumsum([len(k) for k in keys])), strict=False):
        tree.nodes.blank(part)


def simplest(forest: Forest, columns: Columns, weights: Floats, scaling: Scaling, gain: float) -> Columns:
    """Replace each column by the smallest pattern with the same features.

    Every held pattern is compared, and every other whose gain under `weights` can reach `gain`.
    """
    judge = _Twins(columns, weights, scaling, gain * (1 - 1e-9))
    for tree in forest.trees:
        bounds = judge.assess(tree.nodes.vectors, tree.nodes.size, tree.columns)
        if forest.obstacle is None:
            with suppress(LimitError):  # the model stands; at worst a pattern keeps a longer name
                tree.explore(judge, bounds)
    return judge.columns


class _Twins(Judge):
    """The judge that swaps columns for smaller twins."""

    def __init__(self, columns: Columns, weights: Floats, scaling: Scaling, threshold: float) -> None:
        self.columns, self.weights, self.scaling, self.threshold = columns, weights, scaling, threshold
        self.keys = signatures(columns.vectors, len(weights), scaling)

    def assess(self, vectors: Vectors, sizes: Ints, fetch: Fetch) -> Floats:
        keys = signatures(vectors, len(self.weights), self.scaling)
        twins = np.flatnonzero(np.isin(keys, self.keys))
        twins = twins[np.argsort(-sizes[twins], kind="stable")]
        smallest = dict(zip(keys[twins].tolist(), twins.tolist(), strict=True))
        rivals = np.array([smallest.get(key, -1) for key in self.keys.tolist()], np.int64)
        better = np.flatnonzero((rivals >= 0) & (sizes[rivals] < self.columns.sizes))
        if len(better):
            places = np.arange(len(self.columns))
            places[better] = len(places) + np.arange(len(better))
            self.columns = Columns.join([self.columns, fetch(rivals[better])]).at(places)
        bounds = price(vectors, self.weights, self.scaling).bound
        return np.where(sizes < self.columns.sizes.max(initial=0), bounds, 0.0)
