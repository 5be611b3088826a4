"""Lists of events or items, encoded as integers."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Set, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import Any

import numpy as np

from discrimine.errors import DataError, LimitError, SampleError
from discrimine.languages import scanning
from discrimine.languages.base import Ints, Longs

MAX_SYMBOLS_IN_ALL = 2**31 - 2
"""Positions are 32-bit."""


@dataclass(frozen=True, eq=False)
class SymbolLists:
    """Sample k is `vocabulary[symbols[offsets[k] : offsets[k + 1]]]`."""

    vocabulary: list[str | int]
    symbols: Ints
    offsets: Longs

    @cached_property
    def text(self) -> Ints:
        """The symbols with the links that a scan needs."""
        text = np.empty((4, len(self.symbols)), np.int32)
        text[scanning.SYMBOL] = self.symbols
        scanning.link(text, self.offsets, len(self.vocabulary))
        return text

    @cached_property
    def last_occurrences(self) -> tuple[Ints, Ints]:
        """Each sample's symbols in the order of their last occurrence, and how many precede each position."""
        last = self.text[scanning.NEXT] == np.repeat(self.offsets[1:].astype(np.int32), np.diff(self.offsets))
        ranks = np.zeros(len(last) + 1, np.int32)
        last.cumsum(out=ranks[1:])
        return self.symbols[last], ranks

    def without_rare(self, min_support: int, binary: bool) -> "SymbolLists":
        """These lists less the symbols that are not frequent, unless those are too few to be worth a copy."""
        supports = np.bincount(
            self.last_occurrences[0] if binary else self.symbols, minlength=len(self.vocabulary)
        )
        if supports[supports < min_support].sum() <= supports.sum() / 20:
            return self
        kept = np.flatnonzero((supports >= min_support)[self.symbols])
        return SymbolLists(self.vocabulary, self.symbols[kept], np.searchsorted(kept, self.offsets))


def encode(X: Any, what: str, ordered: bool) -> SymbolLists:
    """Check and encode samples that are lists of `what` (strings or integers); sets too unless `ordered`."""
    if isinstance(X, SymbolLists):
        return X
    if hasattr(X, "columns") or hasattr(X, "tocsr"):
        raise DataError(f"Expected a list of {what}s per sample, got a table. Pass its column of {what}s.")
    samples = list(X)
    refused = (str, bytes, Mapping, Set) if ordered else (str, bytes, Mapping)
    for kind in set(map(type, samples)):
        if issubclass(kind, refused) or not issubclass(kind, Sized) or hasattr(kind, "edges"):
            index = next(k for k, sample in enumerate(samples) if type(sample) is kind)
            hint = " Split it first, as in sample.split() or list(sample)." if issubclass(kind, str) else ""
            raise SampleError(index, f"expected a list of {what}s, got {kind.__name__}.{hint}")
    offsets = np.concatenate([[0], np.fromiter(map(len, samples), np.int64, len(samples)).cumsum()])
    if offsets[-1] > MAX_SYMBOLS_IN_ALL:
        raise LimitError(f"The samples hold {offsets[-1]:,} {what}s; the limit is {MAX_SYMBOLS_IN_ALL:,}.")
    ids: dict[Hashable, int] = defaultdict(count().__next__)
    try:
        symbols = np.fromiter(map(ids.__getitem__, chain.from_iterable(samples)), np.int32, offsets[-1])
    except TypeError:  # an unhashable symbol
        raise _first_bad_symbol(samples, what) from None
    if not all(map(_is_symbol, ids)):
        raise _first_bad_symbol(samples, what)
    return SymbolLists([key.item() if isinstance(key, np.generic) else key for key in ids], symbols, offsets)  # type: ignore[misc]


def _is_symbol(value: Any) -> bool:
    return isinstance(value, str | int | np.integer)


def _first_bad_symbol(samples: list[Any], what: str) -> SampleError:
    index, value = next((k, s) for k, sample in enumerate(samples) for s in sample if not _is_symbol(s))
    hint = " For a table of measurements, use GAKNN." if isinstance(value, float | np.floating) else ""
    return SampleError(index, f"an {what} must be a string or an integer, got {value!r:.60}.{hint}")
