"""Rightmost extension of ordered induced subtrees, as in FREQT (Asai et al., SDM 2002).

A pattern's matches are the distinct nodes that its last node in preorder can map to. That is enough,
because the rest of its rightmost path then maps to their ancestors. A child pattern hangs one new
node on that path, so it matches among the children of a match and the later siblings of its ancestors.
"""

import numpy as np
from numpy.typing import NDArray

from discrimine.jit import kernel
from discrimine.languages.base import Ints, Longs

Places = NDArray[np.uint32]
"""Unsigned, which spares numba the test for a negative index."""

LABEL, TREE, PARENT, SIBLINGS_END, CHILDREN, CHILDREN_END = range(6)
"""Columns of the table of nodes. Each tree's nodes are in level order, so siblings are a range of rows, and
rising nodes have rising parents and rising children: lists of matches stay sorted, with repeats adjacent."""
SPARE = 4
"""Entries past its last that a list of found nodes must have room for."""

OWNER, DEPTH, NEW_LABEL, SUPPORT, LOAD, ENTRIES = range(6)
"""Columns of the table of children. ENTRIES is the length of the count vector."""

_MATCHES, _TREES, _SAMPLES, _LAST_TREE, _LAST_SAMPLE, _ENTRY = range(6)
"""Columns of the tally per label. Trees and samples are noted counting from 1, so that 0 is none."""


def tabulate(label: Ints, depth: Ints) -> Places:
    """The table of nodes that are given in preorder."""
    tree = np.cumsum(depth == 0) - 1
    rows = np.arange(len(depth))
    order = np.argsort(np.flatnonzero(depth == 0)[tree] + depth, kind="stable")
    row_of = np.empty_like(rows)
    row_of[order] = rows
    # In preorder a first child follows its parent, and in level order its siblings follow it.
    first_child = np.diff(depth, prepend=0)[order] > 0
    parent = np.maximum.accumulate(np.where(first_child, row_of[order - 1], 0))
    n_children = np.bincount(parent[depth[order] > 0], minlength=len(rows))
    end = n_children.cumsum() + tree + 1
    columns = [label[order], tree, parent, end[parent], end - n_children, end]
    return np.stack(columns, axis=1, dtype=np.uint32, casting="unsafe")


@kernel
def _scan(
    nodes: Places, path: Places, depth: int, last_depth: int, cursors: Places, found: Places
) -> tuple[int, Places]:
    """List the nodes that a new pattern node at `depth` can map to, for a pattern that ends at `last_depth`.

    Call it with falling depths. `path` is first the pattern's matches, and then what the last call returned:
    the nodes that the rightmost path maps to at this depth, kept in `cursors`.
    """
    if depth == 0:
        for k in range(len(nodes)):
            found[k] = k
        return len(nodes), path
    n_found, kept, previous = np.uint64(0), np.uint64(0), len(nodes)
    below = depth > last_depth
    for node in path:
        if below:
            parent, first, end = node, nodes[node, CHILDREN], nodes[node, CHILDREN_END]
        else:
            parent, first, end = nodes[node, PARENT], np.uint32(node + 1), nodes[node, SIBLINGS_END]
        # Of the matches under one parent the first leaves the most siblings free, so only that one counts.
        fresh = np.uint64(parent != previous)
        number = np.uint64(end - first) * fresh
        # Most ranges are short. Writing past their end is faster than a branch that the CPU cannot predict.
        for offset in range(SPARE):
            found[n_found + np.uint64(offset)] = first + offset
        if number > SPARE:
            for offset in range(SPARE, np.int64(number)):
                found[n_found + np.uint64(offset)] = first + offset
        n_found += number
        cursors[kept] = previous = parent
        kept += fresh
    return np.int64(n_found), cursors[:kept]  # type: ignore[return-value]


