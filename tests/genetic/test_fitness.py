"""The compiled fitness and votes against KNN written out plainly."""

from fractions import Fraction

import numpy as np
import pytest

from discrimine.genetic import neighbours
from discrimine.genetic.columns import Categories, Encoding, Measurements
from discrimine.genetic.fitness import Fitness
from discrimine.genetic.genome import Candidates
from discrimine.genetic.neighbours import Neighbours


def plain_vote(distances, labels, k, n_classes):
    k = min(k, len(labels))
    while True:
        radius = sorted(distances)[k - 1]
        inside, ring = labels[distances < radius], labels[distances == radius]
        part = Fraction(k - len(inside), len(ring))
        votes = [int((inside == c).sum()) + part * int((ring == c).sum()) for c in range(n_classes)]
        if votes.count(max(votes)) == 1 or radius == distances.max():
            return [float(vote / k) for vote in votes]
        k = len(inside) + len(ring) + 1


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("per_class", [False, True])
@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(("n_coded", "n_measured"), [(3, 0), (6, 0), (40, 0), (70, 0), (0, 5), (5, 3)])
def test_errors_and_votes_equal_plain_knn(n_coded, n_measured, n_classes, per_class, seed, monkeypatch):
    rng = np.random.default_rng([seed, n_coded, n_classes])
    n, width = 45, n_coded + n_measured
    if seed:
        monkeypatch.setattr(neighbours, "WORK_PER_CALL", 5000)
    points = rng.integers(3, size=(n, 5))[:, rng.integers(5, size=width)].astype(np.float32)
    labels = rng.permutation(np.arange(n) % n_classes)
    groups = rng.integers(12, size=n) if seed else np.arange(n)
    columns = [Categories(["0", "1", "2"])] * n_coded + [Measurements(0, 1, False)] * n_measured
    rows = Neighbours(points, n_coded, labels, groups)
    assert (rows.masks is not None) == (n_measured == 0 and n_coded <= 64)
    ks = np.array([1, 1, 1, 2, 3, 4, 7, 44])
    weights = rng.integers(4, size=(len(ks), n_classes if per_class else 1, width)).astype(np.float32)
    candidates = Candidates(weights, np.zeros((len(ks), width), np.uint8), ks)
    errors = Fitness(rows, Encoding([""] * width, columns), True, 0)(candidates)[1]

    terms = np.square(points[:, None] - points).astype(float)
    terms[..., :n_coded] = terms[..., :n_coded] > 0
    for vectors, k, error in zip(weights, ks, errors, strict=True):
        distances = (terms * vectors[labels % len(vectors)]).sum(axis=2)
        others = groups[:, None] != groups
        shares = [
            plain_vote(d[o], labels[o], int(k), n_classes) for d, o in zip(distances, others, strict=True)
        ]
        assert rows.shares(vectors, k, points, groups).tolist() == shares
        assert error == np.mean(np.argmax(shares, axis=1) != labels)
