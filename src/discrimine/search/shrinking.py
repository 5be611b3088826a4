"""Search-space shrinking (Kim et al., section 4.3): forget what no feasible weights can make violate."""

from dataclasses import dataclass

import numpy as np

from discrimine.languages.base import Floats, Vectors
from discrimine.languages.vectors import take
from discrimine.search.nodes import Mask
from discrimine.search.pricing import PRESENCE, Scaling, price


@dataclass(frozen=True)
class Sieve:
    """The weights that one LP allows: each sample's up to its cap, and each class's up to `capacity`."""

    caps: Floats
    """Per sample, with the sign of its class; 0 for samples outside the LP."""
    capacity: float
    factors: Floats
    scaling: Scaling

    def max_gain(self, vectors: Vectors) -> Floats:
        """The paper's greedy maxGain, with the other class's counts taken as zero.

        The paper lets those counts lower the value. But a descendant can shed them, so only this larger
        value speaks for the whole subtree.
        """
        n = len(vectors.starts) - 1
        caps = self.caps[vectors.samples]
        values = self.scaling.of(vectors.counts) * self.factors[vectors.samples]
        sack = 2 * np.repeat(np.arange(n), np.diff(vectors.starts)) + (caps > 0)
        order = np.lexsort((-values, sack))
        caps, values, sack = np.abs(caps[order]), values[order], sack[order]
        before = np.cumsum(caps) - caps
        before -= before[np.searchsorted(sack, sack)]
        packed = np.bincount(sack, np.clip(self.capacity - before, 0, caps) * values, minlength=2 * n)
        return packed.reshape(n, 2).max(axis=1)

    def hopeless(self, vectors: Vectors, bounds: Floats, gamma: float) -> Mask:
        """Which patterns, descendants included, stay below `gamma` under any weights.

        `bounds` is their bound under some feasible weights, or less.
        """
        gamma *= 1 - 1e-9  # a tie may be the simplest form of a pattern in the model
        ids = np.flatnonzero(bounds < gamma)
        suspects = take(vectors, ids)
        value = price(suspects, self.caps * self.factors, self.scaling)
        weight = price(suspects, self.caps, PRESENCE)
        # Packing everything overstates maxGain, and packing the same share of everything understates it.
        least = np.maximum(
            value.plus * self.capacity / np.maximum(weight.plus, self.capacity),
            value.minus * self.capacity / np.maximum(weight.minus, self.capacity),
        )
        most = value.bound
        unclear = np.flatnonzero((least < gamma) & (most >= gamma))
        most[unclear] = self.max_gain(take(suspects, unclear))
        hopeless = np.zeros(len(bounds), np.bool_)
        hopeless[ids[most < gamma]] = True
        return hopeless
