"""A pattern language of the user's own, in plain Python. docs/languages.md has a worked example."""

import hashlib
import struct
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence, Sized
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import joblib
import numpy as np
import pandas as pd

from discrimine.languages import CLASSES
from discrimine.languages.base import Batch, Children, Corpus, Ints, Language, Limits, Longs, Pattern, Vectors
from discrimine.languages.values import plain, rank

ROOT = ()
LOAD_PER_SAMPLE = 64
"""More words than a sample takes in a match list. Python is slow, so batches must be small."""
EFFORT_PER_COUNT = 256
"""About how many matches a compiled language finds in the time of one count in Python."""

Counts = dict[int, int]
"""A pattern's count in the samples that hold it, by rising sample."""
Step = tuple[int, int]
"""A pattern's 64-bit digest. Unlike a running number, it does not depend on which thread came first."""


class LanguageError(ValueError):
    """A user's language breaks a rule that the search relies on."""


@dataclass(frozen=True)
class CustomLanguage(Language):
    """Subclass this and write `children` and `count`. Options are the fields of a frozen dataclass.

    A pattern is text, a number or a tuple of those, and its size is its number of steps from the empty tuple.
    A sample is anything; a DataFrame's rows arrive as dictionaries. `name` defaults to the class's name.
    """

    name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__)
        if cls.name in CLASSES:
            raise LanguageError(f"{cls.name!r} is the name of a built-in language. Choose another.")
        if "__init__" in vars(cls) and "__dataclass_fields__" not in vars(cls):
            raise LanguageError(
                f"{cls.__name__} defines __init__, so a model file would lose its options. "
                "Declare them as fields, under @dataclass(frozen=True)."
            )

    @abstractmethod
    def children(self, pattern: Any, sample: Any) -> Iterable[Any]:
        """The patterns one step longer than `pattern` that may occur in `sample`. The first call gets `()`.

        No pattern may be the child of two. Repeats, and children that do not occur, are harmless.
        """

    @abstractmethod
    def count(self, pattern: Any, sample: Any) -> int:
        """How often `pattern` occurs in `sample`: never more often than its parent."""

    def parts(self, pattern: Any) -> Iterable[Any]:
        """The patterns one step shorter, besides its parent, that `pattern` contains: for closedness."""
        return ()

    def length(self, sample: Any) -> int:
        """What `normalize` divides the sample's counts by."""
        return len(sample) if isinstance(sample, Sized) else 1

    def show(self, pattern: Any) -> str:
        return " ".join(map(str, pattern)) if isinstance(pattern, tuple) else str(pattern)

    def locate(self, sample: Any, pattern: Any) -> list[tuple[Any, ...]]:
        """Per match, its positions in the sample. Without this, `explain` gives counts only."""
        return []

    def alone(self, sample: Any) -> Any:
        if isinstance(sample, pd.DataFrame):
            return sample
        return [sample.to_dict() if isinstance(sample, pd.Series) else sample]

    def index(self, X: Any) -> "CustomCorpus":
        return CustomCorpus(self, X.to_dict("records") if isinstance(X, pd.DataFrame) else list(X))


class Known(NamedTuple):
    pattern: Pattern
    code: tuple[Step, ...]
    parent: Pattern


def _step(pattern: Pattern) -> Step:
    return struct.unpack("ii", hashlib.blake2b(repr(pattern).encode(), digest_size=8).digest())


def _vectors(columns: Sequence[Counts]) -> Vectors:
    samples = np.array([sample for column in columns for sample in column], np.int32)
    counts = np.array([count for column in columns for count in column.values()], np.int32)
    return Vectors(np.cumsum([0, *map(len, columns)], dtype=np.int64), samples, counts)


