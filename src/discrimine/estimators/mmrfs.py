"""MMRFS (Cheng, Yan, Han and Hsu, ICDE 2007): maximal marginal relevance on the presence of patterns."""

import numpy as np
from scipy.special import entr

from discrimine.estimators.covering import CoveringClassifier, Pool
from discrimine.estimators.inputs import Training
from discrimine.languages.base import Floats
from discrimine.languages.vectors import take
from discrimine.search.columns import Columns, first_of_each
from discrimine.search.listing import grow_whole
from discrimine.search.pricing import PRESENCE, class_sums, price
from discrimine.search.tree import Tree
from discrimine.search.twins import signatures


class MMRFS(CoveringClassifier):
    """Two steps on presence: list the frequent patterns, then cover the samples with the most relevant.

    A pattern's merit is its information gain less its largest redundancy with a chosen one: the Jaccard index
    of their samples times the smaller gain. Of patterns in the same samples, only the smallest competes.
    See `CoveringClassifier` for the parameters.
    """

    _counts_presence = True

    def _select(self, tree: Tree, data: Training) -> Columns:
        grow_whole(tree)
        n = len(data.labels)
        held = class_sums(tree.nodes.vectors, data.labels, data.weights, 0.0)
        relevance = information_gain(held, np.bincount(data.labels, data.weights).astype(float))
        ids = np.argsort(tree.nodes.size, kind="stable")
        ids = first_of_each(signatures(tree.nodes.vectors, n, PRESENCE), ids)
        ids = ids[relevance[ids] > 1e-12]
        vectors, relevance, mass = take(tree.nodes.vectors, ids), relevance[ids], held.sum(axis=1)[ids]
        pool, chosen, redundancy = Pool(n, self.coverage), [], np.zeros(len(ids))
        while len(ids):
            best = int(np.argmax(relevance - redundancy))
            samples = vectors.samples[vectors.starts[best] : vectors.starts[best + 1]]
            if pool.cover(samples):
                chosen.append(ids[best])
                inside = np.zeros(n)
                inside[samples] = data.weights[samples]
                shared = price(vectors, inside, PRESENCE).plus
                overlap = shared / (mass + mass[best] - shared) * np.minimum(relevance, relevance[best])
                redundancy = np.maximum(redundancy, overlap)
                redundancy[best] = np.inf
            else:  # the pool has shrunk: drop every pattern that no longer touches it
                left = (price(vectors, pool.members.astype(float), PRESENCE).plus > 0) & np.isfinite(
                    redundancy
                )
                vectors = take(vectors, np.flatnonzero(left))
                ids, relevance, mass, redundancy = ids[left], relevance[left], mass[left], redundancy[left]
            if np.isinf(redundancy).all():
                break
        return tree.columns(np.array(chosen, np.int64))


def information_gain(held: Floats, sizes: Floats) -> Floats:
    """In bits, from each class's weight (`sizes`) and the part of it that holds each pattern."""

    def spread(weights: Floats) -> Floats:
        """The entropy of the classes, times their total weight."""
        return entr(weights).sum(axis=-1) - entr(weights.sum(axis=-1))

    return (spread(sizes) - spread(held) - spread(np.maximum(sizes - held, 0))) / (sizes.sum() * np.log(2))
