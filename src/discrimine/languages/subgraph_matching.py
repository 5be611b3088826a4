"""Kernels that count a given pattern in graphs without listing its embeddings.

The minimum image only asks, for each pattern vertex and graph vertex, whether *some* embedding joins them.
Candidates are first thinned by their neighbours, and each that is left gets one backtracking search.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discrimine.jit import kernel
from discrimine.languages.base import Ints, Longs
from discrimine.languages.subgraph_arrays import Graphs

RULED_OUT, POSSIBLE, PROVEN = 0, 1, 2
PAUSE = 50_000_000
"""Arcs to scan before returning to Python, so that Ctrl-C is heard."""
EFFORT, EFFORT_PER_ARC = 300_000_000, 2_000
"""Arcs to scan for one pattern in one graph before giving up: subgraph matching is NP-complete."""


class Query(NamedTuple):
    """A connected pattern in a corpus's ids, with the scratch space to look for it."""

    label: Ints
    arcs: Ints
    """Kinds, or -1, of shape (size, size)."""
    status: NDArray[np.int8]
    """Per pattern vertex and vertex of the current graph: RULED_OUT, POSSIBLE or PROVEN."""
    taken: NDArray[np.int8]
    state: Ints
    """Four rows. The first is the embedding, with -1 for a vertex not yet placed."""
    effort: Longs
    """One number: the arcs that may still be scanned in the current graph."""


@kernel
def _thin(graphs: Graphs, query: Query, base: int, n: int) -> int:
    """Rule out candidates that lack neighbours. Returns the pattern vertex with the fewest, or -1 at none."""
    arc_starts, target, kinds = graphs.arc_starts, graphs.target, graphs.kind
    arcs, status, size = query.arcs, query.status, len(query.label)
    for u in range(size):
        for v in range(n):
            status[u, v] = graphs.label[base + v] == query.label[u]
    rarest = -1
    for _ in range(size):
        changed, fewest = False, n + 1
        for u in range(size):
            for t in range(size):
                if arcs[u, t] < 0:
                    continue
                needed = 0
                for sibling in range(size):
                    needed += arcs[u, sibling] == arcs[u, t]
                for v in range(n):
                    if status[u, v]:
                        alike, supported = 0, False
                        for arc in range(arc_starts[base + v], arc_starts[base + v + 1]):
                            if kinds[arc] == arcs[u, t]:
                                alike += 1
                                supported |= status[t, target[arc] - base] != RULED_OUT
                        if alike < needed or not supported:
                            status[u, v], changed = RULED_OUT, True
            left = 0
            for v in range(n):
                left += status[u, v]
            if left == 0:
                return -1
            if left < fewest:
                rarest, fewest = u, left
        if not changed:
            break
    return rarest


