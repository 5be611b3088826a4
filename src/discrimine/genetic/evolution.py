"""The search: one or two phases of a genetic algorithm, or blind draws as their control."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from discrimine.genetic.fitness import Fitness
from discrimine.genetic.genome import Candidates, Genes, Genome
from discrimine.genetic.kernels import Ints

WEIGHT_BITS = 4
KEPT_SCALE, DROPPED_SCALE = 2.0, 0.5
"""Phase 2's factors on the columns that phase 1 kept and dropped."""
FLIPS = 1.5
"""Bits that mutate per child, unless a rate is given."""
PATIENCE = 5
PROGRESS = 0.03
"""Without a set number of generations, a phase ends after PATIENCE of them that gain less than PROGRESS."""
MOST_GENERATIONS = 40


class Score(NamedTuple):
    fitness: float
    error: float


@dataclass
class Evolution:
    """One run. Its settings are GAKNN's parameters."""

    fitness: Fitness
    strategy: str
    population: int
    generations: int | None
    crossover: float
    mutation: float | None
    ranked_start: bool
    ks: Ints
    n_vectors: int
    max_features: int
    rng: np.random.Generator
    on_generation: Callable[[dict[str, float]], None]
    scores: dict[bytes, Score] = field(default_factory=dict)
    history: list[dict[str, float]] = field(default_factory=list)

    def run(self) -> tuple[Candidates, list[Score]]:
        """The best distinct candidates met, best first, with their scores."""
        encoding = self.fitness.encoding
        varies = np.ptp(self.fitness.rows.points, axis=0) > 0
        usable = np.bincount(encoding.slot_column, varies) > 0
        scale = np.tile(usable | ~usable.any(), (self.n_vectors, 1)).astype(np.float32)
        if self.strategy == "two-phase":
            self._two_phases(Genome(1, scale, encoding.n_levels, self.ks, self.max_features))
        else:
            genome = Genome(WEIGHT_BITS, scale, encoding.n_levels, self.ks, self.max_features)
            self._evolve(genome, self._first_generation(genome), 1, self.generations)
        best = sorted(self.scores, key=self.scores.__getitem__)[: self.population]
        return Candidates.from_keys(best, scale.shape[1]), [self.scores[key] for key in best]

    def _two_phases(self, binary: Genome) -> None:
        length = None if self.generations is None else -(-self.generations // 3)
        winner = self._evolve(binary, self._first_generation(binary), 1, length)
        if self.generations == len(self.history):
            return
        kept = binary.weight_genes(winner) > 0
        scale = (binary.scale * np.where(kept[0], KEPT_SCALE, DROPPED_SCALE)).astype(np.float32)
        graded = replace(binary, bits=WEIGHT_BITS, scale=scale, ks=binary.decode(winner).k)
        genes = graded.random(self.population, self.rng)
        weights = graded.weight_genes(genes)
        if self.ranked_start:
            weights[:] = np.where(
                kept, weights // 2 + 4, weights * (self.rng.random(weights.shape) < 1 / kept.size)
            )
        weights[0] = 8 * kept[0]
        genes[:, scale.size : -1] = winner[:, scale.size : -1]
        self._evolve(graded, genes, 2, self.generations and self.generations - len(self.history))

    def _first_generation(self, genome: Genome) -> Genes:
        """Random bits. With a ranked start, half are the 2 to all most relevant columns at equal weights."""
        genes = genome.random(self.population, self.rng)
        if self.ranked_start:
            ranks = np.argsort(np.argsort(-self.fitness.relevance, kind="stable"))
            most = min(self.max_features, len(ranks))
            sizes = np.geomspace(most, min(2, most), self.population // 2).round()
            genome.weight_genes(genes)[: len(sizes)] = (ranks < sizes[:, None, None]) << (genome.bits - 1)
            genes[0, genome.scale.size :] = 0  # plain KNN
        return genes

    def _evolve(self, genome: Genome, children: Genes, phase: int, length: int | None) -> Genes:
        """Run one phase from its first generation, and return its best individual."""
        parents, keys = children[:0], list[bytes]()
        mark, stalled = np.inf, 0
        for _ in range(length or MOST_GENERATIONS):
            if keys:
                children = self._children(genome, parents)
            genome.repair(children, self.rng)
            # Parents and children compete, and of equal candidates one survives.
            places = {key: i for i, key in enumerate(keys + self._score(genome.decode(children)))}
            keys = sorted(places, key=self.scores.__getitem__)[: self.population]
            parents = np.concatenate([parents, children]).take([places[key] for key in keys], 0)
            self._record(phase, keys)
            best = self.scores[keys[0]].fitness
            mark, stalled = (best, 0) if best < mark * (1 - PROGRESS) else (mark, stalled + 1)
            if length is None and stalled == PATIENCE:
                break
        return parents[:1]

    def _children(self, genome: Genome, parents: Genes) -> Genes:
        if self.strategy == "random":
            return genome.random(self.population, self.rng)
        children = genome.breed(parents, self.population, self.crossover, self.rng)
        rate = min(0.25, FLIPS / len(genome.bit_gene)) if self.mutation is None else self.mutation
        genome.mutate(children, rate, self.rng)
        if self.fitness.parsimony:
            genome.thin(children, self.rng)
        return children

    def _score(self, candidates: Candidates) -> list[bytes]:
        keys = candidates.keys()
        new = {key: i for i, key in enumerate(keys) if key not in self.scores}
        if new:
            fitness, errors = self.fitness(candidates[list(new.values())])
            self.scores.update(zip(new, map(Score, fitness.tolist(), errors.tolist()), strict=True))
        return keys

    def _record(self, phase: int, ranked: list[bytes]) -> None:
        scores = [self.scores[key] for key in ranked]
        best = Candidates.from_keys(ranked[:1], len(self.fitness.encoding.columns))
        self.history.append(
            {
                "generation": len(self.history) + 1,
                "phase": phase,
                **scores[0]._asdict(),
                "mean_fitness": sum([score.fitness for score in scores]) / len(scores),
                "n_features": int(best.n_features[0]),
                "n_neighbors": int(best.k[0]),
                "evaluations": len(self.scores),
            }
        )
        self.on_generation(self.history[-1])
