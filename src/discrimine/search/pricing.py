"""Weighted sums of scaled counts: the gain of a pattern, and the bound on its descendants' gains."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discrimine.jit import kernel
from discrimine.languages.base import Floats, Ints, Longs, Vectors
from discrimine.search.budget import Budget

POWERS = {"linear": 1.0, "sqrt": 0.5, "binary": 0.0}
"""Each scale raises a count to a power, so dividing a count by a length only multiplies its feature."""
TABLE_SIZE = 2**12
ENTRIES_AT_A_TIME = 2**22
ONE_THREAD = Budget()
NO_PARENTS = np.zeros(0, np.int32)


@dataclass(frozen=True)
class Scaling:
    """How a count becomes a feature."""

    scale: str = "linear"
    normalize: bool = False

    @cached_property
    def table(self) -> Floats:
        """The features of small counts."""
        return np.append(0.0, np.arange(1, TABLE_SIZE) ** POWERS[self.scale])

    def factors(self, lengths: Longs) -> Floats:
        """What each sample's features are multiplied by."""
        return np.maximum(lengths, 1) ** (-POWERS[self.scale] if self.normalize else 0.0)

    def of(self, counts: NDArray) -> Floats:
        """The features of counts above zero, before the samples' factors."""
        return counts.astype(np.float64) ** POWERS[self.scale]


PRESENCE = Scaling("binary")


class Prices(NamedTuple):
    """Per pattern, the weighted sum of its features over samples of positive and of negative weight."""

    plus: Floats
    minus: Floats
    bound: Floats
    """No descendant's gain is above this: it would at best lose every count in one class."""

    @property
    def gain(self) -> Floats:
        return np.abs(self.plus - self.minus)

    def keys(self, chosen: Longs | slice = slice(None)) -> Floats:
        """Equal for patterns that these weights cannot tell apart."""
        return self.plus[chosen] + np.pi * self.minus[chosen]


def price(
    vectors: Vectors,
    weights: Floats,
    scaling: Scaling,
    parents: Ints = NO_PARENTS,
    floor: float = -1.0,
    budget: Budget = ONE_THREAD,
) -> Prices:
    """Price vectors under signed weights, which include the samples' factors.

    Given the `parents` of a tree's nodes, those below a bound of at most `floor` may be left at price 0.
    """
    sums = np.zeros((3, len(vectors.starts) - 1))
    cuts = np.searchsorted(vectors.starts, np.arange(0, vectors.starts[-1] + 1, ENTRIES_AT_A_TIME)).tolist()
    arguments = *vectors, weights, scaling.table, POWERS[scaling.scale], parents, floor, sums
    budget.map(lambda span: _price(*arguments, *span), pairwise([*cuts, sums.shape[1]]))
    return Prices(*sums)


def class_sums(vectors: Vectors, labels: Longs, weights: Floats, power: float) -> Floats:
    """The patterns x classes table of weighted sums of the counts raised to a power."""
    table = np.arange(TABLE_SIZE) ** power
    sums = np.zeros((labels.max() + 1, 3, len(vectors.starts) - 1))
    for label, own in enumerate(sums):
        _price(*vectors, weights * (labels == label), table, power, NO_PARENTS, -1.0, own, 0, own.shape[1])
    return sums[:, 0].T


def features(vectors: Vectors, rows: Longs, factors: Floats, scaling: Scaling, dtype: type) -> NDArray:
    """The dense patterns x rows matrix of features. `factors` has one entry per sample."""
    places = np.full(len(factors), len(rows), np.int32)  # other samples land in a spare last place
    places[rows] = np.arange(len(rows))
    out: NDArray = np.empty((len(vectors.starts) - 1, len(rows)), dtype)
    block = np.empty((max(1, min(len(out), 2**17 // (len(rows) + 1))), len(rows) + 1))
    for first in range(0, len(out), len(block)):
        starts = vectors.starts[first : first + len(block) + 1]
        block.fill(0)
        _scatter(starts, *vectors[1:], factors, scaling.table, POWERS[scaling.scale], places, block)
        out[first : first + len(block)] = block[: len(starts) - 1, :-1]
    return out


@kernel
def _price(
    starts: Longs,
    samples: Ints,
    counts: Ints,
    weights: Floats,
    table: Floats,
    power: float,
    parents: Ints,
    floor: float,
    sums: Floats,
    first: int,
    last: int,
) -> None:
    for node in range(first, last):
        if len(parents):
            above = sums[2, parents[node]] if node and parents[node] >= first else np.inf
            if above <= floor:
                continue
            if starts[node] == starts[node + 1]:  # the root, or a node whose vector another one stands for
                sums[2, node] = above
                continue
        signed = absolute = 0.0
        largest = np.uint32(0)
        # A call to pow in this loop would slow it even when never made, so rare large counts redo the sums.
        for k in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
            count = np.uint32(counts[k])
            largest |= count
            term = weights[np.uint32(samples[k])] * table[count & np.uint32(TABLE_SIZE - 1)]
            signed += term
            absolute += abs(term)
        if largest >= TABLE_SIZE:
            signed = absolute = 0.0
            for k in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                term = weights[samples[k]] * (
                    table[counts[k]] if counts[k] < TABLE_SIZE else counts[k] ** power
                )
                signed += term
                absolute += abs(term)
        sums[0, node], sums[1, node] = (absolute + signed) / 2, (absolute - signed) / 2
        sums[2, node] = (absolute + abs(signed)) / 2


@kernel
def _scatter(
    starts: Longs,
    samples: Ints,
    counts: Ints,
    factors: Floats,
    table: Floats,
    power: float,
    places: Ints,
    out: Floats,
) -> None:
    for node in range(len(starts) - 1):
        row = out[node]
        for k in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
            count, sample = np.uint32(counts[k]), np.uint32(samples[k])
            row[np.uint32(places[sample])] = factors[sample] * (
                table[count] if count < TABLE_SIZE else count**power
            )
