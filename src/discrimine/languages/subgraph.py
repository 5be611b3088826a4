"""Connected subgraphs of labelled graphs, counted by minimum image.

A pattern is `(vertex labels, edges)`, where an edge is `(vertex, vertex, label)` and a missing label is None.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from discrimine.errors import LimitError
from discrimine.languages.base import Batch, Children, Corpus, Ints, Language, Limits, Longs, Pattern, Vectors
from discrimine.languages.subgraph_arrays import Graphs, Kind, Label, encode
from discrimine.languages.subgraph_codes import are_least, least_codes
from discrimine.languages.subgraph_display import as_svg, as_text, parts
from discrimine.languages.subgraph_growth import ARCS_PER_WORD, find_steps, take_steps
from discrimine.languages.subgraph_matching import RULED_OUT, Query, count_images, embed
from discrimine.languages.vectors import take

NOTHING = np.empty(0, np.int32)


class Embeddings(NamedTuple):
    """Node k's embeddings are `words[starts[k]:starts[k + 1]]`, and each takes `sizes[k]` words."""

    sizes: Ints
    starts: Longs
    words: Ints


def _ints(values: Any) -> Ints:
    return np.ascontiguousarray(values, np.int32)


def _starts(lengths: Any) -> Longs:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def _keep(children: Children, kept: Any) -> Children:
    parent, step, size, support, load = (column[kept] for column in children[:5])
    return Children(parent, step, size, support, load, take(children.vectors, np.flatnonzero(kept)))


