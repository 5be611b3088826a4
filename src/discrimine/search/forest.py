"""Branch and bound (Kim et al., algorithm 2) over the trees of one or more languages."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from discrimine.errors import LimitError
from discrimine.languages.base import Floats, Ints, Vectors
from discrimine.search.budget import Budget
from discrimine.search.columns import Columns, Fetch, first_of_each
from discrimine.search.nodes import Mask
from discrimine.search.pricing import Prices, Scaling, price
from discrimine.search.shrinking import Sieve
from discrimine.search.tree import Judge, Tree


@dataclass(frozen=True)
class Query:
    """What a search looks for: the patterns of highest gain under some weights."""

    weights: Floats
    """Per sample, with its sign and its factor."""
    scaling: Scaling
    most: int
    """How many patterns to bring back. The best is exact; the others are the best of those met on the way."""
    floor: float = 0.0
    """Only patterns whose gain is above this are brought back."""
    threshold: float = 0.0
    """The tree grows only where a pattern could gain more than this."""
    known: Columns = field(default_factory=Columns.none)
    """Not to be brought back, and nor are patterns that the weights cannot tell from these."""
    size_discount: float = 0.0
    """Patterns are ranked by their gain over this power of their size."""
    sieve: Sieve | None = None
    gamma: float = 0.0
    """With a sieve, a lower bound on the LP's optimum: what cannot reach it is forgotten."""


class Found(NamedTuple):
    columns: Columns
    """By falling gain, and then rising size."""
    gains: Floats
    best: float
    """The highest gain of any pattern, known ones included."""


class _Ranking(Judge):
    """The judge that keeps the best patterns it is shown."""

    def __init__(self, query: Query) -> None:
        self.query, self.threshold, self.best = query, query.threshold, 0.0
        self.floor = query.floor
        self.known = price(query.known.vectors, query.weights, query.scaling).keys()
        self.columns, self.gains, self.keys = Columns.none(), np.zeros(0), np.zeros(0)

    def offer(self, prices: Prices, sizes: Ints, fetch: Fetch) -> Floats:
        gains = prices.gain
        self.best = max(self.best, float(gains.max()))
        self.threshold = max(self.threshold, self.best)
        if self.query.size_discount:
            gains /= np.maximum(sizes, 1) ** self.query.size_discount
        ids = np.flatnonzero(gains > self.floor)
        if len(ids) > (enough := 8 * (self.query.most + len(self.known))):
            ids = ids[gains[ids] >= np.partition(gains[ids], -enough)[-enough]]
        ids = ids[~np.isin(prices.keys(ids), self.known)]
        if len(ids):
            self._admit(gains[ids], prices.keys(ids), sizes[ids], lambda places: fetch(ids[places]))
        return prices.bound

    def _admit(self, gains: Floats, keys: Floats, sizes: Ints, fetch: Fetch) -> None:
        old = len(self.gains)
        gains, keys = np.append(self.gains, gains), np.append(self.keys, keys)
        order = np.lexsort((np.append(self.columns.sizes, sizes), -gains))
        order = first_of_each(keys, order)[: self.query.most]
        places = np.concatenate([order[order < old], order[order >= old]])
        self.columns = Columns.join([self.columns.at(order[order < old]), fetch(order[order >= old] - old)])
        self.gains, self.keys = gains[places], keys[places]
        if len(order) == self.query.most:
            self.floor = np.nextafter(self.gains.min(), 0)

    def assess(self, vectors: Vectors, sizes: Ints, fetch: Fetch) -> Floats:
        return self.offer(price(vectors, self.query.weights, self.query.scaling), sizes, fetch)

    def worth_holding(self, vectors: Vectors, bounds: Floats) -> Mask:
        if self.query.sieve is None:
            return super().worth_holding(vectors, bounds)
        return ~self.query.sieve.hopeless(vectors, bounds, self.query.gamma)

    def found(self) -> Found:
        order = np.lexsort((self.columns.sizes, -self.gains))
        return Found(self.columns.at(order), self.gains[order], self.best)


class Forest:
    """The patterns of several languages in the same samples. Once whole, it can serve several threads."""

    def __init__(self, trees: list[Tree]) -> None:
        self.trees = trees
        self.lengths = trees[0].corpus.lengths
        self.obstacle: LimitError | None = None
        """What cut a search short, if anything did."""

    @property
    def whole(self) -> bool:
        """Whether every pattern within the limits is held."""
        return not any(len(tree.frontier()) for tree in self.trees)

    @property
    def n_nodes(self) -> int:
        return sum(len(tree.nodes) - 1 for tree in self.trees)

    @property
    def nbytes(self) -> int:
        return sum(tree.nodes.nbytes for tree in self.trees)

    def until(self, deadline: float) -> Budget:
        """Set the time at which searches give up, and return the budget that they then have."""
        for tree in self.trees:
            tree.budget = replace(tree.budget, deadline=deadline)
        return self.trees[0].budget

    def search(self, query: Query) -> Found:
        """Price what is held, then grow the trees wherever the bound leaves room for something better."""
        ranking = _Ranking(query)
        floor = min(query.floor, query.threshold)
        bounds = []
        for tree in self.trees:
            prices = price(
                tree.nodes.vectors, query.weights, query.scaling, tree.nodes.parent, floor, tree.budget
            )
            bounds.append(ranking.offer(prices, tree.nodes.size, tree.columns))
        for tree, bound in zip(self.trees, bounds, strict=True):
            if query.sieve is not None:
                bound = _shrink(tree, bound, query.sieve, query.gamma)
            try:
                tree.explore(ranking, bound)
            except LimitError as error:
                self.obstacle = error
        return ranking.found()


def _shrink(tree: Tree, bounds: Floats, sieve: Sieve, gamma: float) -> Floats:
    """Free the hopeless nodes, and return the bounds of the others."""
    nodes = tree.nodes
    wanted = nodes.with_ancestors(np.flatnonzero(~sieve.hopeless(nodes.vectors, bounds, gamma)))
    if not wanted.all():
        tree.keep(wanted)
    return bounds[wanted]
