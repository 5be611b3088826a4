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
    """From `points[row]` to the rows `start:stop`. Four slots a pass save three in four loads and stores."""
    for i in range(Index(start), Index(stop)):
        out[i] = 0
    for first in range(0, len(slots), 4):
        a, b, c, d = slots[first], slots[first + 1], slots[first + 2], slots[first + 3]
        wa, wb, wc, wd = weights[first], weights[first + 1], weights[first + 2], weights[first + 3]
        pa, pb, pc, pd = points[row, a], points[row, b], points[row, c], points[row, d]
        if a < n_coded:
            for i in range(Index(start), Index(stop)):
                total = out[i] + (wa if values[a, i] != pa else ZERO) + (wb if values[b, i] != pb else ZERO)
                out[i] = total + (wc if values[c, i] != pc else ZERO) + (wd if values[d, i] != pd else ZERO)
        else:
            for i in range(Index(start), Index(stop)):
                da, db, dc, dd = values[a, i] - pa, values[b, i] - pb, values[c, i] - pc, values[d, i] - pd
                out[i] = out[i] + wa * (da * da) + wb * (db * db) + wc * (dc * dc) + wd * (dd * dd)


@kernel
def _exclude(distances: Floats, groups: Ints, group: int, start: int) -> None:
    for i in range(Index(start), Index(len(groups))):
        distances[i] = FAR if groups[i] == group else distances[i]


@kernel
def _keep_smallest(bits: Bits, start: int, stop: int, smallest: Bits) -> None:
    """Merge the distances `start:stop` into one sorted list of fixed length, a distinct value at a time.

    Both are read as integers, which have the same order as floats from 0 up, and whose minimum vectorises.
    """
    last = len(smallest) - 1
    floor = np.uint32(0)
    for taken in range(last + 1):
        step = np.uint32(0xFFFFFFFF)
        for i in range(Index(start), Index(stop)):
            step = min(step, np.uint32(bits[i] - floor))  # values below the floor wrap around
        if floor + step >= smallest[last]:
            return
        least, copies = np.uint32(floor + step), np.uint32(1)
        if taken < last:
            copies = np.uint32(0)
            for i in range(Index(start), Index(stop)):
                copies = np.uint32(copies + (bits[i] == least))
        for _ in range(min(copies, last + 1)):
            value = least
            for place in range(last + 1):
                smallest[place], value = min(smallest[place], value), max(smallest[place], value)
        floor = np.uint32(least + 1)


@kernel
def _offer(distances: Floats, nearest: Floats, side: int, start: int, stop: int) -> None:
    """Merge one distance into the sorted list of each row in `start:stop`. Spoils `distances`."""
    for place in range(nearest.shape[1]):
        for i in range(Index(start), Index(stop)):
            old, new = nearest[side, place, i], distances[i]
            nearest[side, place, i] = new if new < old else old
            distances[i] = old if old > new else new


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
    nearest: Floats,
) -> None:
    """Offer the rows `start:stop` as neighbours to all rows of other groups.

    `nearest` (2 x depth x rows) collects each row's smallest distances within its class and outside it.
    `weights` has one row, or one per class. With one, distance is symmetric and each pair is measured once.
    """
    n, depth = len(labels), nearest.shape[1]
    symmetric = len(weights) == 1
    distances = np.empty(values.shape[1], np.float32)
    own = np.empty(depth, np.float32)
    bits, own_bits = distances.view(np.uint32), own.view(np.uint32)
    slots, vector = _in_use(weights[0], n_coded)
    for row in range(start, stop):
        label = labels[row]
        first = row + 1 if symmetric else 0
        begin, end = max(first, bounds[label]), bounds[label + 1]
        if not symmetric:
            slots, vector = _in_use(weights[label], n_coded)
        _distances(
            values, n_coded, slots, vector, points, row, first - first % LANES, len(distances), distances
        )
        distances[row] = FAR
        if grouped:
            _exclude(distances, groups, groups[row], first)
        for side in range(2 if symmetric else 0):
            for place in range(depth):
                own[place] = nearest[side, place, row]
            _keep_smallest(bits, end if side else begin, n if side else end, own_bits)
            for place in range(depth):
                nearest[side, place, row] = own[place]
        for side, low, high in ((1, first, begin), (0, begin, end), (1, end, n)):
            if low < high:
                _offer(distances, nearest, side, low, high)