@kernel
def extend(
    nodes: Places,
    sample_of_tree: Places,
    spans: Longs,
    places: Places,
    depths: Ints,
    chosen: Ints,
    min_support: int,
    binary: bool,
    with_vectors: bool,
    cursors: Places,
    found: Places,
    tally: Longs,
    children: Longs,
    samples: Ints,
    counts: Ints,
) -> tuple[int, int, int]:
    """Count the children of the chosen patterns, whose last nodes are at `depths`, while there is room.

    Returns how many patterns were finished, with the number of their children and of their vectors' entries.
    """
    labels = np.empty(len(tally), np.uint32)
    n_children, n_entries = 0, 0
    for done in range(len(chosen)):
        pattern = chosen[done]
        before = (done, n_children, n_entries)
        path = places[spans[pattern, 0] : spans[pattern, 1]]
        for depth in range(depths[pattern] + 1, min(depths[pattern], 0), -1):
            n_found, path = _scan(nodes, path, depth, np.int64(depths[pattern]), cursors, found)
            if n_found < min_support:
                continue
            n_labels = _tally(nodes, sample_of_tree, found, n_found, tally, labels)
            for label in labels[:n_labels]:
                support = tally[label, _SAMPLES if binary else _TREES]
                if support < min_support:
                    continue
                entries = tally[label, _SAMPLES] * with_vectors
                if n_children == len(children) or n_entries + entries > len(samples):
                    return before
                child = children[n_children]
                child[OWNER], child[DEPTH], child[NEW_LABEL] = pattern, depth, label
                child[SUPPORT], child[LOAD], child[ENTRIES] = support, tally[label, _MATCHES], entries
                tally[label, _ENTRY] = n_entries + 1
                n_children += 1
                n_entries += entries
            if with_vectors:
                _fill(nodes, sample_of_tree, found, n_found, binary, tally, samples, counts)
            for label in labels[:n_labels]:
                for column in range(tally.shape[1]):
                    tally[label, column] = 0
    return len(chosen), n_children, n_entries


@kernel
def _tally(
    nodes: Places, sample_of_tree: Places, found: Places, n_found: int, tally: Longs, labels: Places
) -> int:
    """Count the found nodes, their trees and their samples by label, and list the labels that occur."""
    n_labels = 0
    for k in range(n_found):
        label, tree = nodes[found[k], LABEL], nodes[found[k], TREE]
        sample = sample_of_tree[tree]
        if tally[label, _MATCHES] == 0:
            labels[n_labels] = label
            n_labels += 1
        tally[label, _MATCHES] += 1
        tally[label, _TREES] += tally[label, _LAST_TREE] != tree + 1
        tally[label, _SAMPLES] += tally[label, _LAST_SAMPLE] != sample + 1
        tally[label, _LAST_TREE] = tree + 1
        tally[label, _LAST_SAMPLE] = sample + 1
    return n_labels


@kernel
def _fill(
    nodes: Places,
    sample_of_tree: Places,
    found: Places,
    n_found: int,
    binary: bool,
    tally: Longs,
    samples: Ints,
    counts: Ints,
) -> None:
    """Write the vectors of the labels that were given an _ENTRY. It notes trees and samples negated."""
    for k in range(n_found):
        label, tree = nodes[found[k], LABEL], nodes[found[k], TREE]
        if tally[label, _ENTRY] == 0 or tally[label, _LAST_TREE] == -1 - tree:
            continue
        sample = sample_of_tree[tree]
        again = tally[label, _LAST_SAMPLE] == -1 - sample
        entry = np.uint64(tally[label, _ENTRY] - 1 - again)
        samples[entry] = sample
        counts[entry] = counts[entry] * (again and not binary) + 1
        tally[label, _ENTRY] += 1 - again
        tally[label, _LAST_TREE] = -1 - tree
        tally[label, _LAST_SAMPLE] = -1 - sample


@kernel
def follow(
    nodes: Places,
    spans: Longs,
    places: Places,
    depths: Ints,
    parent: Ints,
    step: Ints,
    cursors: Places,
    found: Places,
    child_of_label: Ints,
    new_spans: Longs,
    new_places: Places,
) -> None:
    """Append each child's matches to its span, which starts empty. Siblings come by falling depth."""
    first = 0
    while first < len(parent):
        pattern = parent[first]
        path = places[spans[pattern, 0] : spans[pattern, 1]]
        depth = depths[pattern] + 1
        while first < len(parent) and parent[first] == pattern:
            n_found, path = _scan(nodes, path, depth, np.int64(depths[pattern]), cursors, found)
            last = first
            while last < len(parent) and parent[last] == pattern and step[last, 0] == depth:
                child_of_label[step[last, 1]] = last + 1
                last += 1
            for k in range(n_found if last > first else 0):
                child = child_of_label[nodes[found[k], LABEL]] - 1
                if child >= first:
                    new_places[np.uint64(new_spans[np.uint64(child), 1])] = found[k]
                    new_spans[np.uint64(child), 1] += 1
            first = last
            depth -= 1
