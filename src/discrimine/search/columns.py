"""Patterns taken out of the tree, with their own copy of their counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discrimine.languages.base import Corpus, Floats, Ints, Language, Longs, Pattern, Vectors
from discrimine.languages.vectors import concatenate, take


class Origin(NamedTuple):
    """Enough to name a pattern, which is put off until it is in a model."""

    language: Language
    corpus: Corpus
    code: Ints

    def pattern(self) -> Pattern:
        return self.corpus.decode(self.code[None])[0]


@dataclass(frozen=True)
class Columns:
    origins: list[Origin]
    sizes: Ints
    vectors: Vectors

    @classmethod
    def none(cls) -> "Columns":
        nothing = np.zeros(0, np.int32)
        return cls([], nothing, Vectors(np.zeros(1, np.int64), nothing, nothing))

    @classmethod
    def join(cls, parts: Sequence["Columns"]) -> "Columns":
        parts = [part for part in parts if len(part)] or [cls.none()]
        if len(parts) == 1:
            return parts[0]
        origins = [origin for part in parts for origin in part.origins]
        return cls(origins, np.concatenate([p.sizes for p in parts]), concatenate([p.vectors for p in parts]))

    def __len__(self) -> int:
        return len(self.origins)

    def at(self, chosen: NDArray) -> "Columns":
        """The columns at some places, or where a mask is true."""
        places = np.arange(len(self))[chosen]
        if len(places) == len(self) and (np.diff(places) > 0).all():
            return self
        return Columns(
            [self.origins[k] for k in places.tolist()], self.sizes[places], take(self.vectors, places)
        )


def first_of_each(keys: Floats, order: Longs) -> Longs:
    """The places in `order`, less those whose key an earlier one has."""
    return order[np.sort(np.unique(keys[order], return_index=True)[1])]


Fetch = Callable[[Longs], Columns]
"""Copies the patterns at the given places out of wherever they are."""
