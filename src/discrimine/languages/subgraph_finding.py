"""Counting and locating given subgraph patterns."""

from collections.abc import Sequence

import numpy as np

from discrimine.errors import LimitError
from discrimine.languages.base import Ints, Pattern, Vectors
from discrimine.languages.subgraph_arrays import NOTHING, Graphs, Kind, Label, ints, run_starts
from discrimine.languages.subgraph_display import as_text, parts
from discrimine.languages.subgraph_matching import RULED_OUT, Query, count_images, embed


class Finder:
    def __init__(self, graphs: Graphs, labels: list[Label], kinds: list[Kind]) -> None:
        self.graphs = graphs
        self._largest = int(np.diff(graphs.vertex_starts).max(initial=0))
        self._label_ids = {label: i for i, label in enumerate(labels)}
        self._kind_ids = {kind: i for i, kind in enumerate(kinds)}
        owners = np.repeat(graphs.owner, np.diff(graphs.arc_starts))
        self._kind_table = graphs.table(graphs.kind, owners, len(kinds))

    def count(self, patterns: Sequence[Pattern]) -> Vectors:
        samples, counts = [NOTHING], [NOTHING]
        for pattern in patterns:
            query = self._query(pattern)
            within = NOTHING if query is None else self._candidates(query)
            found = NOTHING if query is None else self._count(pattern, query, within)[0]
            samples.append(within[found > 0])
            counts.append(found[found > 0])
        return Vectors(
            run_starts([len(s) for s in samples[1:]]), np.concatenate(samples), np.concatenate(counts)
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
            label=ints([self._label_ids[label] for label in labels]),
            arcs=arcs,
            status=np.zeros((len(labels), self._largest), np.int8),
            taken=np.zeros(self._largest, np.int8),
            state=np.empty((4, len(labels)), np.int32),
            effort=np.zeros(1, np.int64),
        )

    def _candidates(self, query: Query) -> Ints:
        """The graphs that have enough arcs of each of the pattern's kinds."""
        within, table = None, self._kind_table
        for kind, needed in zip(*np.unique(query.arcs[query.arcs >= 0], return_counts=True), strict=True):
            row = slice(table.indptr[kind], table.indptr[kind + 1])
            enough = table.indices[row][table.data[row] >= needed]
            within = enough if within is None else np.intersect1d(within, enough, assume_unique=True)
        return ints(np.arange(len(self.graphs.widest)) if within is None else within)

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
