"""Kernels on the depth-first codes of gSpan (Yan and Han, 2002), which name each connected graph once.

A code's first step is (0, 0, vertex label) and each later one (source, target, kind of arc), with vertices
numbered as the walk finds them. A step to a new vertex is *forward*, one that closes a ring *backward*. Steps
are ordered by their *slot* and then their kind: backward ones first, by target, then forward ones, deepest
source first. Of all the codes of a graph, the least is its name.
"""

import numpy as np

from discrimine.jit import kernel
from discrimine.languages.base import Ints, Longs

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
                        found = w if twin < 0 or state[PLACE, U(twin)] >= 0 else -1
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
def check_codes(codes: Ints, parent: Ints, steps: Ints, reverse: Ints) -> np.ndarray:
    """Which steps, each added to its parent's code, give a least code. Equal parents are adjacent."""
    depth = codes.shape[1]
    room = depth + 1
    arcs = np.full((room, room), -1, np.int32)
    around = np.zeros((room, room), np.int32)
    state = np.empty((6, room + 1), np.int32)
    keys = np.empty(depth + 1, np.int64)
    least = np.empty(len(parent), np.bool_)
    size = 1
    for child in range(len(parent)):
        fresh = child == 0 or parent[child] != parent[child - 1]
        if fresh:
            for v in range(size):
                for i in range(1, around[v, 0] + 1):
                    arcs[v, around[v, i]] = -1
                around[v, 0] = 0
            size = 1
        a = b = 0
        for at in range(1 if fresh else depth, depth + 1):
            if at < depth:
                a, b, kind = (
                    codes[parent[child], at, 0],
                    codes[parent[child], at, 1],
                    codes[parent[child], at, 2],
                )
                size = max(size, b + 1)
            else:
                a, b, kind = steps[child, 0], steps[child, 1], steps[child, 2]
            arcs[a, b], arcs[b, a] = kind, reverse[kind]
            around[a, 0] += 1
            around[b, 0] += 1
            around[a, around[a, 0]], around[b, around[b, 0]] = b, a
            keys[at - 1] = np.int64(b if b < a else 2 * room - 1 - a) << 32 | kind
        least[child] = _walk(arcs, around, max(size, b + 1), keys, state, np.bool_(False))
        arcs[a, b] = arcs[b, a] = -1
        around[a, 0] -= 1
        around[b, 0] -= 1
    return least


@kernel
def least_codes(edges: Ints, reverse: Ints) -> Ints:
    """The least codes, without their first step, of connected graphs given as (graphs, edges, 3) steps.

    Vertex numbers may skip one value.
    """
    n_edges = edges.shape[1]
    room = n_edges + 2
    arcs = np.empty((room, room), np.int32)
    around = np.empty((room, room), np.int32)
    state = np.empty((6, room + 1), np.int32)
    keys = np.empty(n_edges + 1, np.int64)
    codes = np.empty((len(edges), n_edges, 3), np.int32)
    for graph in range(len(edges)):
        for v in range(room):
            around[v, 0] = 0
            for w in range(room):
                arcs[v, w] = -1
        size = 0
        for at in range(n_edges):
            a, b, kind = edges[graph, at, 0], edges[graph, at, 1], edges[graph, at, 2]
            size += (around[a, 0] == 0) + (around[b, 0] == 0)
            arcs[a, b], arcs[b, a] = kind, reverse[kind]
            around[a, 0] += 1
            around[b, 0] += 1
            around[a, around[a, 0]], around[b, around[b, 0]] = b, a
        keys[0] = UNKNOWN
        _walk(arcs, around, size, keys, state, np.bool_(True))
        newest = 0
        for at in range(n_edges):
            slot = keys[at] >> 32
            if slot < room:
                codes[graph, at, 0], codes[graph, at, 1] = newest, slot
            else:
                newest += 1
                codes[graph, at, 0], codes[graph, at, 1] = 2 * room - 1 - slot, newest
            codes[graph, at, 2] = keys[at] & KIND
    return codes
