"""DDPMine (Cheng, Yan, Han and Yu, ICDE 2008), with the Fisher score as in the NDPMine paper."""

import numpy as np

from discrimine.estimators.covering import CoveringClassifier, Pool, ratio
from discrimine.estimators.inputs import Training
from discrimine.languages.base import Floats, Ints, Vectors
from discrimine.languages.vectors import take
from discrimine.search.columns import Columns, Fetch
from discrimine.search.pricing import PRESENCE, Prices, price
from discrimine.search.tree import Judge, Tree
from discrimine.search.twins import signatures


class DDPMine(CoveringClassifier):
    """Direct mining on presence: find the best pattern by branch and bound, cover, and repeat.

    It ends when one class remains. A pattern in the same samples as a chosen one is passed over. The bound
    holds for two classes, so more are taken one against the rest.
    See `CoveringClassifier` for the parameters.
    """

    _counts_presence = True

    def _select(self, tree: Tree, data: Training) -> Columns:
        chosen: dict[float, Columns] = {}
        keys = np.zeros(0)
        for label in range(len(data.classes)) if len(data.classes) > 2 else [1]:
            pool, spent = Pool(len(data.labels), self.coverage), list[float]()
            signed = np.where(data.labels == label, data.weights, -data.weights)
            while (weights := signed * pool.members).max() > 0 > weights.min():
                nodes, judge = tree.nodes, BestPattern(weights, spent)
                new = take(nodes.vectors, np.arange(len(keys), len(nodes)))
                keys = np.append(keys, signatures(new, len(weights), PRESENCE))
                prices = price(nodes.vectors, weights, PRESENCE, nodes.parent, floor=0.0)
                tree.explore(judge, judge.offer(prices, keys, nodes.size, tree.columns))
                if not len(judge.best):
                    break
                pool.cover(judge.best.vectors.samples)
                spent.append(judge.key)
                chosen.setdefault(judge.key, judge.best)
        return Columns.join(list(chosen.values()))


class BestPattern(Judge):
    """The judge that keeps the pattern of highest Fisher score under signed weights."""

    def __init__(self, weights: Floats, spent: list[float]) -> None:
        self.weights, self.spent = weights, spent
        self.totals = weights[weights > 0].sum(), -weights[weights < 0].sum()
        self.best, self.key, self.threshold = Columns.none(), 0.0, 0.0

    def fisher(self, plus: Floats, minus: Floats) -> Floats:
        """The score of a pattern that so much of each class's weight holds."""
        P, N = self.totals
        p, q = np.round(plus / P, 12), np.round(minus / N, 12)  # rounding is not variance
        return ratio(P * N / (P + N) * (p - q) ** 2, P * p * (1 - p) + N * q * (1 - q))

    def offer(self, prices: Prices, keys: Floats, sizes: Ints, fetch: Fetch) -> Floats:
        """Take note of patterns, and bound their descendants, which would at best lose one class."""
        scores = np.where(np.isin(keys, self.spent), 0.0, self.fisher(prices.plus, prices.minus))
        if scores.max() > self.threshold:
            ties = np.flatnonzero(scores == scores.max())
            best = ties[np.argmin(sizes[ties])]
            self.best, self.key, self.threshold = (
                fetch(np.array([best])),
                float(keys[best]),
                float(scores[best]),
            )
        nothing = np.zeros(len(keys))
        return np.maximum(self.fisher(prices.plus, nothing), self.fisher(nothing, prices.minus))

    def assess(self, vectors: Vectors, sizes: Ints, fetch: Fetch) -> Floats:
        keys = signatures(vectors, len(self.weights), PRESENCE)
        return self.offer(price(vectors, self.weights, PRESENCE), keys, sizes, fetch)
