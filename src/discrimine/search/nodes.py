"""The part of a pattern tree that is held in memory, as flat arrays."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from discrimine.languages.base import Children, Ints, Longs, Vectors
from discrimine.languages.vectors import gather

Mask = NDArray[np.bool_]
COLUMNS = ("parent", "step", "depth", "size", "support", "load", "expanded")
"""The arrays with one row per node."""


class Nodes:
    """Node 0 is the root. A parent comes before its children, and they are adjacent, in the language's order.

    The arrays are resized in place, so that growing never holds two copies and shrinking returns memory.
    No view of one may therefore be kept across `append` or `keep`.
    """

    def __init__(self, step_width: int) -> None:
        self.parent = np.zeros(1, np.int32)
        self.step = np.zeros((1, step_width), np.int32)
        self.depth = np.zeros(1, np.int32)
        self.size = np.zeros(1, np.int32)
        self.support = np.zeros(1, np.int64)
        self.load = np.zeros(1, np.int64)
        self.expanded = np.zeros(1, np.bool_)
        self.vectors = Vectors(np.zeros(2, np.int64), np.zeros(0, np.int32), np.zeros(0, np.int32))

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def nbytes(self) -> int:
        return sum(getattr(self, name).nbytes for name in COLUMNS) + sum(a.nbytes for a in self.vectors)

    def bytes_for(self, children: Children) -> int:
        """What appending the children would add to `nbytes`."""
        per_node = sum(getattr(self, name)[:1].nbytes for name in COLUMNS) + self.vectors.starts.itemsize
        return (
            per_node * len(children.parent) + children.vectors.samples.nbytes + children.vectors.counts.nbytes
        )

    def append(self, parent: Longs, children: Children) -> Longs:
        """Add children under the given nodes, and return their ids."""
        first = len(self)
        rows: list[NDArray] = [parent, children.step, self.depth[parent] + 1, children.size, children.support]
        rows += [children.load, np.zeros(len(parent), np.bool_)]
        for name, values in zip(COLUMNS, rows, strict=True):
            _extend(getattr(self, name), values)
        _extend(self.vectors.starts, children.vectors.starts[1:] + self.vectors.starts[-1])
        _extend(self.vectors.samples, children.vectors.samples)
        _extend(self.vectors.counts, children.vectors.counts)
        return np.arange(first, len(self))

    def keep(self, wanted: Mask) -> None:
        """Free every other node. The wanted ones include their ancestors."""
        ids = np.flatnonzero(wanted)
        self.parent = (np.cumsum(wanted) - 1).astype(np.int32)[self.parent]
        for name in COLUMNS:
            setattr(self, name, getattr(self, name)[ids])
        self._pack(ids, np.diff(self.vectors.starts)[ids])

    def blank(self, unwanted: Mask) -> None:
        """Free some nodes' vectors, and keep the nodes for the sake of their descendants."""
        self._pack(np.flatnonzero(~unwanted), np.where(unwanted, 0, np.diff(self.vectors.starts)))

    def _pack(self, ids: Longs, lengths: Longs) -> None:
        starts, samples, counts = self.vectors
        gather(starts, samples, counts, ids, samples, counts)
        self.vectors = Vectors(np.concatenate([[0], lengths.cumsum()]), samples, counts)
        samples.resize(self.vectors.starts[-1], refcheck=False)
        counts.resize(self.vectors.starts[-1], refcheck=False)

    def with_ancestors(self, ids: Longs) -> Mask:
        """Mark the given nodes and all above them."""
        marked = np.zeros(len(self), np.bool_)
        while len(ids):
            marked[ids] = True
            above = self.parent[ids]
            ids = np.unique(above[~marked[above]]).astype(np.int64)
        return marked

    def codes(self, ids: Longs) -> Ints:
        """The codes of nodes of one depth."""
        codes = np.empty((len(ids), self.depth[ids[0]], self.step.shape[1]), np.int32)
        for place in reversed(range(codes.shape[1])):
            codes[:, place] = self.step[ids]
            ids = self.parent[ids].astype(np.int64)
        return codes

    def levels(self) -> Iterator[tuple[Longs, Ints]]:
        """The ids and the codes of all nodes, a depth at a time from 1 down."""
        place, codes = np.zeros(len(self), np.int64), np.empty((1, 0, self.step.shape[1]), np.int32)
        for ids in self.by_depth(np.arange(len(self)))[1:]:
            codes = np.concatenate([codes[place[self.parent[ids]]], self.step[ids, None]], axis=1)
            place[ids] = np.arange(len(ids))
            yield ids, codes

    def by_depth(self, ids: Longs) -> list[Longs]:
        """Split the places in `ids` by the depth of their nodes, shallowest first."""
        depths = self.depth[ids]
        order = np.argsort(depths, kind="stable")
        return np.split(order, np.flatnonzero(np.diff(depths[order])) + 1) if len(ids) else []


def _extend(array: NDArray, values: NDArray) -> None:
    used = len(array)
    array.resize((used + len(values), *array.shape[1:]), refcheck=False)
    array[used:] = values
