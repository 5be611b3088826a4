"""A dataset in memory, and the draft of one that a reader hands over."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from discrimine.io.source import Source

SAMPLE_COLUMNS = {"events": "events", "trees": "trees", "text": "text", "items": "items", "graphs": "graph"}
"""The column of a native file that holds each kind of sample."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Samples with their labels, names and groups.

    Attributes
    ----------
    X : list or DataFrame
        Per sample a list of events, a list of bracket strings, a text, a set of items or a networkx graph.
        A table is a DataFrame.
    y : array of str, or None if there are no labels
    ids : array of str
    groups : array of str, or None
    kind : "events", "trees", "text", "items", "graphs" or "table"
    times : array of numbers that rise with time, or None
    """

    X: Any
    y: Any
    ids: Any
    groups: Any = None
    kind: str = "events"
    times: Any = None

    def __post_init__(self) -> None:
        for name in ("y", "ids", "groups", "times"):
            if (values := getattr(self, name)) is not None:
                if len(values) != len(self):
                    raise ValueError(f"There are {len(self)} samples but {len(values)} entries in {name}.")
                array = np.asarray(values, dtype=None if name == "times" else getattr(values, "dtype", None))
                object.__setattr__(self, name, array.astype(object) if array.dtype.kind == "U" else array)

    def __len__(self) -> int:
        return len(self.X)

    def __repr__(self) -> str:
        classes = "no labels" if self.y is None else pd.Series(self.y).value_counts().head(8).to_dict()
        return f"<Dataset of {len(self):,} samples, {self.kind}: {classes}>"

    def take(self, rows: Any) -> "Dataset":
        """The samples at the given positions, or where a mask is true."""
        rows = np.arange(len(self))[rows]
        X = self.X.iloc[rows] if isinstance(self.X, pd.DataFrame) else [self.X[row] for row in rows]
        y, groups, times = (
            None if part is None else part[rows] for part in (self.y, self.groups, self.times)
        )
        return Dataset(X, y, self.ids[rows], groups, self.kind, times)

    def fingerprints(self) -> list[Hashable]:
        """One 64-bit hash per sample, equal for identical samples. They hold within one process only."""
        if isinstance(self.X, pd.DataFrame):
            return pd.util.hash_pandas_object(self.X, index=False).tolist()
        freeze: Any = {"items": frozenset, "text": str, "graphs": _freeze_graph}.get(self.kind, tuple)
        return [hash(freeze(sample)) for sample in self.X]


def _freeze_graph(graph: Any) -> Hashable:
    place = {node: str(k) for k, node in enumerate(graph)}
    edges = frozenset((frozenset((place[u], place[v])), label) for u, v, label in graph.edges(data="label"))
    return tuple(label for _, label in graph.nodes(data="label")), edges


@dataclass
class Draft:
    """What a reader found, before the checks that every format shares."""

    source: Source
    kind: str
    X: Any
    labels: Sequence[str] | None = None
    ids: Sequence[str] | None = None
    groups: Sequence[str] | None = None
    times: NDArray[Any] | None = None
    places: Sequence[int] | None = None
    """Per sample, the line that a message about it names."""
    threads: Sequence[Sequence[Hashable]] | None = None
    """Per sample and event, its thread."""

    def place(self, index: int) -> int | None:
        return None if self.places is None else self.places[index]
