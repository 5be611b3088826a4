"""The fast path for categories: per row, only the rows that some weighting could make its nearest."""

import numpy as np
from numpy.typing import NDArray

from discrimine.genetic.kernels import Bits, Floats, Index, Ints
from discrimine.jit import kernel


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
            code, bit = values[slot, row], np.uint64(1) << np.uint64(slot)
            for i in range(n):
                differences[i] |= bit if values[slot, i] != code else np.uint64(0)
        begin, end, group = bounds[labels[row]], bounds[labels[row] + 1], groups[row]
        for side in range(2):
            left = np.uint64(0)
            for low, high in ((0, begin), (end, n)) if side else ((begin, end), (0, 0)):
                for i in range(Index(low), Index(high)):
                    waiting[left] = differences[i]
                    left += np.uint64(groups[i] != group)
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
def scan_masks(costs: Bits, members: NDArray[np.uint32], offsets: Ints, nearest: Bits) -> None:
    """`scan_pairs` at depth 1, for many weight vectors at once: the least cost in each list of masks.

    `costs` is distinct masks x vectors, `members` points into it, and `nearest` is lists x vectors.
    Distances are read as integers, which have the same order.
    """
    for place in range(len(nearest)):
        last = Index(offsets[place + 1] - 1)
        for first in range(offsets[place], offsets[place + 1], 4):
            a, b = members[Index(first)], members[min(Index(first + 1), last)]
            c, d = members[min(Index(first + 2), last)], members[min(Index(first + 3), last)]
            for lane in range(costs.shape[1]):
                least = min(min(costs[a, lane], costs[b, lane]), min(costs[c, lane], costs[d, lane]))
                nearest[place, lane] = min(least, nearest[place, lane])
