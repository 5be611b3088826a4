"""Bit strings, what they stand for, and how they vary."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from discrimine.genetic.kernels import Floats, Ints

Genes = NDArray[np.uint8]
"""Individuals x genes, each gene a binary number of a few bits."""
DROP_RATE = 0.25


@dataclass
class Candidates:
    """Weightings, one per row of each array."""

    weights: Floats
    """Candidates x vectors x columns. There is one vector, or one per class."""
    levels: Genes
    """Candidates x columns: which level of its taxonomy a column is read at."""
    k: Ints

    def __getitem__(self, index: list[int]) -> Self:
        rows = np.array(index, np.intp)
        return type(self)(self.weights.take(rows, 0), self.levels.take(rows, 0), self.k[rows])

    @property
    def n_features(self) -> Ints:
        return self.weights.any(axis=1).sum(axis=1)

    def keys(self) -> list[bytes]:
        """Equal for equal candidates. `from_keys` is the inverse."""
        parts = self.weights.reshape(len(self.k), -1), self.levels, self.k[:, None]
        rows = np.concatenate(parts, axis=1, dtype=np.float32)
        return np.ascontiguousarray(rows).view(f"V{4 * rows.shape[1]}").ravel().tolist()

    @classmethod
    def from_keys(cls, keys: list[bytes], n_columns: int) -> Self:
        rows = np.frombuffer(b"".join(keys), np.float32).reshape(len(keys), -1)
        weights = rows[:, : -n_columns - 1].reshape(len(keys), -1, n_columns)
        return cls(weights, rows[:, -n_columns - 1 : -1].astype(np.uint8), rows[:, -1].astype(np.int64))


@dataclass
class Genome:
    """The layout of one phase: a gene per weight, then one per column with a taxonomy, then one for K."""

    bits: int
    scale: Floats
    """Vectors x columns: the factor from a gene to its weight. 0 for a column that must not be used."""
    n_levels: Ints
    ks: Ints
    max_features: int

    def __post_init__(self) -> None:
        self.leveled = np.flatnonzero(self.n_levels > 1)
        choices = [*self.n_levels[self.leveled].tolist(), len(self.ks)]
        widths = np.array([self.bits] * self.scale.size + [(n - 1).bit_length() for n in choices])
        self.largest = ((1 << widths) - 1).astype(np.uint8)
        self.bit_gene = np.repeat(np.arange(len(widths)), widths)
        places = np.arange(len(self.bit_gene)) - (widths.cumsum() - widths)[self.bit_gene]
        self.bit_value = (1 << places).astype(np.uint8)
        self.usable = self.scale > 0

    def weight_genes(self, genes: Genes) -> Genes:
        """A view: individuals x vectors x columns."""
        return genes[:, : self.scale.size].reshape(len(genes), *self.scale.shape)

    def decode(self, genes: Genes) -> Candidates:
        weights = self.weight_genes(genes) * self.scale
        levels = np.zeros((len(genes), len(self.n_levels)), np.uint8)
        if len(self.leveled):
            levels[:, self.leveled] = genes[:, self.scale.size : -1] % self.n_levels[self.leveled]
            levels *= weights.any(axis=1)
        return Candidates(weights, levels, self.ks[genes[:, -1] % len(self.ks)])

    def random(self, count: int, rng: np.random.Generator) -> Genes:
        return (256 * rng.random((count, len(self.largest)))).astype(np.uint8) & self.largest

    def breed(self, ranked: Genes, count: int, crossover: float, rng: np.random.Generator) -> Genes:
        """Children of parents who each won a tournament of two, by uniform crossover of their bits."""
        # Floats, because each call of `rng.integers` costs as much as the rest of this method.
        first, second = (len(ranked) * rng.random((2, 2, count))).astype(np.intp)
        mothers, fathers = ranked.take(np.minimum(first, second), 0)
        from_father = self.random(count, rng) * (rng.random((count, 1)) < crossover)
        return mothers ^ ((mothers ^ fathers) & from_father)

    def mutate(self, genes: Genes, rate: float, rng: np.random.Generator) -> None:
        individuals, bits = (rng.random((len(genes), len(self.bit_gene))) < rate).nonzero()
        np.bitwise_xor.at(genes, (individuals, self.bit_gene[bits]), self.bit_value[bits])

    def thin(self, genes: Genes, rng: np.random.Generator) -> None:
        """Drop a column from some individuals. Flips of single bits seldom clear a whole weight."""
        weights = self.weight_genes(genes)
        columns = (weights.any(axis=1) * rng.random((len(genes), weights.shape[2]))).argmax(axis=1)
        chosen = rng.random(len(genes)) < DROP_RATE
        weights[chosen, :, columns[chosen]] = 0

    def repair(self, genes: Genes, rng: np.random.Generator) -> None:
        """Leave every vector at least one usable column, and every individual at most `max_features`."""
        weights = self.weight_genes(genes)
        weights *= self.usable
        if self.max_features < weights.shape[2]:
            lots = weights.any(axis=1) * (1 + rng.random((len(genes), weights.shape[2])))
            excess = np.argsort(-lots, axis=1)[:, self.max_features :]
            weights[np.arange(len(genes))[:, None], :, excess] = 0
        for individual, vector in zip(*np.nonzero(~weights.any(axis=2)), strict=True):
            used = weights[individual].any(axis=0)
            weights[
                individual, vector, rng.choice(np.flatnonzero(used if used.any() else self.usable[0]))
            ] = 1
