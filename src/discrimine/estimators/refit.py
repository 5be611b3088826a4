"""Fitting a score's coefficients again, under an L2 penalty, once the LP has chosen its patterns."""

import numpy as np

from discrimine.estimators.newton import RoundedHinge
from discrimine.estimators.problem import Problem, Score
from discrimine.languages.base import Floats, Longs
from discrimine.search.columns import Columns
from discrimine.search.forest import Forest, Query
from discrimine.search.pricing import price

STEPS = 6


def ridge_strength(rounded: Score, penalty: float) -> float:
    """The L2 penalty that pulls on the rounded LP's coefficients as hard as its L1 penalty did."""
    return penalty * float(np.abs(rounded.coef).sum() / (rounded.coef @ rounded.coef))


def runners_up(forest: Forest, problem: Problem, weights: Floats, chosen: Columns, most: int) -> Columns:
    """The held patterns of highest gain after the chosen ones: those whose constraints nearly bind."""
    if most <= 0:
        return Columns.none()
    # Many weights sit at the same cap. Shaking them keeps different patterns from looking alike.
    weights = weights * np.random.default_rng(0).uniform(1, 1 + 1e-6, len(weights))
    floor = price(chosen.vectors, weights, problem.scaling).gain.max(initial=0) / 10
    return forest.search(Query(weights, problem.scaling, most, floor, np.inf, chosen)).columns


def refit(problem: Problem, start: Score, extra: Columns, strength: float, most: int) -> Score:
    """The L2-penalised score on the patterns of `start` and `extra`, cut down to `most` of them."""
    hinge, columns = RoundedHinge(problem), Columns.join([start.columns, extra])
    Z, kept = problem.features(columns, np.float32), np.arange(len(columns))
    coef, intercept = np.append(start.coef, np.zeros(len(extra))), start.intercept
    while True:
        coef, intercept, scores = hinge.minimise(Z, coef, intercept, l2=strength, steps=STEPS)
        if len(kept) <= most:
            return Score(columns.at(kept), coef, intercept)
        _, hessian, means, _ = hinge.quadratic(Z, scores)
        left, pruned = _prune(hessian + strength * np.eye(len(kept)), coef, max(most, len(kept) * 2 // 3))
        intercept += float(means @ (coef - pruned))
        Z, coef, kept = Z[left], pruned[left], kept[left]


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
