"""Compiled distances, nearest rows and votes.

`values` is slots x rows: first `n_coded` slots of category codes, then measurements. Rows are sorted by
class, and class c is `bounds[c]:bounds[c + 1]`. Distances are squared, in float32, and summed in slot order
on every path, so that all paths see the same ties. Inner loops run from 0 over slices: only then does numba
know that no index is negative, and emit vector instructions.
"""

import numpy as np
from numpy.typing import NDArray

from discrimine.jit import kernel

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
FAR = np.float32(np.inf)
ZERO = np.float32(0)
LANES = 32
"""Rows are padded to a multiple of this, which spares each vector loop its slow scalar remainder."""


@kernel
def _next_slot(weights: Floats, slot: int, end: int) -> tuple[int, np.float32, int]:
    """The next slot in use, its weight, and where to go on. Past the last one, any slot at weight 0."""
    while slot < end and weights[slot] == 0:
        slot += 1
    if slot < end:
        return slot, weights[slot], slot + 1
    return 0, ZERO, end


@kernel
def _distances(
    values: Floats, n_coded: int, weights: Floats, point: Floats, start: int, stop: int, distances: Floats
) -> None:
    """From `point` to the rows `start:stop`. Four slots a pass save three in four loads and stores."""
    out = distances[start:stop]
    for i in range(len(out)):
        out[i] = 0
    slot = np.int64(0)
    while slot < len(weights):
        coded = slot < n_coded
        end = n_coded if coded else len(weights)
        a, wa, slot = _next_slot(weights, slot, end)
        b, wb, slot = _next_slot(weights, slot, end)
        c, wc, slot = _next_slot(weights, slot, end)
        d, wd, slot = _next_slot(weights, slot, end)
        if wa == 0:
            continue
        xa, xb, xc, xd = values[a][start:], values[b][start:], values[c][start:], values[d][start:]
        pa, pb, pc, pd = point[a], point[b], point[c], point[d]
        if coded:
            for i in range(len(out)):
                total = out[i] + (wa if xa[i] != pa else ZERO) + (wb if xb[i] != pb else ZERO)
                out[i] = total + (wc if xc[i] != pc else ZERO) + (wd if xd[i] != pd else ZERO)
        else:
            for i in range(len(out)):
                da, db, dc, dd = xa[i] - pa, xb[i] - pb, xc[i] - pc, xd[i] - pd
                out[i] = out[i] + wa * (da * da) + wb * (db * db) + wc * (dc * dc) + wd * (dd * dd)


@kernel
def _exclude(distances: Floats, groups: Ints, group: int) -> None:
    for i in range(len(groups)):
        distances[i] = FAR if groups[i] == group else distances[i]


@kernel
def _keep_smallest(distances: Floats, smallest: Floats) -> None:
    """Merge distances into one sorted list of fixed length."""
    last = len(smallest) - 1
    limit = smallest[last]
    for i in range(len(distances)):
        if distances[i] < limit:
            value = distances[i]
            for place in range(last):
                held = smallest[place]
                smallest[place] = min(held, value)
                value = max(held, value)
            smallest[last] = limit = value


@kernel
def _offer(distances: Floats, nearest: Floats, start: int, stop: int) -> None:
    """Merge one distance into the sorted list (a column) of each row in `start:stop`. Spoils `distances`."""
    offered = distances[start:stop]
    for place in range(len(nearest)):
        held = nearest[place][start:stop]
        for i in range(len(offered)):
            old, new = held[i], offered[i]
            held[i] = new if new < old else old
            offered[i] = old if new < old else new


@kernel
def scan_pairs(
    values: Floats,
    points: Floats,
    n_coded: int,
    labels: Ints,
    bounds: Ints,
    groups: Ints,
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
    for row in range(start, stop):
        label = labels[row]
        first = row + 1 if symmetric else 0
        begin, end = max(first, bounds[label]), bounds[label + 1]
        vector = weights[0 if symmetric else label]
        _distances(values, n_coded, vector, points[row], first - first % LANES, len(distances), distances)
        _exclude(distances[first:n], groups[first:], groups[row])
        for side in range(2 if symmetric else 0):
            for place in range(depth):
                own[place] = nearest[side, place, row]
            _keep_smallest(distances[end:n] if side else distances[begin:end], own)
            for place in range(depth):
                nearest[side, place, row] = own[place]
        _offer(distances, nearest[1], first, begin)
        _offer(distances, nearest[0], begin, end)
        _offer(distances, nearest[1], end, n)


@kernel
def _tally(distances: Floats, bounds: Ints, k: int, shares: NDArray[np.float64]) -> int:
    """Each class's share of k votes. Returns k, which grows ring by ring while the lead is tied."""
    smallest = np.empty(k, np.float32)
    for place in range(k):
        smallest[place] = FAR
    _keep_smallest(distances, smallest)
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
            _distances(values, n_coded, weights[label], points[i], start, stop, distances)
        _exclude(distances, groups, point_groups[i])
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

    `chunks` is masks x at least 4 bytes, `weights` is bits x LANES, `nearest` is lists x LANES. Weights of coded slots
    are small multiples of a half, so their sums are exact in any order.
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