class GraphCorpus(Corpus):
    def __init__(self, graphs: Graphs, labels: list[Label], kinds: list[Kind]) -> None:
        self.graphs = graphs
        self.lengths = np.diff(graphs.vertex_starts).astype(np.int64)
        self._largest = int(self.lengths.max(initial=0))
        self._labels = labels
        self._kinds = kinds
        self._label_ids = {label: i for i, label in enumerate(labels)}
        self._kind_ids = {kind: i for i, kind in enumerate(kinds)}
        self._source_label = _ints([self._label_ids[kind[0]] for kind in kinds])

    def fingerprints(self) -> list[Hashable]:
        graphs = self.graphs
        prints: list[Hashable] = []
        for base, beyond in pairwise(graphs.vertex_starts.tolist()):
            starts = graphs.arc_starts[base : beyond + 1]
            arcs = slice(starts[0], starts[-1])
            fields = (
                graphs.label[base:beyond],
                starts - starts[0],
                graphs.target[arcs] - base,
                graphs.kind[arcs],
            )
            prints.append(tuple(field.tobytes() for field in fields))
        return prints

    def root(self) -> Batch:
        return Batch(np.empty((1, 0, 3), np.int32), None)

    def extend(self, batch: Batch, nodes: Ints, limits: Limits) -> Children:
        if batch.codes.shape[1] == 0:
            return self._single_vertices(len(nodes) > 0, limits)
        found = self._steps(batch, _ints(nodes), limits)
        parent, step = _ints(found[:, 0]), _ints(found[:, 1:4])
        size = np.maximum(batch.matches.sizes[parent], step[:, 1] + 1)
        n_graphs, load = found[:, 4].copy(), found[:, 5].copy()
        if not len(found) or (limits.binary and not limits.vectors):
            return Children(
                parent, step, size, n_graphs, load, Vectors(_starts(n_graphs * 0), NOTHING, NOTHING)
            )
        vectors = Vectors(_starts(n_graphs), *np.empty((2, n_graphs.sum()), np.int32))
        seen = np.zeros((0 if limits.binary else self._largest, size.max()), np.int64)
        take_steps(self.graphs, *batch.matches, parent, step, bool(limits.binary), seen, *vectors)
        if limits.binary:
            return Children(parent, step, size, n_graphs, load, vectors)
        support = np.add.reduceat(vectors.counts, vectors.starts[:-1], dtype=np.int64)
        return _keep(Children(parent, step, size, support, load, vectors), support >= limits.min_support)

    def _steps(self, batch: Batch, nodes: Ints, limits: Limits) -> Longs:
        """`find_steps`'s rows for the steps that give a least code."""
        graphs, codes, (_, starts, words) = self.graphs, _ints(batch.codes), batch.matches
        cells = 2 * codes.shape[1] * len(graphs.reverse)
        bounds = int(limits.min_support), int(limits.max_size), bool(limits.binary)
        found = np.empty((cells + 16 * len(nodes), 6), np.int64)
        pieces = [found[:0]]
        while len(nodes):
            scratch = np.zeros((cells, 4), np.int64), np.zeros(len(graphs.label), np.int64)
            done, rows = find_steps(graphs, codes, starts, words, nodes, *bounds, *scratch, found)
            steps = _ints(found[:rows, None, 1:4])
            edges = np.concatenate((codes[found[:rows, 0], 1:], steps), axis=1)
            pieces.append(found[:rows][are_least(edges, graphs.reverse)])
            nodes = nodes[done:]
        return np.concatenate(pieces)

    def _single_vertices(self, wanted: bool, limits: Limits) -> Children:
        graphs, n_labels = self.graphs, len(self._labels)
        table = self._table(graphs.label, graphs.owner, n_labels)
        if limits.binary:
            table.data[:] = 1
        step = np.zeros((n_labels, 3), np.int32)
        step[:, 2] = np.arange(n_labels)
        support = table.sum(axis=1, dtype=np.int64)
        words = np.maximum(1, graphs.widest[graphs.owner] // ARCS_PER_WORD) * (graphs.earlier_twin < 0)
        load = np.bincount(graphs.label, words, n_labels).astype(np.int64)
        vectors = Vectors(table.indptr.astype(np.int64), _ints(table.indices), _ints(table.data))
        children = Children(step[:, 0], step, step[:, 0] + 1, support, load, vectors)
        return _keep(children, (support >= limits.min_support) & wanted)

    def _table(self, keys: Ints, owners: Ints, n_keys: int) -> sparse.csr_array:
        """How often each key occurs in each graph."""
        return sparse.csr_array(
            (np.ones(len(keys), np.int32), (keys, owners)), shape=(n_keys, self.n_samples)
        )

    def follow(self, batch: Batch, parent: Ints, step: Ints, load: Longs, limits: Limits) -> Embeddings:
        graphs = self.graphs
        if batch.codes.shape[1] == 0:
            vertices = np.flatnonzero(np.isin(graphs.label, step[:, 2]) & (graphs.earlier_twin < 0))
            lengths = np.bincount(graphs.label[vertices], minlength=len(self._labels))[step[:, 2]]
            vertices = vertices[np.argsort(graphs.label[vertices], kind="stable")]
            return Embeddings(np.ones(len(parent), np.int32), _starts(lengths), _ints(vertices))
        starts, words = np.zeros(len(parent) + 1, np.int64), np.empty(load.sum(), np.int32)
        unused = np.empty((0, 0), np.int64)
        take_steps(graphs, *batch.matches, _ints(parent), _ints(step), False, unused, starts, words, NOTHING)
        return Embeddings(_ints(np.maximum(batch.matches.sizes[parent], step[:, 1] + 1)), starts, words)

    def decode(self, codes: Ints) -> list[Pattern]:
        # Patterns share few distinct steps, so each is built once and handed out by numpy.
        n_codes, depth, _ = codes.shape
        shape = depth, depth, max(1, len(self._kinds))
        which, keys = pd.factorize(np.ravel_multi_index(tuple(codes[:, 1:].T), shape).ravel())
        steps = np.column_stack(np.unravel_index(keys, shape)).tolist()
        edges = np.fromiter(((a, b, self._kinds[kind][1]) for a, b, kind in steps), object, len(steps))
        columns = edges[which.reshape(depth - 1, n_codes)].tolist()
        labels = np.column_stack((codes[:, 0, 2], self._source_label[self.graphs.reverse][codes[:, 1:, 2]]))
        is_new = codes[:, :, 0] <= codes[:, :, 1]
        names = tuple(np.fromiter(self._labels, object, len(self._labels))[labels[is_new]].tolist())
        vertices = [names[start:end] for start, end in pairwise(_starts(is_new.sum(axis=1)).tolist())]
        return list(zip(vertices, zip(*columns, strict=True) if columns else [()] * n_codes, strict=True))

    def reduce(self, codes: Ints) -> tuple[Longs, Ints]:
        n_codes, depth, _ = codes.shape
        if depth == 1 or n_codes == 0:
            return np.empty(0, np.int64), np.empty((0, depth - 1, 3), np.int32)
        edges = codes[:, 1:]
        if depth == 2:
            container = np.tile(np.arange(n_codes), 2)
            kinds = np.concatenate((edges[:, 0, 2], self.graphs.reverse[edges[:, 0, 2]]))
            shorter = np.empty((len(container), 0, 3), np.int32)
        else:
            pieces = [_without_edge(edges, dropped) for dropped in range(depth - 1)]
            container = np.concatenate([index for index, _ in pieces])
            shorter = np.concatenate([least_codes(rest, self.graphs.reverse) for _, rest in pieces])
            kinds = shorter[:, 0, 2]
        opening = np.zeros((len(container), 1, 3), np.int32)
        opening[:, 0, 2] = self._source_label[kinds]
        return container, np.concatenate((opening, shorter), axis=1)

    def count(self, patterns: Sequence[Pattern]) -> Vectors:
        samples, counts = [NOTHING], [NOTHING]
        for pattern in patterns:
            query = self._query(pattern)
            within = NOTHING if query is None else self._candidates(query)
            found = NOTHING if query is None else self._count(pattern, query, within)[0]
            samples.append(within[found > 0])
            counts.append(found[found > 0])
        return Vectors(
            _starts([len(s) for s in samples[1:]]), np.concatenate(samples), np.concatenate(counts)
        )

    def witnesses(self, pattern: Pattern) -> list[list[int]]:
        """In the first graph, one embedding per image of the pattern vertex that has the fewest."""
        query = self._query(pattern)
        if query is None:
            return []
        counts, rarest = self._count(pattern, query, np.zeros(1, np.int32))
        found = []
        for vertex in np.flatnonzero(query.status[rarest] != RULED_OUT).tolist() if counts[0] else []:
            query.effort[0] = np.iinfo(np.int64).max  # counting has just shown that the search ends
            if embed(self.graphs, query, 0, rarest, vertex):
                found.append(query.state[0].tolist())
        return found

    def _query(self, pattern: Pattern) -> Query | None:
        """None if the pattern has a label, or an edge between two labels, that no graph has."""
        labels, edges = parts(pattern)
        arcs = np.full((len(labels), len(labels)), -1, np.int32)
        for a, b, label in edges:
            kind = self._kind_ids.get((labels[a], label, labels[b]))
            if kind is None:
                return None
            arcs[a, b], arcs[b, a] = kind, self.graphs.reverse[kind]
        if labels[0] not in self._label_ids:
            return None
        return Query(
            label=_ints([self._label_ids[label] for label in labels]),
            arcs=arcs,
            status=np.zeros((len(labels), self._largest), np.int8),
            taken=np.zeros(self._largest, np.int8),
            state=np.empty((4, len(labels)), np.int32),
            effort=np.zeros(1, np.int64),
        )

    @cached_property
    def _kind_table(self) -> sparse.csr_array:
        owners = np.repeat(self.graphs.owner, np.diff(self.graphs.arc_starts))
        return self._table(self.graphs.kind, owners, len(self._kinds))

    def _candidates(self, query: Query) -> Ints:
        """The graphs that have enough arcs of each of the pattern's kinds."""
        within, table = None, self._kind_table
        for kind, needed in zip(*np.unique(query.arcs[query.arcs >= 0], return_counts=True), strict=True):
            row = slice(table.indptr[kind], table.indptr[kind + 1])
            enough = table.indices[row][table.data[row] >= needed]
            within = enough if within is None else np.intersect1d(within, enough, assume_unique=True)
        return _ints(np.arange(self.n_samples) if within is None else within)

    def _count(self, pattern: Pattern, query: Query, samples: Ints) -> tuple[Ints, int]:
        counts, done, rarest = np.zeros(len(samples), np.int32), 0, 0
        while done < len(samples):
            more, rarest = count_images(self.graphs, query, samples[done:], counts[done:])
            done += more
            if counts[done - 1] < 0:
                raise LimitError(
                    f"Sample {samples[done - 1]} (counting from 0) is too dense to match {as_text(pattern)} "
                    "in reasonable time. Use a smaller max_size, or labels that tell more vertices apart."
                )
        return counts, rarest


def _without_edge(edges: Ints, dropped: int) -> tuple[Longs, Ints]:
    """Drop one edge from each graph of (graphs, edges, 3) steps. Returns those whose other edges connect."""
    rest = np.delete(edges, dropped, axis=1)
    room = edges.shape[1] + 1
    ends = rest[:, :, :2] + room * np.arange(len(rest))[:, None, None]
    links = (np.ones(ends[..., 0].size, bool), (ends[..., 0].ravel(), ends[..., 1].ravel()))
    _, piece = connected_components(sparse.coo_array(links, shape=(room * len(rest),) * 2), directed=False)
    whole = np.flatnonzero(np.ptp(piece[ends[..., 0]], axis=1) == 0)
    return whole, _ints(rest[whole])


@dataclass(frozen=True)
class Subgraph(Language):
    """Connected subgraphs, not necessarily induced, of undirected networkx graphs.

    Parameters
    ----------
    vertex_label, edge_label
        The attribute that holds the label, or None to ignore labels. A missing label matches only another.
    """

    name: ClassVar[str] = "subgraph"
    grows_in_place: ClassVar[bool] = True

    vertex_label: str | None = "label"
    edge_label: str | None = "label"

    def __post_init__(self) -> None:
        for option in (self.vertex_label, self.edge_label):
            if not isinstance(option, str | None):
                raise ValueError(
                    f"vertex_label and edge_label name an attribute or are None, not {option!r}."
                )

    def index(self, X: Any) -> GraphCorpus:
        return GraphCorpus(*encode(X, self.vertex_label, self.edge_label))

    def show(self, pattern: Pattern) -> str:
        return as_text(pattern)

    def draw(self, pattern: Pattern) -> str:
        """The pattern as an SVG element."""
        return as_svg(pattern)

    def locate(self, sample: Any, pattern: Pattern) -> list[tuple[Any, ...]]:
        """As many matches as the count, each the sample's vertices in the order of the pattern's."""
        corpus, vertices = self.index([sample]), list(sample)
        return [tuple(vertices[v] for v in match) for match in corpus.witnesses(pattern)]