@kernel
def _tally(distances: Floats, bounds: Ints, k: int, shares: NDArray[np.float64]) -> int:
    """Each class's share of k votes. Returns k, which grows ring by ring while the lead is tied."""
    smallest = np.empty(k, np.float32)
    for place in range(k):
        smallest[place] = FAR
    _keep_smallest(distances.view(np.uint32), bounds[0], bounds[-1], smallest.view(np.uint32))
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
            start, stop = (bounds[label], bounds[label + 1]) if len(weights) > 1 else (0, len(distances))
            slots, vector = _in_use(weights[label], n_coded)
            _distances(values, n_coded, slots, vector, points, i, start, stop, distances)
        _exclude(distances, groups, point_groups[i], bounds[0])
        used = _tally(distances[: len(groups)], bounds, k, shares[i])
    return used


@kernel
def minimal_masks(
    values: Floats, labels: Ints, bounds: Ints, groups: Ints, masks: NDArray[np.uint64], offsets: Ints
) -> bool:
    """List, per row and side, the minimal sets of slots in which it differs from another row.

    No other row can be strictly nearer, whatever the weights. Returns False if `masks` overflows.
    """
    n = len(labels)
    differences = np.empty(n, np.uint64)
    waiting = np.empty(n, np.uint64)
    count = 0
    for row in range(n):
        for i in range(n):
            differences[i] = 0
        for slot in range(len(values)):
            codes, code, bit = values[slot], values[slot, row], np.uint64(1) << np.uint64(slot)
            for i in range(n):
                differences[i] |= bit if codes[i] != code else np.uint64(0)
        begin, end = bounds[labels[row]], bounds[labels[row] + 1]
        for side in range(2):
            left = np.uint64(0)
            for i in range(n):
                waiting[left] = differences[i]
                left += np.uint64(((begin <= i) & (i < end)) != side) & np.uint64(groups[i] != groups[row])
            while left:
                # Some rows have longer lists than others, but one far over its share shows the trend.
                if count == len(masks) or count > len(masks) * (row + 16) // n:
                    return False
                least = waiting[0]  # the smallest number has no subset among the others
                for j in range(left):
                    least = min(least, waiting[j])
                masks[count] = least
                count += 1
                kept = np.uint64(0)
                for j in range(left):
                    mask = waiting[j]
                    waiting[kept] = mask
                    kept += np.uint64(mask & least != least)
                left = kept
            offsets[2 * row + side + 1] = count
    return True


@kernel
def scan_masks(chunks: NDArray[np.uint8], offsets: Ints, weights: Floats, nearest: Floats) -> None:
    """`scan_pairs` at depth 1, from the bytes of the minimal masks, for LANES weight vectors at once.

    `chunks` is masks x at least 4 bytes, `weights` is bits x LANES, `nearest` is lists x LANES. Weights of
    coded slots are small multiples of a half, so their sums are exact in any order.
    """
    sums = np.empty((chunks.shape[1], 256, LANES), np.float32)
    for chunk in range(len(sums)):
        for lane in range(LANES):
            sums[chunk, 0, lane] = 0
        for bit in range(8):
            for byte in range(1 << bit):
                without, including = sums[chunk, byte], sums[chunk, byte + (1 << bit)]
                added = weights[8 * chunk + bit]
                for lane in range(LANES):
                    including[lane] = without[lane] + added[lane]
    total = np.empty(LANES, np.float32)
    for place in range(len(nearest)):
        for mask in range(offsets[place], offsets[place + 1]):
            m = np.uint64(mask)
            a, b, c, d = chunks[m, 0], chunks[m, 1], chunks[m, 2], chunks[m, 3]
            for lane in range(LANES):
                total[lane] = sums[0, a, lane] + sums[1, b, lane] + sums[2, c, lane] + sums[3, d, lane]
            for chunk in range(4, len(sums)):
                for lane in range(LANES):
                    total[lane] += sums[chunk, chunks[m, chunk], lane]
            for lane in range(LANES):
                old, new = nearest[place, lane], total[lane]
                nearest[place, lane] = new if new < old else old
