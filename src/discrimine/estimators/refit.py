"""Fitting a score's coefficients again, under an L2 penalty, once the LP has chosen its patterns."""

from typing import NamedTuple

import numpy as np

from discrimine.estimators.newton import RoundedHinge, hessian_of
from discrimine.estimators.problem import Problem, Score
from discrimine.languages.base import Floats, Longs
from discrimine.search.columns import Columns
from discrimine.search.forest import Forest, Query
from discrimine.search.pricing import price

STEPS = 6
SIZE_DISCOUNT = 0.5
"""Of two patterns that fit alike the smaller generalises better, so gains and features are divided by this
power of the size."""


class Basis(NamedTuple):
    """A solution of the LP or of its rounded form, at a margin of 1."""

    problem: Problem
    score: Score
    duals: Floats
    """The rows' weights."""
    strength: float
    """The L2 penalty that pulls on the rounded LP's coefficients as hard as its L1 penalty did."""


def refit(forest: Forest, basis: Basis, kind: str | None, most: int) -> Score:
    """The score under a `refit` parameter, with at most `most` patterns. Cutting it down implies a refit."""
    problem, start = basis.problem, basis.score
    if not len(start.coef) or (kind is None and len(start.coef) <= most):
        return start
    extra = _runners_up(forest, basis, most - len(start.coef) if kind == "wide" else 0)
    hinge, columns = RoundedHinge(problem), Columns.join([start.columns, extra])
    discount = columns.sizes**-SIZE_DISCOUNT
    discount /= np.sqrt(np.mean(discount**2))
    Z, kept = problem.features(columns, np.float32), np.arange(len(columns))
    Z *= discount[:, None].astype(np.float32)
    coef, intercept = np.append(start.coef, np.zeros(len(extra))) / discount, start.intercept
    while True:
        coef, intercept, scores = hinge.minimise(Z, coef, intercept, l2=basis.strength, steps=STEPS)
        if len(kept) <= most:
            return Score(columns.at(kept), coef * discount[kept], intercept)
        _, root, means, _ = hinge.quadratic(Z, scores)
        left, pruned = _prune(hessian_of(root, basis.strength), coef, max(most, len(kept) * 2 // 3))
        intercept += float(means @ (coef - pruned))
        Z, coef, kept = Z[left], pruned[left], kept[left]


def _runners_up(forest: Forest, basis: Basis, most: int) -> Columns:
    """The held patterns of highest gain after the score's own: those whose constraints nearly bind."""
    if most <= 0:
        return Columns.none()
    # Many weights sit at the same cap. Shaking them keeps different patterns from looking alike.
    duals = basis.duals * np.random.default_rng(0).uniform(1, 1 + 1e-6, len(basis.duals))
    weights, scaling, chosen = basis.problem.sample_weights(duals), basis.problem.scaling, basis.score.columns
    floor = price(chosen.vectors, weights, scaling).gain.max() / 20
    return forest.search(Query(weights, scaling, most, floor, np.inf, chosen, SIZE_DISCOUNT)).columns


def _prune(hessian: Floats, coef: Floats, most: int) -> tuple[Longs, Floats]:
    """Drop the pattern whose loss the others can best make up for, until `most` are left."""
    inverse, coef, left = np.linalg.inv(hessian), coef.copy(), np.arange(len(coef))
    while len(left) > most:
        worst = left[np.argmin(coef[left] ** 2 / inverse[left, left])]
        row = inverse[worst] / inverse[worst, worst]
        coef -= coef[worst] * row
        inverse -= np.outer(row, inverse[worst])
        left = left[left != worst]
    return left, coef
