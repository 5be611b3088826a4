"""SoftMine (Lo, Cheng, Han, Khoo and Sun, KDD 2009), as the NDPMine paper describes it."""

import numpy as np

from discrimine.estimators.covering import CoveringClassifier, Pool, ratio
from discrimine.estimators.inputs import Training
from discrimine.languages.base import Floats, Vectors
from discrimine.search.columns import Columns
from discrimine.search.listing import grow_whole, is_closed
from discrimine.search.pricing import class_sums
from discrimine.search.tree import Tree


class SoftMine(CoveringClassifier):
    """Two steps on counts: list the closed patterns, then cover the samples in order of Fisher score.

    See `CoveringClassifier` for the parameters.
    """

    def _select(self, tree: Tree, data: Training) -> Columns:
        grow_whole(tree)
        ids, (starts, samples, _) = np.flatnonzero(is_closed(tree)), tree.nodes.vectors
        scores = fisher_scores(tree.nodes.vectors, data)[ids]
        order = np.lexsort((tree.nodes.size[ids], -scores))
        pool, chosen = Pool(len(data.labels), self.coverage), []
        for node in ids[order[scores[order] > 0]].tolist():
            if pool.cover(samples[starts[node] : starts[node + 1]]):
                chosen.append(node)
                if not pool.members.any():
                    break
        return tree.columns(np.array(chosen, np.int64))


def fisher_scores(vectors: Vectors, data: Training) -> Floats:
    """Σ n_c (mean_c − mean)² / Σ n_c var_c, over the classes c."""
    sizes = np.bincount(data.labels, data.weights)
    sums, squares = (class_sums(vectors, data.labels, data.weights, power) for power in (1.0, 2.0))
    explained, total = (sums**2 / sizes).sum(axis=1), squares.sum(axis=1)
    parts = explained - sums.sum(axis=1) ** 2 / sizes.sum(), total - explained
    between, within = (
        np.where(part > 1e-12 * total, part, 0.0) for part in parts
    )  # rounding is not variance
    return ratio(between, within)