class CustomCorpus(Corpus):
    """A batch's matches are each node's `Counts`. Frequent patterns are remembered by digest."""

    def __init__(self, language: CustomLanguage, samples: list[Any]) -> None:
        self.language, self.samples = language, samples
        self.lengths = np.array([language.length(sample) for sample in samples], np.int64)
        self._known: dict[Step, Known] = {}

    def fingerprints(self) -> list[Hashable]:
        return [joblib.hash(sample) for sample in self.samples]

    def root(self) -> Batch:
        return Batch(np.empty((1, 0, 2), np.int32), [dict.fromkeys(range(self.n_samples), 2**31 - 1)])

    def extend(self, batch: Batch, nodes: Ints, limits: Limits) -> Children:
        size = batch.codes.shape[1] + 1
        parents, steps, columns = [], [], []
        for node in nodes.tolist() if size <= limits.max_size else []:
            parent = self._at(batch.codes[node])
            for child, counts in self.tally(parent.pattern, batch.matches[node]).items():
                column = dict.fromkeys(counts, 1) if limits.binary else counts
                if sum(column.values()) >= limits.min_support:
                    parents.append(node)
                    steps.append(self.remember(child, parent).code[-1])
                    columns.append(column)
        return Children(
            parent=np.array(parents, np.int32),
            step=np.array(steps, np.int32).reshape(-1, 2),
            size=np.full(len(parents), size, np.int32),
            support=np.array([sum(column.values()) for column in columns], np.int64),
            load=np.array([LOAD_PER_SAMPLE * len(column) for column in columns], np.int64),
            vectors=_vectors(columns),
        )

    def effort(self, children: Children) -> int:
        return EFFORT_PER_COUNT * len(children.vectors.samples)

    def tally(self, pattern: Pattern, counts: Counts) -> dict[Pattern, Counts]:
        """The counts of a pattern's children, in a fixed order."""
        found: dict[Pattern, Counts] = defaultdict(dict)
        for sample, ceiling in counts.items():
            for child in self._children(pattern, sample):
                if count := self.count_below(child, sample, pattern, ceiling):
                    found[child][sample] = count
        return {child: found[child] for child in sorted(found, key=rank)}

    def _children(self, pattern: Pattern, sample: int) -> set[Pattern]:
        children = list(self.language.children(pattern, self.samples[sample]) or ())
        try:
            return set(map(plain, children))
        except TypeError as cause:
            raise LanguageError(f"A pattern of {self.language.name} {cause}.") from None

    def count_below(self, pattern: Pattern, sample: int, container: Pattern, ceiling: int) -> int:
        count = self._count(pattern, sample)
        if count > ceiling:
            raise LanguageError(
                f"A count of {self.language.name} grows: in sample {sample} (counting from 0), {pattern!r} "
                f"counts {count} but {container!r} only {ceiling}. The search would miss patterns."
            )
        return count

    def _count(self, pattern: Pattern, sample: int) -> int:
        count = self.language.count(pattern, self.samples[sample])
        if not isinstance(count, int | np.integer | np.bool_) or not 0 <= count < 2**31:
            raise LanguageError(
                f"{self.language.name}.count must return a whole number from 0 to 2**31 - 1, "
                f"but gave {count!r:.60} for {pattern!r} in sample {sample} (counting from 0)."
            )
        return int(count)

    def counts(self, pattern: Pattern, samples: Iterable[int]) -> Counts:
        return {sample: count for sample in samples if (count := self._count(pattern, sample))}

    def remember(self, pattern: Pattern, parent: Known) -> Known:
        step = _step(pattern)
        known = self._known.setdefault(step, Known(pattern, (*parent.code, step), parent.pattern))
        if known.parent != parent.pattern or pattern == ROOT:
            raise LanguageError(
                f"{self.language.name} gives a duplicate pattern: {pattern!r} is a child of both "
                f"{known.parent!r} and {parent.pattern!r}. Extend patterns in one order only."
            )
        return known

    def _at(self, code: Ints) -> Known:
        return self._known[tuple(code[-1].tolist())] if len(code) else Known(ROOT, (), None)

    def follow(self, batch: Batch, parent: Ints, step: Ints, load: Longs, limits: Limits) -> list[Counts]:
        patterns = self.decode(step[:, None])
        return [self.counts(p, batch.matches[node]) for p, node in zip(patterns, parent, strict=True)]

    def decode(self, codes: Ints) -> list[Pattern]:
        return [self._at(code).pattern for code in codes]

    def count(self, patterns: Sequence[Pattern]) -> Vectors:
        return _vectors([self.counts(pattern, range(self.n_samples)) for pattern in patterns])

    def reduce(self, codes: Ints) -> tuple[Longs, Ints]:
        depth = codes.shape[1] - 1
        container, shorter = [], []
        for index, known in enumerate(map(self._at, codes)):
            parts = [self._known.get(_step(plain(part))) for part in self.language.parts(known.pattern)]
            for code in [known.code[:-1], *(part.code for part in parts if part and len(part.code) == depth)]:
                container.append(index)
                shorter.append(code)
        return np.array(container, np.int64), np.array(shorter, np.int32).reshape(len(shorter), depth, 2)
