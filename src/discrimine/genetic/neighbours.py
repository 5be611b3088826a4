"""Training rows laid out for the kernels, and the questions asked of them."""

from functools import cached_property
from threading import Event

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from discrimine.genetic import kernels
from discrimine.genetic.kernels import FAR, LANES, ZERO, Floats, Ints
from discrimine.genetic.masks import minimal_masks, scan_masks
from discrimine.search.budget import Budget

WORK_PER_CALL = 2 * 10**8
"""Pairs of values that one kernel call compares. Ctrl-C acts between calls."""
WORK_PER_THREAD = 10**6
"""Below this, starting a thread costs more than it saves."""
MOST_ROWS_FOR_MASKS = 4000


def _aligned(height: int, width: int, value: np.float32) -> Floats:
    """An array that starts on a cache line, so that no vector load straddles two."""
    room = np.full(height * width + 16, value)
    return room[-room.ctypes.data % 64 // 4 :][: height * width].reshape(height, width)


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
        self.values = _aligned(points.shape[1], -(-len(points) // LANES) * LANES, ZERO)
        self.values[:, : len(points)] = self.points.T

    def nearest(self, weights: Floats, ks: Ints) -> tuple[Floats, Floats]:
        """Distances to a row's (k // 2 + 1)-th and to its ((k + 1) // 2)-th nearest row.

        Each is sets of weights x 2 x rows: within the row's own class, and outside it.
        """
        by_masks = (ks == 1) & (weights.shape[1] == 1)
        n_masked = np.count_nonzero(by_masks)
        if n_masked == len(ks) and self.masks:
            return (least := self._scan_masks(weights[:, 0])), least
        depths, width = ks // 2 + 1, self.values.shape[1]
        lists = _aligned(len(ks) * int(depths.max()) * 2, width, FAR).reshape(len(ks), -1, 2, width)
        found, bits = lists[..., : len(self.labels)], lists.view(np.uint32)
        rest = list(range(len(ks)))
        if n_masked and self.masks:
            found[by_masks, 0] = self._scan_masks(weights[by_masks, 0])
            rest = np.flatnonzero(~by_masks).tolist()
        budget, over = self._budget(len(rest) * len(self.labels)), Event()
        parts = self._parts(len(self.labels))
        rows = self.values, self.points, self.n_coded, self.labels, self.bounds, self.groups, self.grouped

        def scan(i: int) -> None:
            for part in parts:
                if not over.is_set():
                    kernels.scan_pairs(*rows, weights[i], part.start, part.stop, bits[i, : depths[i]])

        try:
            budget.map(scan, rest)
        finally:
            over.set()  # after Ctrl-C, threads must not finish their scans
        each = np.arange(len(ks))
        return found[each, ks // 2], found[each, (ks - 1) // 2]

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
    def masks(self) -> tuple[Floats, NDArray[np.uint32], Ints] | None:
        """If all slots are coded and few pairs remain: the distinct masks' bits, and each row's lists."""
        n, n_slots = self.points.shape
        if self.n_coded < n_slots or n_slots > 64 or n > MOST_ROWS_FOR_MASKS:
            return None
        masks, offsets = np.empty(n * min(n // 3 + 8, 200), np.uint64), np.zeros(2 * n + 1, np.int64)
        if not minimal_masks(self.values, self.labels, self.bounds, self.groups, masks, offsets):
            return None
        members, distinct = pd.factorize(masks[: offsets[-1]])
        octets = distinct.astype("<u8").view(np.uint8).reshape(-1, 8)
        bits = np.unpackbits(octets, axis=1, count=n_slots, bitorder="little")
        return bits.astype(np.float32), members.astype(np.uint32), offsets

    def _scan_masks(self, weights: Floats) -> Floats:
        assert self.masks
        bits, members, offsets = self.masks
        found = np.empty((len(weights), 2, len(self.labels)), np.float32)
        for start in range(0, len(weights), LANES):
            batch = weights[start : start + LANES]
            width = len(batch) + -len(batch) % 4  # whole vectors of the narrowest kind
            lanes = np.zeros((batch.shape[1], width), np.float32)
            lanes[:, : len(batch)] = batch.T
            nearest = np.full((len(offsets) - 1, width), FAR)
            # Weights of coded slots are small multiples of a half, so their sums are exact in any order.
            scan_masks((bits @ lanes).view(np.uint32), members, offsets, nearest.view(np.uint32))
            found[start : start + LANES] = nearest.reshape(-1, 2, width).T[: len(batch)]
        return found

    def _vote(
        self, weights: Floats, k: int, points: Floats, groups: Ints, shares: NDArray[np.float64]
    ) -> tuple[Floats, int]:
        distances = np.empty((1, self.values.shape[1]), np.float32)
        rows = self.values, self.n_coded, self.bounds, self.groups
        k = kernels.vote(*rows, weights, k, points, groups, shares, distances)
        return distances[0, : len(self.labels)], k

    def _parts(self, n_points: int) -> list[slice]:
        # Choosing the nearest costs about as much as comparing 16 more slots.
        step = max(1, WORK_PER_CALL // (self.values.size + 16 * len(self.labels)))
        return [slice(start, min(start + step, n_points)) for start in range(0, n_points, step)]

    def _budget(self, n_points: int) -> Budget:
        return Budget(threads=self.threads if n_points * self.values.size > WORK_PER_THREAD else 1)
