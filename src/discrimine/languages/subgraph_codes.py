"""Kernels on the depth-first codes of gSpan (Yan and Han, 2002), which name each connected graph once.

A code's first step is (0, 0, vertex label) and each later one (source, target, kind of arc), with vertices
numbered as the walk finds them. A step to a new vertex is *forward*, one that closes a ring *backward*. Steps
are ordered by their *slot* and then their kind: backward ones first, by target, then forward ones, deepest
source first. Of all the codes of a graph, the least is its name.
"""

import numpy as np
from numpy.typing import NDArray

from discrimine.jit import kernel
from discrimine.languages.base import Ints, Longs

CODES_PER_CALL = 10_000
"""Few enough that Ctrl-C is heard."""
UNKNOWN = 2**62
KIND = 2**32 - 1
"""A step's key is its slot, shifted past these bits, and its kind."""
U = np.uint32
"""Indices in the inner loops are unsigned, which spares numba's test for negative ones."""
VERTEX, PLACE, ABOVE, STEP, CURSOR, EARLIER = range(6)
"""Rows of a walk's state. By place: the vertex, the place it was reached from, the step that reached it, and
the next neighbour to try instead. By vertex: its place or -1, and the twin before it or -1."""


@kernel
def _walk(arcs: Ints, around: Ints, size: int, keys: Longs, state: Ints, improve: bool) -> bool:
    """Try every depth-first walk of a pattern against `keys`, and say whether none is less.

    `arcs` holds kinds or -1, and `around[v]` v's degree and then its neighbours. With `improve`, `keys` ends
    as the least code. Only one walk is held at a time, and twins are taken in order.
    """
    room = len(arcs)
    for v in range(room):
        state[PLACE, v] = state[EARLIER, v] = -1
    for v in range(room):
        # A twin is v's first neighbour or one of that neighbour's neighbours.
        hub = U(around[v, 1]) if around[v, 0] else U(v)
        for i in range(around[hub, 0] + 1):
            w = U(around[hub, i]) if i else hub
            if state[EARLIER, v] < w < v and around[w, 0] == around[v, 0] and arcs[v, w] == arcs[w, v]:
                alike = True
                for j in range(1, around[v, 0] + 1):
                    x = U(around[v, j])
                    alike &= (x == w) | (arcs[v, x] == arcs[w, x])
                if alike:
                    state[EARLIER, v] = w

    for root in range(room - 1, -1, -1):
        if around[root, 0] == 0 or state[EARLIER, root] >= 0:
            continue
        state[VERTEX, 0], state[PLACE, root], state[STEP, 1] = root, 0, 0
        placed, entering = 1, True
        while placed > 0:
            here, found = U(placed), -1
            if placed < size:
                step = U(state[STEP, here])
                if entering:
                    source, least = U(placed - 1), KIND
                    while True:
                        u = U(state[VERTEX, source])
                        for i in range(1, around[u, 0] + 1):
                            w = U(around[u, i])
                            least = min(least, arcs[u, w] if state[PLACE, w] < 0 else KIND)
                        if least < KIND:
                            break
                        source = U(state[ABOVE, source])
                    key = (2 * room - 1 - source) << 32 | least
                    if key < keys[step]:
                        if not improve:
                            return False
                        keys[step], keys[step + 1] = key, UNKNOWN
                    state[ABOVE, here] = source
                    state[CURSOR, here] = around[u, 0] if key == keys[step] else 0
                u, left = U(state[VERTEX, U(state[ABOVE, here])]), state[CURSOR, here]
                while found < 0 and left > 0:
                    w = U(around[u, U(left)])
                    left -= 1
                    if state[PLACE, w] < 0 and arcs[u, w] == keys[step] & KIND:
                        twin = state[EARLIER, w]
                        found = int(w) if twin < 0 or state[PLACE, U(twin)] >= 0 else -1
                state[CURSOR, here] = left
            if found < 0:
                placed, entering = placed - 1, False
                state[PLACE, U(state[VERTEX, U(placed)])] = -1
                continue

            # The new vertex's backward steps follow, by rising target.
            w, later, last, entering = U(found), state[STEP, here] + 1, -1, True
            while entering:
                target = state[ABOVE, here]
                for i in range(1, around[w, 0] + 1):
                    place = state[PLACE, U(around[w, i])]
                    target = min(target, place if place > last else target)
                if target == state[ABOVE, here]:
                    break
                key = np.int64(target) << 32 | arcs[w, state[VERTEX, target]]
                if key < keys[later]:
                    if not improve:
                        return False
                    keys[later], keys[later + 1] = key, UNKNOWN
                entering = key == keys[later]
                later, last = later + 1, target
            if entering:
                state[VERTEX, here], state[PLACE, w], state[STEP, here + 1] = w, placed, later
                placed += 1
    return True


@kernel
def _walk_all(edges: Ints, reverse: Ints, improve: bool, keys: Longs) -> None:
    """Leave graph g's least code in `keys[g]` or, without `improve`, -1 first if its own is not least."""
    n_edges = edges.shape[1]
    room = n_edges + 2
    arcs = np.empty((room, room), np.int32)
    around = np.empty((room, room), np.int32)
    state = np.empty((6, room + 1), np.int32)
    for v in range(room):
        around[v, 0] = 0
        for w in range(room):
            arcs[v, w] = -1
    for graph in range(len(edges)):
        size = 0
        for at in range(n_edges):
            a, b, kind = U(edges[graph, at, 0]), U(edges[graph, at, 1]), edges[graph, at, 2]
            arcs[a, b], arcs[b, a] = kind, reverse[kind]
            size += (around[a, 0] == 0) + (around[b, 0] == 0)
            around[a, 0] += 1
            around[b, 0] += 1
            around[a, U(around[a, 0])], around[b, U(around[b, 0])] = b, a
            keys[graph, at] = UNKNOWN if improve else np.int64(b if b < a else 2 * room - 1 - a) << 32 | kind
        if not _walk(arcs, around, np.int64(size), keys[graph], state, improve):
            keys[graph, 0] = -1
        for at in range(n_edges):
            a, b = U(edges[graph, at, 0]), U(edges[graph, at, 1])
            arcs[a, b] = arcs[b, a] = -1
            around[a, 0] = around[b, 0] = 0


def _keys(edges: Ints, reverse: Ints, improve: bool) -> Longs:
    keys = np.empty((len(edges), edges.shape[1] + 1), np.int64)
    edges = np.ascontiguousarray(edges, np.int32)
    for first in range(0, len(edges), CODES_PER_CALL):
        part = slice(first, first + CODES_PER_CALL)
        _walk_all(edges[part], reverse, improve, keys[part])
    return keys[:, :-1]


def are_least(edges: Ints, reverse: Ints) -> NDArray[np.bool_]:
    """Which codes, given without their first step as (codes, edges, 3), are least."""
    return _keys(edges, reverse, improve=False)[:, 0] >= 0


def least_codes(edges: Ints, reverse: Ints) -> Ints:
    """The least codes, without their first step, of connected graphs given as (graphs, edges, 3) arcs.

    Vertex numbers may skip one value.
    """
    keys, room = _keys(edges, reverse, improve=True), edges.shape[1] + 2
    slot = keys >> 32
    forward = slot >= room
    newest = forward.cumsum(axis=1)
    ends = np.where(forward, [2 * room - 1 - slot, newest], [newest, slot])
    return np.stack([*ends, keys & KIND], axis=2).astype(np.int32)
