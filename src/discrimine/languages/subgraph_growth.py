"""Kernels that grow subgraph patterns by one edge. `subgraph_codes` describes the steps.

A pattern's match list is its embeddings, by rising graph, each as the vertices that it maps to. Of embeddings
that differ only by swapping twins it holds one: that which takes twins in their order.
"""

import numpy as np

from discrimine.jit import kernel
from discrimine.languages.base import Ints, Longs
from discrimine.languages.subgraph_arrays import Graphs

GRAPHS, LAST_GRAPH, REACH, LOAD = range(4)
"""What is tallied per step. REACH is an upper bound on its support by minimum image."""
U, Wide = np.uint32, np.uint64
"""Indices in the inner loops are unsigned, which spares numba's test for negative ones."""
ARCS_PER_WORD = 4
"""Beside a hub an embedding is small but slow to extend, so its load reflects the arcs to scan."""


@kernel
def _read_code(code: Ints, path: Longs, floor: Longs, degree: Longs) -> tuple[int, int]:
    """Fill in where a code can grow. Returns the pattern's size and the length of `path`.

    Steps leave from the `path` that runs from the newest vertex back to the first. A kind below a vertex's
    `floor`, which is the path's own arc there or else the code's first, cannot be part of a least code.
    """
    size = 1
    for at in range(len(code)):
        size, degree[at] = max(size, code[at, 1] + 1), 0
        floor[at] = 2**31
    path[0], floor[size - 1], length = size - 1, code[1, 2] if len(code) > 1 else 0, 1
    for at in range(len(code) - 1, 0, -1):
        a, b = code[at, 0], code[at, 1]
        degree[a] += 1
        degree[b] += 1
        if a < b and b == path[length - 1]:
            path[length], floor[a] = a, code[at, 2]
            length += 1
    return size, length


