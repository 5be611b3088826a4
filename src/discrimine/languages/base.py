"""What the search asks of a pattern language.

A language orders its patterns in a tree. The root is the empty pattern, and a child adds one *step* (a
fixed number of integers) to its parent's *code*. Every pattern is reached by exactly one code, and its count
in a sample is never above its parent's.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]
Pattern = Hashable
"""A pattern as users see it: a string, or nested tuples of strings and numbers. It holds labels, not ids."""

NO_SIZE_LIMIT = 2**30


class Limits(NamedTuple):
    """Which children the search wants, and what it wants to know of them."""

    min_support: int
    max_size: int = NO_SIZE_LIMIT
    binary: bool = False
    """A sample counts at most once, towards the support and in the vectors."""
    vectors: bool = True
    """False when only supports are wanted: `Children.vectors` may then hold anything."""


class Vectors(NamedTuple):
    """Sparse counts. Vector k is entries `starts[k]:starts[k + 1]`, by rising sample, without zeros."""

    starts: Longs
    samples: Ints
    counts: Ints


class Batch(NamedTuple):
    """Nodes of one depth, with the match lists from which their children are found."""

    codes: Ints
    """Shape (nodes, depth, step width)."""
    matches: Any
    """Whatever the language needs. The search only hands it back, possibly from several threads."""


class Children(NamedTuple):
    """The frequent children of some nodes of a batch, by rising parent and then in the language's order."""

    parent: Ints
    """Index into the batch."""
    step: Ints
    """Shape (children, step width)."""
    size: Ints
    support: Longs
    load: Longs
    """An upper bound on the 32-bit words that the child's match list takes. Batches are cut by it."""
    vectors: Vectors


class Corpus(ABC):
    """Samples, encoded for one language. Nothing in it changes once it is built."""

    lengths: Longs
    """Per sample, what `normalize` divides its counts by: its events, trees, items or vertices."""

    @property
    def n_samples(self) -> int:
        return len(self.lengths)

    @property
    def n_units(self) -> int:
        """The number that a fractional `min_support` is taken of."""
        return self.n_samples

    @abstractmethod
    def fingerprints(self) -> list[Hashable]:
        """One value per sample, equal for identical samples only."""

    @abstractmethod
    def root(self) -> Batch:
        """The batch of the empty pattern alone: codes of shape (1, 0, step width)."""

    @abstractmethod
    def extend(self, batch: Batch, nodes: Ints, limits: Limits) -> Children:
        """Find and count the children, within `limits`, of `nodes` (rising indices into the batch)."""

    @abstractmethod
    def follow(self, batch: Batch, parent: Ints, step: Ints, load: Longs, limits: Limits) -> Any:
        """Build the `matches` of a batch made of the given children: some of `extend`'s, in its order."""

    def effort(self, children: Children) -> int:
        """The work that finding these children took, in matches of a sequence pattern."""
        return int(children.support.sum())

    def descend(self, batch: Batch, parent: Ints, step: Ints, load: Longs, limits: Limits) -> Batch:
        """The batch made of the given children."""
        codes = np.concatenate([batch.codes[parent], step[:, None, :]], axis=1)
        return Batch(codes, self.follow(batch, parent, step, load, limits))

    @abstractmethod
    def decode(self, codes: Ints) -> list[Pattern]:
        """The patterns that codes of shape (nodes, depth, step width) stand for."""

    @abstractmethod
    def count(self, patterns: Sequence[Pattern]) -> Vectors:
        """Count given patterns. They may come from other samples and hold labels that these lack."""

    @abstractmethod
    def reduce(self, codes: Ints) -> tuple[Longs, Ints]:
        """List the patterns that each code contains and that are one step shorter, to test closedness.

        Returns the index into `codes` of each one's container, and their codes. Repeats are harmless.
        """


@dataclass(frozen=True)
class Language(ABC):
    """A kind of pattern, and how to count it. Its fields are its options, which model files keep."""

    name: ClassVar[str]
    grows_in_place: ClassVar[bool] = False
    """Whether a step can leave the size unchanged, as an edge that closes a ring does."""

    @abstractmethod
    def index(self, X: Any) -> Corpus:
        """Check and encode samples. A bad one raises `SampleError`."""

    @abstractmethod
    def show(self, pattern: Pattern) -> str:
        """The pattern as one readable line."""

    @abstractmethod
    def locate(self, sample: Any, pattern: Pattern) -> list[tuple[Any, ...]]:
        """Where the pattern matches: per match its event positions, (tree index,), items or vertices."""

    def alone(self, sample: Any) -> Any:
        """What `index` takes for a corpus of this one sample."""
        return [sample]

    def restore(self, stored: Any) -> Pattern:
        """Rebuild a pattern from the form that JSON gave it."""
        return tuple(self.restore(part) for part in stored) if isinstance(stored, list) else stored

    def describe(self) -> dict[str, Any]:
        """The name and the options, as a model file keeps them."""
        return {"name": self.name, **asdict(self)}
