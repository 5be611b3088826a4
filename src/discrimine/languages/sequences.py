"""The corpus of every language whose patterns are lists of symbols, and their common ground."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from discrimine.errors import DataError
from discrimine.languages import scanning
from discrimine.languages.base import Batch, Children, Corpus, Ints, Language, Limits, Longs, Pattern, Vectors
from discrimine.languages.symbols import SymbolLists, encode
from discrimine.languages.vectors import concatenate, take

NOTHING = np.zeros(0, np.int32)
EVERYTHING = Limits(min_support=1)
COUNTING_LOAD = 2**22
"""Words of match lists that counting builds at a time."""


class SequenceCorpus(Corpus):
    """A step is one symbol. A batch's matches are (rows, bounds): node k has rows bounds[k]:bounds[k + 1]."""

    def __init__(self, lists: SymbolLists, rule: int, reach: int = scanning.ANY) -> None:
        self.lists, self.rule, self.reach = lists, rule, reach
        self._views: dict[tuple[int, bool], SymbolLists] = {}
        self.lengths = np.diff(lists.offsets)
        self.vocabulary = np.array(lists.vocabulary, dtype=object)
        self.ids = {symbol: index for index, symbol in enumerate(lists.vocabulary)}

    def fingerprints(self) -> list[Hashable]:
        return [self.lists.symbols[a:b].tobytes() for a, b in pairwise(self.lists.offsets.tolist())]

    def root(self) -> Batch:
        return Batch(np.empty((1, 0, 1), np.int32), None)

    def _scan(self, batch: Batch, limits: Limits) -> tuple[SymbolLists, Ints, Longs, tuple[int, int, bool]]:
        """The lists to scan, the batch's matches in them, and the kernels' rule, reach and `at_root`."""
        key = limits.min_support, limits.binary
        if key not in self._views:
            # Without a limit on gaps, a symbol that no pattern can hold may as well not be there.
            removable = self.reach == scanning.ANY and limits.min_support > 1
            self._views[key] = self.lists.without_rare(*key) if removable else self.lists
        lists = self._views[key]
        presence_only = limits.binary and self.rule == scanning.GAPPED and self.reach == scanning.ANY
        options = scanning.EARLIEST if presence_only else self.rule, self.reach, batch.matches is None
        if batch.matches is not None:
            return lists, batch.matches[0], batch.matches[1], options
        begins, ends = lists.offsets[:-1], lists.offsets[1:]
        rows = np.column_stack([np.arange(self.n_samples), begins, begins - 1, ends]).astype(np.int32)
        return lists, rows, np.array([0, len(rows)]), options

    def extend(self, batch: Batch, nodes: Ints, limits: Limits) -> Children:
        lists, *matches, options = self._scan(batch, limits)
        size = batch.codes.shape[1] + 1
        todo = nodes.astype(np.int32) if size <= limits.max_size else np.empty(0, np.int32)
        # One more than the symbols: the scan writes past the last touched one without looking.
        tables = np.zeros((7, len(self.vocabulary) + 1), np.int64)
        tables[0] = -1
        entries = np.empty((min(len(lists.symbols), self.n_samples * len(self.vocabulary)), 4), np.int32)
        rows = np.empty((tables.shape[1] + 2**16, 5), np.int64)
        cells = np.empty((2, len(entries) + 2**20), np.int32)
        wishes = limits.min_support, limits.binary, limits.vectors
        supports_only = options[0] == scanning.EARLIEST and not limits.vectors
        lasts = lists.last_occurrences if supports_only else (NOTHING, NOTHING)
        found: list[Longs] = []
        vectors = []
        while len(todo) or not found:
            done, n_rows, n_cells = scanning.extend(
                *lasts, lists.text, *matches, todo, *options, *wishes, tables, entries, rows, cells
            )
            found.append(rows[:n_rows].T.copy())
            vectors.append(Vectors(np.append(0, rows[:n_rows, 4]), *cells[:, :n_cells].copy()))
            todo = todo[done:]
        parent, symbol, support, load, _ = np.concatenate(found, axis=1)
        step, sizes = symbol.astype(np.int32)[:, None], np.full(len(parent), size, np.int32)
        return Children(parent.astype(np.int32), step, sizes, support, load, concatenate(vectors))

    def follow(self, batch: Batch, parent: Ints, step: Ints, load: Longs, limits: Limits) -> Any:
        bounds = np.append(0, np.cumsum(load // scanning.MATCH_WORDS))
        rows = np.empty((bounds[-1], scanning.MATCH_WORDS), np.int32)
        lists, *matches, options = self._scan(batch, limits)
        cursors = np.full(len(self.vocabulary), -1, np.int64)
        scanning.follow(lists.text, *matches, parent, step.ravel(), *options, cursors, rows, bounds)
        if options[0] == scanning.GAPPED:
            scanning.hand_over(rows, bounds, lists.offsets)
        return rows, bounds

    def decode(self, codes: Ints) -> list[Pattern]:
        return list(zip(*self.vocabulary[codes[:, :, 0].T].tolist(), strict=True))

    def code(self, pattern: Any) -> list[int]:
        """The steps that lead to a pattern, with -1 for a symbol that no sample holds."""
        code = [self.ids.get(symbol, -1) for symbol in pattern]
        for symbol in (symbol for symbol in pattern if symbol not in self.ids):
            # Files give text where a program may have given numbers. Counting zero would be silently wrong.
            if self._spellings.get(str(symbol), symbol) != symbol:
                raise DataError(
                    f"The model knows {symbol!r}, and these samples hold {self._spellings[str(symbol)]!r}. "
                    f"Convert them to {type(symbol).__name__}, as the training samples were."
                )
        return code

    @cached_property
    def _spellings(self) -> dict[str, Any]:
        return {str(symbol): symbol for symbol in self.ids}

    def count(self, patterns: Sequence[Pattern]) -> Vectors:
        codes = [self.code(pattern) for pattern in patterns]
        sizes = np.array([len(code) for code in codes], np.int64)
        steps = np.full((len(codes), sizes.max(initial=0)), -1, np.int64)
        steps[np.arange(steps.shape[1]) < sizes[:, None]] = [step for code in codes for step in code]
        parts = [Vectors(np.zeros(2, np.int64), np.empty(0, np.int32), np.empty(0, np.int32))]
        place, n_found = np.zeros(len(codes), np.int64), 1  # a pattern that is not met keeps the empty vector
        # An entry is a batch yet to be built, the patterns that pass through it, and the node of each.
        stack: list[tuple[Callable[[], Batch], Longs, Longs]] = [
            (self.root, np.arange(len(codes)), np.zeros(len(codes), np.int64))
        ]
        while stack and len(codes):
            build, walkers, nodes = stack.pop()
            batch = build()
            depth = batch.codes.shape[1]
            children = self.extend(batch, np.arange(len(batch.codes), dtype=np.int32), EVERYTHING)
            child = self._find(children, nodes, steps[walkers, depth])
            walkers, child = walkers[child >= 0], child[child >= 0]
            arrived = sizes[walkers] == depth + 1
            parts.append(take(children.vectors, child[arrived]))
            place[walkers[arrived]] = n_found + np.arange(arrived.sum())
            n_found += arrived.sum()
            walkers, child = walkers[~arrived], child[~arrived]
            wanted, nodes = np.unique(child, return_inverse=True)
            share = np.cumsum(children.load[wanted]) // COUNTING_LOAD
            for part in np.unique(share):
                chosen, here = wanted[share == part], share[nodes] == part
                link = batch, children.parent[chosen], children.step[chosen], children.load[chosen]
                stack.append(
                    (
                        partial(self.descend, *link, EVERYTHING),
                        walkers[here],
                        nodes[here] - np.argmax(share == part),
                    )
                )
        return take(concatenate(parts), place)

    def _find(self, children: Children, nodes: Longs, symbols: Longs) -> Longs:
        """Which child each (node, symbol) is, or -1."""
        width = len(self.vocabulary) + 1
        keys = np.append(
            children.parent.astype(np.int64) * width + children.step[:, 0] + 1, np.iinfo(np.int64).max
        )
        order = np.argsort(keys)
        sought = nodes * width + symbols + 1
        nearest = order[np.searchsorted(keys, sought, sorter=order)]
        return np.where(keys[nearest] == sought, nearest, -1)

    def reduce(self, codes: Ints) -> tuple[Longs, Ints]:
        n, depth, _ = codes.shape
        # Under a gap limit, a pattern without one of its inner events may no longer match.
        places = range(depth) if self.reach == scanning.ANY else sorted({0, depth - 1})
        shorter = np.concatenate([np.delete(codes, place, axis=1) for place in places])
        return np.tile(np.arange(n), len(places)), shorter

    def positions(self, pattern: Any) -> list[tuple[int, ...]]:
        """The positions of each counted match, in a corpus of one sample."""
        batch, levels = self.root(), []
        for symbol in self.code(pattern):
            children = self.extend(batch, np.zeros(1, np.int32), EVERYTHING)
            hit = children.step[:, 0] == symbol
            if not hit.any():
                return []
            batch = self.descend(
                batch, children.parent[hit], children.step[hit], children.load[hit], EVERYTHING
            )
            levels.append(batch.matches[0][:, scanning.END])
        # Every match grew from the last match of its parent that ends before it.
        path = [levels.pop()]
        for ends in reversed(levels):
            path.insert(0, ends[np.searchsorted(ends, path[0]) - 1])
        counted: list[tuple[int, ...]] = []
        for match in zip(*(level.tolist() for level in path), strict=True):
            if self.rule != scanning.GAPPED or not counted or match[0] > counted[-1][-1]:
                counted.append(match)
        return counted


@dataclass(frozen=True)
class SequenceLanguage(Language):
    """A language on lists of events. A pattern is a tuple of events."""

    @abstractmethod
    def corpus(self, lists: SymbolLists) -> SequenceCorpus:
        """The corpus of samples that are already encoded."""

    def index(self, X: Any) -> SequenceCorpus:
        return self.corpus(encode(X, "event", ordered=True))

    def locate(self, sample: Any, pattern: Pattern) -> list[tuple[Any, ...]]:
        return self.index([sample]).positions(pattern)
