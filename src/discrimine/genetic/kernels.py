"""Compiled distances, nearest rows and votes.

`values` is slots x rows: first `n_coded` slots of category codes, then measurements. Rows are sorted by
class, and class c is `bounds[c]:bounds[c + 1]`. Distances are squared, in float32, and summed in slot order
on every path, so that all paths see the same ties. Inner loops count in unsigned integers: only then does
numba know that no index is negative, and emit vector instructions.
"""

import numpy as np
from numpy.typing import NDArray

from discrimine.jit import kernel

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
FAR = np.float32(np.inf)
Bits = NDArray[np.uint32]
Index = np.uint64
FAR_BITS = FAR.view(np.uint32)
ZERO = np.float32(0)
LANES = 32
"""Rows are padded to a multiple of this, which spares each vector loop its slow scalar remainder."""


@kernel
def _in_use(vector: Floats, n_coded: int) -> tuple[Ints, Floats]:
    """The slots that have a weight, and those weights. Each kind is filled up to fours at weight 0."""
    slots, weights = np.empty(len(vector) + 6, np.int64), np.empty(len(vector) + 6, np.float32)
    count = 0
    for slot in range(len(vector)):
        if vector[slot] != 0:
            slots[count], weights[count] = slot, vector[slot]
            count += 1
        while count % 4 and (slot == n_coded - 1 or slot == len(vector) - 1):
            slots[count], weights[count] = slot, 0
            count += 1
    return slots[:count], weights[:count]


@kernel
def _distances(
    values: Floats,
    n_coded: int,
    slots: Ints,
    weights: Floats,
    points: Floats,
    row: int,
    start: int,
    stop: int,
    out: Floats,
) -> None:
    """From `points[row:][: len(out)]` to the rows `start:stop`.

    Four slots a pass save loads and stores, and stay in the fastest cache while all points visit them.
    """
    lines = Index(min(len(out), len(points) - row))
    # A first pass over measurements overwrites what is there, so only the other cases need zeros.
    for line in range(lines if len(slots) == 0 or slots[0] < n_coded else Index(0)):
        for i in range(Index(start), Index(stop)):
            out[line, i] = 0
    for first in range(0, len(slots), 4):
        a, b = Index(slots[first]), Index(slots[first + 1])
        c, d = Index(slots[first + 2]), Index(slots[first + 3])
        wa, wb, wc, wd = weights[first], weights[first + 1], weights[first + 2], weights[first + 3]
        for line in range(lines):
            p = Index(row) + line
            pa, pb, pc, pd = points[p, a], points[p, b], points[p, c], points[p, d]
            if a < Index(n_coded):
                for i in range(Index(start), Index(stop)):
                    total = out[line, i] + (wa if values[a, i] != pa else ZERO)
                    total += wb if values[b, i] != pb else ZERO
                    total += wc if values[c, i] != pc else ZERO
                    out[line, i] = total + (wd if values[d, i] != pd else ZERO)
            else:
                for i in range(Index(start), Index(stop)):
                    before = out[line, i] if first else ZERO
                    da, db = values[a, i] - pa, values[b, i] - pb
                    dc, dd = values[c, i] - pc, values[d, i] - pd
                    total = before + wa * (da * da) + wb * (db * db)
                    out[line, i] = total + wc * (dc * dc) + wd * (dd * dd)


@kernel
def _exclude(distances: Floats, groups: Ints, group: int, start: int) -> None:
    for i in range(Index(start), Index(len(groups))):
        distances[i] = FAR if groups[i] == group else distances[i]


@kernel
def _keep_smallest(bits: Bits, start: int, stop: int, smallest: Bits, lowest: np.uint32) -> None:
    """Merge the distances `start:stop` into one sorted list of fixed length, a distinct value at a time.

    Both are read as integers, which have the same order as floats from 0 up, and whose minimum vectorises.
    `lowest` is the least of the distances, which callers have at hand.
    """
    last = len(smallest) - 1
    floor = np.uint32(0)
    for taken in range(last + 1):
        step = np.uint32(0xFFFFFFFF) if taken else lowest
        for i in range(Index(start), Index(stop if taken else start)):
            step = min(step, np.uint32(bits[i] - floor))  # values below the floor wrap around
        if floor + step >= smallest[last]:
            return
        least, copies = np.uint32(floor + step), np.uint32(1)
        if taken < last:
            copies = np.uint32(0)
            for i in range(Index(start), Index(stop)):
                copies = np.uint32(copies + (bits[i] == least))
        for _ in range(min(int(copies), last + 1)):
            value = least
            for place in range(last + 1):
                smallest[place], value = min(smallest[place], value), max(smallest[place], value)
        floor = np.uint32(least + 1)


