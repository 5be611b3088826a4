"""The way from a batch of nodes down to the children that a pass must visit."""

from typing import NamedTuple

import numpy as np

from discrimine.languages.base import Batch, Floats, Ints, Longs
from discrimine.search.nodes import Mask, Nodes


class Links(NamedTuple):
    """Children of a batch that a pass has yet to visit."""

    parent: Ints
    step: Ints
    load: Longs
    ids: Longs
    bound: Floats

    def at(self, places: Mask | Longs | slice) -> "Links":
        return Links._make(array[places] for array in self)


def merge(one: Links, other: Links) -> Links:
    if not len(one.ids) or not len(other.ids):
        return one if len(one.ids) else other
    both = Links._make(np.concatenate([one[field], other[field]]) for field in range(len(one)))
    return both.at(np.argsort(both.parent, kind="stable"))


class Pending(NamedTuple):
    """An entry of a pass's stack."""

    batch: Batch
    links: Links
    scan_cost: int
    """The load of a typical parent."""


class Route:
    """The held nodes through which a pass reaches those where it starts."""

    def __init__(self, nodes: Nodes, start: Longs, bounds: Floats) -> None:
        self.nodes, self.bounds = nodes, bounds
        ids = np.flatnonzero(nodes.with_ancestors(start))[1:]
        self.ids = ids[np.argsort(nodes.parent[ids], kind="stable")]
        self.parents = nodes.parent[self.ids].astype(np.int64)

    def below(self, batch_ids: Longs) -> Links:
        """Links from the nodes of a batch to their children on the route."""
        first = np.searchsorted(self.parents, batch_ids)
        number = np.searchsorted(self.parents, batch_ids, side="right") - first
        parent = np.repeat(np.arange(len(batch_ids), dtype=np.int32), number)
        ids = self.ids[np.arange(len(parent)) + (first - np.cumsum(number) + number)[parent]]
        return Links(parent, self.nodes.step[ids], self.nodes.load[ids], ids, self.bounds[ids])
