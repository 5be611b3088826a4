"""Training rows laid out for the kernels, and the questions asked of them."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from discrimine.genetic import kernels
from discrimine.genetic.kernels import LANES, Floats, Ints
from discrimine.search.budget import Budget

WORK_PER_CALL = 2 * 10**8
"""Pairs of values that one kernel call compares. Ctrl-C acts between calls."""
WORK_PER_THREAD = 10**6
"""Below this, starting a thread costs more than it saves."""
MOST_ROWS_FOR_MASKS = 4000


class Neighbours:
    """Encoded rows, sorted by class. `order` gives each one's place in the input."""

    def __init__(
        self, points: Floats, n_coded: int, labels: Ints, groups: Ints | None = None, threads: int = 1
    ) -> None:
        self.order = np.argsort(labels, kind="stable")
        self.points = np.ascontiguousarray(points[self.order])
        self.labels = labels[self.order]
        self.groups = self.order if groups is None else groups[self.order]
        self.grouped = groups is not None and bool(np.bincount(groups).max() > 1)
        self.bounds = np.searchsorted(self.labels, np.arange(labels.max() + 2))
        self.n_coded = n_coded
        self.threads = threads
        self.values = np.zeros((points.shape[1], -(-len(points) // LANES) * LANES), np.float32)
        self.values[:, : len(points)] = self.points.T

    def nearest(self, weights: Floats, depths: Ints) -> list[Floats]:
        """Per set of weights: 2 x depth x rows, the least distances to a row's own class and to others."""
        shallow = np.flatnonzero(depths == 1) if weights.shape[1] == 1 else np.arange(0)
        found = {}
        if len(shallow) and self.masks:
            found = dict(zip(shallow.tolist(), self._scan_masks(weights[shallow, 0]), strict=True))
        rest = [i for i in range(len(weights)) if i not in found]
        scans = self._budget(len(rest) * len(self.labels)).map(
            lambda i: self._scan_pairs(weights[i], depths[i]), rest
        )
        found.update(zip(rest, scans, strict=True))
        return [found[i] for i in range(len(weights))]

    def shares(
        self, weights: Floats, k: int, points: Floats, groups: Ints | None = None
    ) -> NDArray[np.float64]:
        """Each class's share of the vote on each point. Rows of the point's group have no vote."""
        shares = np.zeros((len(points), len(self.bounds) - 1))
        left_out = np.full(len(points), -1) if groups is None else groups
        self._budget(len(points)).map(
            lambda part: self._vote(weights, k, points[part], left_out[part], shares[part]),
            self._parts(len(points)),
        )
        return shares

    def voters(self, weights: Floats, k: int, point: Floats) -> tuple[Ints, Floats, NDArray[np.float64]]:
        """The rows that vote on one point, nearest first, their squared distances and shares of the vote."""
        shares = np.zeros((1, len(self.bounds) - 1))
        distances, k = self._vote(weights, k, point[None], np.array([-1]), shares)
        rows = np.lexsort((self.order, distances))
        radius = distances[rows[k - 1]]
        rows = rows[distances[rows] <= radius]
        inside = distances[rows] < radius
        return rows, distances[rows], np.where(inside, 1, (k - inside.sum()) / (~inside).sum()) / k

    @cached_property
    def masks(self) -> tuple[NDArray[np.uint8], Ints] | None:
        """The minimal mismatch masks, where all slots are coded and few pairs of rows remain."""
        n, n_slots = self.points.shape
        if self.n_coded < n_slots or n_slots > 64 or n > MOST_ROWS_FOR_MASKS:
            return None
        masks, offsets = np.empty(n * min(n // 3 + 8, 200), np.uint64), np.zeros(2 * n + 1, np.int64)
        if not kernels.minimal_masks(self.values, self.labels, self.bounds, self.groups, masks, offsets):
            return None
        chunks = masks[: offsets[-1]].astype("<u8").view(np.uint8).reshape(-1, 8)
        return np.ascontiguousarray(chunks[:, : max(4, -(-n_slots // 8))]), offsets

    def _scan_masks(self, weights: Floats) -> Iterator[Floats]:
        assert self.masks
        chunks, offsets = self.masks
        for start in range(0, len(weights), LANES):
            batch = weights[start : start + LANES]
            lanes = np.zeros((8 * chunks.shape[1], LANES), np.float32)
            lanes[: batch.shape[1], : len(batch)] = batch.T
            nearest = np.full((len(offsets) - 1, LANES), np.inf, np.float32)
            kernels.scan_masks(chunks, offsets, lanes, nearest)
            yield from nearest.reshape(-1, 1, 2, LANES).T[: len(batch)]

    def _scan_pairs(self, weights: Floats, depth: int) -> Floats:
        nearest = np.full((2, depth, len(self.labels)), np.inf, np.float32)
        rows = self.values, self.points, self.n_coded, self.labels, self.bounds, self.groups
        for part in self._parts(len(self.labels)):
            kernels.scan_pairs(*rows, self.grouped, weights, part.start, part.stop, nearest)
        return nearest

    def _vote(
        self, weights: Floats, k: int, points: Floats, groups: Ints, shares: NDArray[np.float64]
    ) -> tuple[Floats, int]:
        distances = np.empty(self.values.shape[1], np.float32)
        rows = self.values, self.n_coded, self.bounds, self.groups
        k = kernels.vote(*rows, weights, k, points, groups, shares, distances)
        return distances[: len(self.labels)], k

    def _parts(self, n_points: int) -> list[slice]:
        # Choosing the nearest costs about as much as comparing 16 more slots.
        step = max(1, WORK_PER_CALL // (self.values.size + 16 * len(self.labels)))
        return [slice(start, min(start + step, n_points)) for start in range(0, n_points, step)]

    def _budget(self, n_points: int) -> Budget:
        return Budget(threads=self.threads if n_points * self.values.size > WORK_PER_THREAD else 1)