@kernel
def scan_pairs(
    values: Floats,
    points: Floats,
    n_coded: int,
    labels: Ints,
    bounds: Ints,
    groups: Ints,
    grouped: bool,
    weights: Floats,
    start: int,
    stop: int,
    nearest: Bits,
) -> None:
    """Offer the rows `start:stop` as neighbours to all rows of other groups.

    `nearest` (depth x 2 x padded rows) collects each row's least distances within its class and outside it.
    `weights` has one row, or one per class. With one, distance is symmetric and each pair is measured once.
    """
    n, depth = len(labels), len(nearest)
    symmetric = len(weights) == 1
    block = np.empty((8 if symmetric else 1, values.shape[1]), np.float32)
    bits, offers, own = (
        block.view(np.uint32),
        np.empty(values.shape[1], np.uint32),
        np.empty(depth, np.uint32),
    )
    slots, vector = _in_use(weights[0], n_coded)
    for row in range(start, stop):
        label = labels[row]
        first = row + 1 if symmetric else 0
        begin, end = max(first, bounds[label]), bounds[label + 1]
        if not symmetric:
            slots, vector = _in_use(weights[label], n_coded)
        line = (row - start) % len(block)
        if line == 0:
            aligned = first - first % len(block)
            _distances(values, n_coded, slots, vector, points, row, aligned, values.shape[1], block)
        block[line, row] = FAR
        if grouped:
            _exclude(block[line], groups, groups[row], first)
        for side, low, high in ((1, first, begin), (0, begin, end), (1, end, n)):
            if low >= high:
                continue
            # Whole vectors, in which the rows outside low:high are too far to count.
            left, right = low - low % LANES, high + -high % LANES
            least = FAR_BITS
            for i in range(Index(left), Index(right)):
                inside = np.uint32(np.uint32(i) - np.uint32(low)) < np.uint32(high - low)
                offers[i] = offer = max(bits[line, i], np.uint32(0) if inside else FAR_BITS)
                least = min(least, offer)
            if symmetric and least < nearest[depth - 1, side, row]:
                for place in range(depth):
                    own[place] = nearest[place, side, row]
                _keep_smallest(offers, left, right, own, least)
                for place in range(depth):
                    nearest[place, side, row] = own[place]
            for place in range(depth):  # each row's sorted list takes in its offer
                for i in range(Index(left), Index(right)):
                    old, new = nearest[place, side, i], offers[i]
                    nearest[place, side, i], offers[i] = min(old, new), max(old, new)


@kernel
def _tally(distances: Floats, bounds: Ints, k: int, shares: NDArray[np.float64]) -> int:
    """Each class's share of k votes. Returns k, which grows ring by ring while the lead is tied."""
    smallest = np.empty(k, np.float32)
    for place in range(k):
        smallest[place] = FAR
    bits, lowest = distances.view(np.uint32), FAR_BITS
    for row in range(Index(bounds[0]), Index(bounds[-1])):
        lowest = min(lowest, bits[row])
    _keep_smallest(bits, bounds[0], bounds[-1], smallest.view(np.uint32), lowest)
    while k > 1 and smallest[k - 1] == FAR:
        k -= 1
    radius = smallest[k - 1]
    ring = np.empty(len(shares), np.int64)
    while radius < FAR:
        n_inside = n_ring = 0
        for label in range(len(shares)):
            members = distances[bounds[label] : bounds[label + 1]]
            inside = on = 0
            for i in range(len(members)):
                inside += members[i] < radius
                on += members[i] == radius
            shares[label], ring[label] = inside, on
            n_inside += inside
            n_ring += on
        top, leaders = 0.0, 0
        for label in range(len(shares)):
            # One division of whole numbers, so that equal votes give equal shares.
            shares[label] = (shares[label] * n_ring + ring[label] * (k - n_inside)) / (n_ring * k)
            leaders = 1 if shares[label] > top else leaders + (shares[label] == top)
            top = max(top, shares[label])
        if leaders == 1:
            break
        inner, radius = radius, FAR
        for i in range(len(distances)):
            if inner < distances[i] < radius:
                radius = distances[i]
        if radius < FAR:
            k = n_inside + n_ring + 1
    return k


@kernel
def vote(
    values: Floats,
    n_coded: int,
    bounds: Ints,
    groups: Ints,
    weights: Floats,
    k: int,
    points: Floats,
    point_groups: Ints,
    shares: NDArray[np.float64],
    distances: Floats,
) -> int:
    """Fill `shares` (points x classes, zeroed). Leaves the last point's distances, and returns its k."""
    used = k
    for i in range(len(points)):
        for label in range(len(weights)):
            start, stop = (bounds[label], bounds[label + 1]) if len(weights) > 1 else (0, values.shape[1])
            slots, vector = _in_use(weights[label], n_coded)
            _distances(values, n_coded, slots, vector, points, i, start, stop, distances)
        _exclude(distances[0], groups, point_groups[i], bounds[0])
        used = _tally(distances[0][: len(groups)], bounds, k, shares[i])
    return used
