"""Labelled graphs as the flat arrays that the subgraph kernels read."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from discrimine.errors import DataError, SampleError
from discrimine.languages.base import Ints, Longs
from discrimine.languages.values import plain, rank

NOTHING = np.empty(0, np.int32)
Label = Hashable
Kind = tuple[Label, Label, Label]
"""The labels of an arc's source, of its edge and of its target."""


class Graphs(NamedTuple):
    """All graphs of a corpus, with their vertices numbered in one run. An edge is two arcs.

    *Twins* are vertices that can be swapped without changing the graph, such as the leaves of a star or the
    members of a clique. The kernels take twins in order, which spares them a factorial number of matches.
    """

    vertex_starts: Ints
    """Graph g has vertices `vertex_starts[g]:vertex_starts[g + 1]`."""
    owner: Ints
    label: Ints
    arc_starts: Ints
    """Vertex v has arcs `arc_starts[v]:arc_starts[v + 1]`, by rising kind and then target."""
    target: Ints
    kind: Ints
    reverse: Ints
    """Per kind, that of the opposite arc."""
    first_twin: Ints
    """The least vertex among a vertex and its twins."""
    earlier_twin: Ints
    """The twin just before a vertex, or -1."""
    weight: Ints
    """How many twins a vertex has, itself included."""
    widest: Ints
    """Per graph, its largest degree."""

    def table(self, keys: Ints, owners: Ints, n_keys: int) -> csr_array:
        """How often each key occurs in each graph."""
        return csr_array((np.ones(len(keys), np.int32), (keys, owners)), shape=(n_keys, len(self.widest)))


def encode(X: Any, vertex_key: str | None, edge_key: str | None) -> tuple[Graphs, list[Label], list[Kind]]:
    """Check and encode graphs. Also returns what the vertex label ids and the kinds stand for, in order."""
    if isinstance(X, nx.Graph):
        raise DataError("X is one graph, but a list of graphs is needed: pass [graph].")
    vertex_ids: dict[Label, int] = {}
    edge_ids: dict[Label, int] = {}
    degrees: list[int] = []
    starts, labels, targets, edge_labels = [0], [], [], []
    for index, graph in enumerate(X):
        _check(index, graph)
        number = {vertex: starts[-1] + i for i, vertex in enumerate(graph)}
        labels += _label_ids(index, [data for _, data in graph.nodes(data=True)], vertex_key, vertex_ids)
        rows = [row for _, row in graph.adjacency()]
        degrees += map(len, rows)
        targets += [number[other] for row in rows for other in row]
        edge_labels += _label_ids(index, [data for row in rows for data in row.values()], edge_key, edge_ids)
        starts.append(starts[-1] + len(number))
    vertex_names, label = _in_label_order(vertex_ids, labels)
    edge_names, edge_label = _in_label_order(edge_ids, edge_labels)
    graphs, triples = _arrange(ints(starts), label, ints(degrees), ints(targets), edge_label)
    return graphs, vertex_names, [(vertex_names[a], edge_names[e], vertex_names[b]) for a, e, b in triples]


def ints(values: Any) -> Ints:
    return np.ascontiguousarray(values, np.int32)


def run_starts(lengths: Any) -> Longs:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def _check(index: int, graph: Any) -> None:
    if not isinstance(graph, nx.Graph):
        raise SampleError(index, f"subgraph patterns need a networkx graph, not a {type(graph).__name__}.")
    if graph.is_directed():
        raise SampleError(index, "directed graphs are not supported. Convert it with graph.to_undirected().")
    if graph.is_multigraph():
        raise SampleError(index, "multigraphs are not supported. Merge parallel edges with nx.Graph(graph).")
    for vertex, row in graph.adjacency():
        if vertex in row:
            raise SampleError(
                index,
                f"self-loops are not supported, and vertex {vertex!r} has one. "
                "Remove them, or note them in the vertex labels.",
            )


def _label_ids(index: int, records: Iterable[Any], key: str | None, ids: dict[Label, int]) -> list[int]:
    """Number the labels in the attribute dictionaries of one graph. They are checked only if one is new."""
    labels = [None if key is None else record.get(key) for record in records]
    try:
        return list(map(ids.__getitem__, labels))
    except (KeyError, TypeError):
        return [ids.setdefault(_plain(index, label), len(ids)) for label in labels]


def _plain(index: int, label: Any) -> Label:
    try:
        return plain(label)
    except TypeError as cause:
        raise SampleError(index, f"a label {cause}.") from None


def _in_label_order(ids: dict[Label, int], used: list[int]) -> tuple[list[Label], Ints]:
    """Renumber by the labels' own order, so that a pattern is written alike whatever samples it came from."""
    names = sorted(ids, key=rank)
    return names, ints(np.argsort([ids[name] for name in names])[np.array(used, np.int64)])


def _arrange(starts: Ints, label: Ints, degree: Ints, target: Ints, edge: Ints) -> tuple[Graphs, list[Any]]:
    owner = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    source = np.repeat(np.arange(len(label)), degree)
    shape = (label.max(initial=0) + 1, edge.max(initial=0) + 1, label.max(initial=0) + 1)
    keys, kind = np.unique(
        np.ravel_multi_index((label[source], edge, label[target]), shape), return_inverse=True
    )
    triples = np.unravel_index(keys, shape)
    order = np.lexsort((target, kind, source))
    widest = np.zeros(len(starts) - 1, np.int32)
    np.maximum.at(widest, owner, degree)
    first = _first_twins(owner, label, source, target, edge)
    graphs = Graphs(
        vertex_starts=starts,
        owner=ints(owner),
        label=label,
        arc_starts=ints(run_starts(degree)),
        target=target[order],
        kind=ints(kind[order]),
        reverse=ints(np.searchsorted(keys, np.ravel_multi_index(triples[::-1], shape))),
        first_twin=first,
        earlier_twin=_earlier_twins(first),
        weight=ints(np.bincount(first)[first]),
        widest=widest,
    )
    return graphs, np.column_stack(triples).tolist()


def _first_twins(owner: Any, label: Ints, source: Any, target: Ints, edge: Ints) -> Ints:
    """Find twins by 64-bit sums over their neighbours. Only vertices of one graph are ever compared."""
    rng = np.random.default_rng(0)
    of_vertex, of_edge = (
        rng.integers(2**64, size=n, dtype=np.uint64) | 1 for n in (len(label), edge.max(initial=0) + 1)
    )
    around = np.zeros(len(label), np.uint64)
    np.add.at(around, source, of_vertex[target] * of_edge[edge])

    # Twins without an edge between them have the same neighbours.
    order = np.lexsort((around, label, owner))
    opens = np.ones(len(label), bool)
    opens[1:] = (np.diff(around[order]) != 0) | (np.diff(label[order]) != 0) | (np.diff(owner[order]) != 0)
    first = np.empty(len(label), np.int32)
    first[order] = order[opens][np.cumsum(opens) - 1]

    # Twins with an edge between them have the same neighbours but for each other.
    joined = (label[source] == label[target]) & (
        around[source] - of_vertex[target] * of_edge[edge]
        == around[target] - of_vertex[source] * of_edge[edge]
    )
    np.minimum.at(first, source[joined], target[joined])
    return first


def _earlier_twins(first: Ints) -> Ints:
    order = np.argsort(first, kind="stable")
    earlier = np.full(len(first), -1, np.int32)
    follows = np.diff(first[order]) == 0
    earlier[order[1:][follows]] = order[:-1][follows]
    return earlier