@kernel
def embed(graphs: Graphs, query: Query, base: int, anchor: int, start: int) -> bool:
    """Look for an embedding that maps `anchor` to vertex `base + start`, and leave it in `query.state[0]`.

    The next vertex to place is the one with the fewest choices, and leaves come last, so that a dead end
    shows before the many neighbours of a hub are tried in every order.
    """
    arc_starts, target, kinds, earlier = graphs.arc_starts, graphs.target, graphs.kind, graphs.earlier_twin
    arcs, status, taken, size = query.arcs, query.status, query.taken, len(query.label)
    image, order, via, cursor = query.state[0], query.state[1], query.state[2], query.state[3]
    for u in range(size):
        image[u] = -1
    image[anchor], order[0], taken[start] = start, anchor, 1
    placed, entering, effort = 1, True, query.effort[0]
    while 0 < placed < size and effort > 0:
        if entering:
            best = 4 * size
            for u in range(size):
                if image[u] >= 0:
                    continue
                degree, source, narrowest = 0, -1, len(target) + 1
                for t in range(size):
                    degree += arcs[t, u] >= 0
                    if arcs[t, u] >= 0 and image[t] >= 0:
                        width = arc_starts[base + image[t] + 1] - arc_starts[base + image[t]]
                        if width < narrowest:
                            source, narrowest = t, width
                effort -= size
                if source < 0:
                    continue
                rivals = alike = choices = 0
                for t in range(size):
                    rivals += image[t] < 0 and arcs[source, t] == arcs[source, u]
                for arc in range(arc_starts[base + image[source]], arc_starts[base + image[source] + 1]):
                    effort -= 1
                    if kinds[arc] == arcs[source, u] and not taken[target[arc] - base]:
                        alike += 1
                        choices += status[u, target[arc] - base] != RULED_OUT
                        if choices == size:
                            break
                rank = -1 if choices == 0 or alike < rivals else choices + (2 * size if degree == 1 else 0)
                if rank < best:
                    best, order[placed], via[placed] = rank, u, source
                    cursor[placed] = arc_starts[base + image[source] + (rank < 0)]

        u, source = order[placed], via[placed]
        entering = False
        while not entering and cursor[placed] < arc_starts[base + image[source] + 1]:
            arc = cursor[placed]
            cursor[placed] += 1
            effort -= 1
            v, twin = target[arc] - base, earlier[target[arc]]
            if kinds[arc] != arcs[source, u] or taken[v] or not status[u, v]:
                continue
            entering = twin < 0 or taken[twin - base] != 0
            for t in range(size):
                if entering and t != source and arcs[u, t] >= 0 and image[t] >= 0:
                    effort -= 4
                    entering = _has_arc(arc_starts, target, kinds, base + v, base + image[t], arcs[u, t])
            if entering:
                image[u], taken[v] = v, 1
        if entering:
            placed += 1
        else:
            placed -= 1
            taken[image[order[placed]]], image[order[placed]] = 0, -1
    for i in range(placed):
        taken[image[order[i]]] = 0
    query.effort[0] = effort
    return placed == size


@kernel
def _has_arc(arc_starts: Ints, target: Ints, kinds: Ints, a: int, b: int, kind: int) -> bool:
    low, high = arc_starts[a], arc_starts[a + 1]
    while low < high:
        middle = (low + high) // 2
        if kinds[middle] < kind or (kinds[middle] == kind and target[middle] < b):
            low = middle + 1
        else:
            high = middle
    return low < arc_starts[a + 1] and kinds[low] == kind and target[low] == b


@kernel
def count_images(graphs: Graphs, query: Query, samples: Ints, counts: Ints) -> tuple[int, int]:
    """Fill `counts` with the minimum image in each of `samples`, or -1 where the effort ran out.

    May pause early. Returns how many are done and, for the last, a pattern vertex with the fewest images.
    """
    status, first_twin, weight, size = query.status, graphs.first_twin, graphs.weight, len(query.label)
    work, rarest = 0, -1
    for done in range(len(samples)):
        base, beyond = np.int64(graphs.vertex_starts[samples[done]]), graphs.vertex_starts[samples[done] + 1]
        n, n_arcs = beyond - base, graphs.arc_starts[beyond] - graphs.arc_starts[base]
        allowed = query.effort[0] = EFFORT + EFFORT_PER_ARC * n_arcs
        rarest = opening = _thin(graphs, query, base, n)
        fewest = n + 1 if opening >= 0 else 0
        for turn in range(size):
            u, images = (opening + turn) % size, 0
            for v in range(n):
                if images >= fewest:
                    break
                if first_twin[base + v] != base + v:
                    status[u, v] = status[u, first_twin[base + v] - base]
                    continue
                if status[u, v] == POSSIBLE:
                    if embed(graphs, query, base, u, v):
                        for t in range(size):
                            status[t, first_twin[base + query.state[0, t]] - base] = PROVEN
                    else:
                        status[u, v] = RULED_OUT
                if status[u, v] == PROVEN:
                    images += weight[base + v]
            if images < fewest:
                rarest, fewest = u, images
        counts[done] = fewest if query.effort[0] > 0 else -1
        work += allowed - query.effort[0] + size * (n + n_arcs)
        if work > PAUSE:
            return done + 1, rarest
    return len(samples), rarest
