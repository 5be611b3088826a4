"""Connected subgraphs of labelled graphs, counted by minimum image.

A pattern is `(vertex labels, edges)`, where an edge is `(vertex, vertex, label)` and a missing label is None.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from multiprocessing.pool import ThreadPool
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from discrimine.languages.base import Batch, Children, Corpus, Ints, Language, Limits, Longs, Pattern, Vectors
from discrimine.languages.subgraph_arrays import NOTHING, Graphs, Kind, Label, encode, ints, run_starts
from discrimine.languages.subgraph_codes import are_least, least_codes
from discrimine.languages.subgraph_display import as_svg, as_text
from discrimine.languages.subgraph_finding import Finder
from discrimine.languages.subgraph_growth import ARCS_PER_WORD, find_steps, take_steps
from discrimine.languages.vectors import take

LONG_CALL = 2**21
"""Words of embeddings that may take a good part of a second to extend."""


class Embeddings(NamedTuple):
    """Node k's embeddings are `words[starts[k]:starts[k + 1]]`, and each takes `sizes[k]` words."""

    sizes: Ints
    starts: Longs
    words: Ints


def _interruptibly(matches: Embeddings, kernel: Any, *arguments: Any) -> Any:
    """Call a kernel. One pattern's matches are not split, so huge ones get a thread that Ctrl-C leaves."""
    if matches.starts[-1] < LONG_CALL:
        return kernel(*arguments)
    with ThreadPool(1) as pool:
        return pool.apply(kernel, arguments)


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
        self._source_label = np.zeros(len(kinds), np.int32)
        self._source_label[graphs.kind] = np.repeat(graphs.label, np.diff(graphs.arc_starts))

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
        found = self._steps(batch, ints(nodes), limits)
        parent, step = ints(found[:, 0]), ints(found[:, 1:4])
        size = np.maximum(batch.matches.sizes[parent], step[:, 1] + 1)
        n_graphs, load = found[:, 4].copy(), found[:, 5].copy()
        if not len(found) or (limits.binary and not limits.vectors):
            return Children(
                parent, step, size, n_graphs, load, Vectors(run_starts(n_graphs * 0), NOTHING, NOTHING)
            )
        vectors = Vectors(run_starts(n_graphs), *np.empty((2, n_graphs.sum()), np.int32))
        seen = np.zeros((0 if limits.binary else self._largest, size.max()), np.int64)
        self._take(batch.matches, parent, step, bool(limits.binary), seen, *vectors)
        if limits.binary:
            return Children(parent, step, size, n_graphs, load, vectors)
        support = np.add.reduceat(vectors.counts, vectors.starts[:-1], dtype=np.int64)
        return _keep(Children(parent, step, size, support, load, vectors), support >= limits.min_support)

    def effort(self, children: Children) -> int:
        # A minimum image says nothing of how many embeddings there are.
        return int(children.load.sum()) // 2

    def _steps(self, batch: Batch, nodes: Ints, limits: Limits) -> Longs:
        """`find_steps`'s rows for the steps that give a least code."""
        graphs, codes, (_, starts, words) = self.graphs, ints(batch.codes), batch.matches
        cells = 2 * codes.shape[1] * len(graphs.reverse)
        bounds = int(limits.min_support), int(limits.max_size), bool(limits.binary)
        found = np.empty((cells + 16 * len(nodes), 6), np.int64)
        pieces = [found[:0]]
        while len(nodes):
            scratch = np.zeros((cells, 4), np.int64), np.zeros(len(graphs.label), np.int64)
            done, rows = _interruptibly(
                batch.matches, find_steps, graphs, codes, starts, words, nodes, *bounds, *scratch, found
            )
            steps = ints(found[:rows, None, 1:4])
            edges = np.concatenate((codes[found[:rows, 0], 1:], steps), axis=1)
            pieces.append(found[:rows][are_least(edges, graphs.reverse)])
            nodes = nodes[done:]
        return np.concatenate(pieces)

    def _take(self, matches: Embeddings, *arguments: Any) -> None:
        _interruptibly(matches, take_steps, self.graphs, *matches, *arguments)

    def _single_vertices(self, wanted: bool, limits: Limits) -> Children:
        graphs, n_labels = self.graphs, len(self._labels)
        table = graphs.table(graphs.label, graphs.owner, n_labels)
        if limits.binary:
            table.data[:] = 1
        step = np.zeros((n_labels, 3), np.int32)
        step[:, 2] = np.arange(n_labels)
        support = table.sum(axis=1, dtype=np.int64)
        words = np.maximum(1, np.diff(graphs.arc_starts) // ARCS_PER_WORD) * (graphs.earlier_twin < 0)
        load = np.bincount(graphs.label, words, n_labels).astype(np.int64)
        vectors = Vectors(table.indptr.astype(np.int64), ints(table.indices), ints(table.data))
        children = Children(step[:, 0], step, step[:, 0] + 1, support, load, vectors)
        return _keep(children, (support >= limits.min_support) & wanted)

    def follow(self, batch: Batch, parent: Ints, step: Ints, load: Longs, limits: Limits) -> Embeddings:
        graphs = self.graphs
        if batch.codes.shape[1] == 0:
            vertices = np.flatnonzero(np.isin(graphs.label, step[:, 2]) & (graphs.earlier_twin < 0))
            lengths = np.bincount(graphs.label[vertices], minlength=len(self._labels))[step[:, 2]]
            vertices = vertices[np.argsort(graphs.label[vertices], kind="stable")]
            return Embeddings(np.ones(len(parent), np.int32), run_starts(lengths), ints(vertices))
        starts, words = np.zeros(len(parent) + 1, np.int64), np.empty(load.sum(), np.int32)
        unused = np.empty((0, 0), np.int64)
        self._take(batch.matches, ints(parent), ints(step), False, unused, starts, words, NOTHING)
        return Embeddings(ints(np.maximum(batch.matches.sizes[parent], step[:, 1] + 1)), starts, words)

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
        vertices = [names[start:end] for start, end in pairwise(run_starts(is_new.sum(axis=1)).tolist())]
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
        return self.finder.count(patterns)

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.graphs, self._labels, self._kinds)


def _without_edge(edges: Ints, dropped: int) -> tuple[Longs, Ints]:
    """Drop one edge from each graph of (graphs, edges, 3) steps. Returns those whose other edges connect."""
    rest = np.delete(edges, dropped, axis=1)
    room = edges.shape[1] + 1
    ends = rest[:, :, :2] + room * np.arange(len(rest))[:, None, None]
    links = (np.ones(ends[..., 0].size, bool), (ends[..., 0].ravel(), ends[..., 1].ravel()))
    _, piece = connected_components(sparse.coo_array(links, shape=(room * len(rest),) * 2), directed=False)
    whole = np.flatnonzero(np.ptp(piece[ends[..., 0]], axis=1) == 0)
    return whole, ints(rest[whole])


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
        return [tuple(vertices[v] for v in match) for match in corpus.finder.witnesses(pattern)]