@kernel
def find_steps(
    graphs: Graphs,
    codes: Ints,
    starts: Longs,
    words: Ints,
    nodes: Ints,
    min_support: int,
    max_size: int,
    binary: bool,
    tally: Longs,
    mark: Longs,
    found: Longs,
) -> tuple[int, int]:
    """List the steps that may be frequent and least, as rows (parent, source, target, kind, graphs, load).

    `tally` and `mark` are zeroed scratch. Stops when `found` is full; returns the nodes done and the rows.
    """
    arc_starts, target, kinds, earlier = graphs.arc_starts, graphs.target, graphs.kind, graphs.earlier_twin
    owner, reverse, weight, widest = graphs.owner, graphs.reverse, graphs.weight, graphs.widest
    depth, n_kinds = codes.shape[1], len(reverse)
    path = np.empty(depth, np.int64)
    floor = np.empty(depth, np.int64)
    degree = np.empty(depth, np.int64)
    leading = np.empty(depth, np.int64)
    touched = np.empty(len(tally), np.int64)
    stamp, rows = 1, 0
    for done in range(len(nodes)):
        node = nodes[done]
        size, length = _read_code(codes[node], path, floor, degree)
        lowest = floor[size - 1]
        for v in range(size):
            leading[v] = 0
        ring_from = codes[node, depth - 1, 1] + 1 if codes[node, depth - 1, 1] < size - 1 else 0
        ring_to = path[1] if length > 1 else 0
        grows = size < max_size
        length = length if grows else 1

        to_come = graph = 0
        for first in range(starts[node], starts[node + 1] if binary else 0, size):
            to_come += owner[U(words[Wide(first)])] + 1 != graph
            graph = owner[U(words[Wide(first)])] + 1

        n_touched, graph, has_hub, nearest_hub = 0, 0, False, 0
        for first in range(starts[node], starts[node + 1], size):
            if owner[U(words[Wide(first)])] + 1 != graph:
                graph = owner[U(words[Wide(first)])] + 1
                has_hub = widest[graph - 1] > ARCS_PER_WORD * size
                if binary:
                    # Leave a vertex once even its leading step cannot be frequent with the graphs to come.
                    hopeful = 0
                    for along in range(length):
                        path[hopeful] = path[along]
                        hopeful += leading[U(path[along])] + to_come >= min_support
                    length, to_come = hopeful, to_come - 1
                    if length == 0:
                        break
            reach = 0
            for along in range(length):
                source = U(path[along])
                vertex = U(words[Wide(first + source)])
                if arc_starts[vertex + 1] - arc_starts[vertex] == degree[source]:
                    continue
                if reach == 0:  # the first vertex with an edge to spare: only now are the marks needed
                    stamp, reach = stamp + size, weight[U(words[Wide(first)])]
                    for v in range(size):
                        mark[U(words[Wide(first + v)])] = stamp + v
                    nearest_hub = 0
                    for v in range(size if has_hub and grows else 0):
                        member = U(words[Wide(first + v)])
                        nearest_hub = max(nearest_hub, arc_starts[member + 1] - arc_starts[member])
                for arc in range(U(arc_starts[vertex]), U(arc_starts[vertex + 1])):
                    other, kind = U(target[arc]), U(kinds[arc])
                    place = mark[other] - stamp
                    if place >= 0:
                        closes = source == size - 1 and ring_from <= place < ring_to
                        if not closes or reverse[kind] < floor[place]:
                            continue
                        cell, load = Wide(place * n_kinds + kind), size
                    else:
                        if not grows or kind < floor[source] or reverse[kind] < lowest:
                            continue
                        if earlier[other] >= 0 and mark[earlier[other]] < stamp:
                            continue
                        cell, load = Wide((2 * depth - 1 - source) * n_kinds + kind), size + 1
                    if tally[cell, LAST_GRAPH] != graph:
                        if tally[cell, GRAPHS] == 0:
                            touched[n_touched] = cell
                            n_touched += 1
                        tally[cell, GRAPHS] += 1
                        tally[cell, LAST_GRAPH] = graph
                        leading[source] = max(leading[source], tally[cell, GRAPHS])
                    tally[cell, REACH] += reach
                    if has_hub:
                        # A child of the largest size only closes rings, from its newest vertex.
                        newest = other if place < 0 else vertex
                        to_scan = arc_starts[newest + 1] - arc_starts[newest]
                        load = max(load, max(to_scan, nearest_hub if load < max_size else 0) // ARCS_PER_WORD)
                    tally[cell, LOAD] += load
        stamp += size

        if rows + n_touched > len(found):
            return done, rows
        for i in range(n_touched):
            step = touched[i]
            if tally[step, GRAPHS if binary else REACH] >= min_support:
                slot = step // n_kinds
                found[rows, 0] = node
                found[rows, 1] = size - 1 if slot < depth else 2 * depth - 1 - slot
                found[rows, 2] = slot if slot < depth else size
                found[rows, 3] = step % n_kinds
                found[rows, 4], found[rows, 5] = tally[step, GRAPHS], tally[step, LOAD]
                rows += 1
            for field in range(4):
                tally[step, field] = 0
    return len(nodes), rows


@kernel
def take_steps(
    graphs: Graphs,
    sizes: Ints,
    starts: Longs,
    words: Ints,
    parent: Ints,
    steps: Ints,
    binary: bool,
    seen: Longs,
    ends: Longs,
    out: Ints,
    counts: Ints,
) -> None:
    """Extend the parents' embeddings by the given steps. Child c fills the output up to `ends[c + 1]`.

    If `counts` is empty, `out` gets the embeddings. Otherwise the two get the graphs and the counts in them,
    and `seen` is zeroed scratch of shape (vertices of the largest graph, vertices of the largest child).
    """
    arc_starts, target, kinds, earlier = graphs.arc_starts, graphs.target, graphs.kind, graphs.earlier_twin
    owner, first_twin, weight = graphs.owner, graphs.first_twin, graphs.weight
    counting = len(counts) > 0
    images = np.zeros(seen.shape[1], np.int64)
    filled = 0
    for child in range(len(parent)):
        size = sizes[parent[child]]
        source, goal, wanted = steps[child, 0], steps[child, 1], steps[child, 2]
        grown = max(size, goal + 1)
        graph, base, beyond = -1, 0, 0
        for first in range(starts[parent[child]], starts[parent[child] + 1], size):
            vertex = U(words[Wide(first + source)])
            if binary and vertex < beyond:
                continue
            noted = False
            for arc in range(U(arc_starts[vertex]), U(arc_starts[vertex + 1])):
                if kinds[arc] != wanted:
                    continue
                other = target[arc]
                if noted and seen[U(first_twin[U(other)] - base), U(goal)] == filled:
                    continue
                if goal < size:
                    if other != words[first + goal]:
                        continue
                else:
                    if other == words[Wide(first + max(source - 1, 0))]:  # the commonest clash, seen at once
                        continue
                    twin = earlier[U(other)]
                    taken, in_turn = False, twin < 0
                    for v in range(size):
                        taken |= words[Wide(first + v)] == other
                        in_turn |= words[Wide(first + v)] == twin
                    if taken or not in_turn:
                        continue
                if not counting:
                    for v in range(size):
                        out[Wide(filled + v)] = words[Wide(first + v)]
                    if goal == size:
                        out[filled + size] = other
                    filled += grown
                    continue
                if owner[vertex] != graph:
                    graph = owner[vertex]
                    base, beyond = graphs.vertex_starts[graph], graphs.vertex_starts[graph + 1]
                    out[filled], counts[filled] = graph, 1
                    filled += 1
                    if binary:
                        break
                    for v in range(grown):
                        images[v] = 0
                fewest, noted = beyond - base, True
                for v in range(grown):
                    image = U(first_twin[U(words[Wide(first + v)] if v < size else other)])
                    if seen[U(image - base), v] != filled:
                        seen[U(image - base), v] = filled
                        images[v] += weight[image]
                    fewest = min(fewest, images[v])
                counts[filled - 1] = fewest
        ends[child + 1] = filled
