"""Newton's method for a linear score under a rounded hinge loss, with an L1 or an L2 penalty."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from discrimine.estimators.problem import Problem
from discrimine.jit import kernel
from discrimine.languages.base import Floats

Singles = NDArray[np.float32]
STRAIGHT_CURVATURE = 0.3
"""The loss is straight far on the wrong side. Pretending that it bends a little there keeps steps sane."""
DAMPING = 1e-5
SETTLED = 2e-3
"""Stop when a step gains less than this share of the objective."""


@dataclass(frozen=True)
class RoundedHinge:
    """The hinge at margin 1, with its corner replaced by a parabola that reaches `width` to either side."""

    problem: Problem
    width: float = 1.0

    def slopes(self, scores: Floats) -> Floats:
        """Per row, from 0 to 1. Times the row's cost, this is its dual weight."""
        return np.clip(self._shortfall(scores) / (2 * self.width), 0, 1)

    def _shortfall(self, scores: Floats) -> Floats:
        return 1 + self.width - self.problem.signs * scores

    def loss(self, scores: Floats) -> float:
        slopes = self.slopes(scores)
        return float(self.problem.costs @ (slopes * (self._shortfall(scores) - self.width * slopes)))

    def quadratic(self, Z: Singles, scores: Floats) -> tuple[Floats, Singles, Floats, float]:
        """The gradient in the coefficients and a root of their Hessian, with the intercept kept at its best.

        Also the columns' weighted means, and the intercept's step if the coefficients take none.
        """
        problem, shortfall = self.problem, self._shortfall(scores)
        rows = np.flatnonzero(shortfall > 0)
        shortfall, costs, span = shortfall[rows], problem.costs[rows], 2 * self.width
        bends = costs * np.where(shortfall > span, STRAIGHT_CURVATURE / shortfall, 1 / span)
        pulls = -costs * np.minimum(shortfall / span, 1) * problem.signs[rows]
        part = Z.take(rows, axis=1)
        means, drift = np.zeros(len(Z), np.float32), 0.0
        if problem.intercept and len(rows):
            means, drift = part @ (bends / bends.sum()).astype(np.float32), -pulls.sum() / bends.sum()
            part -= means[:, None]
        gradient = (part @ pulls.astype(np.float32)).astype(np.float64)
        part *= np.sqrt(bends, dtype=np.float32)
        return gradient, part, means.astype(np.float64), drift

    def minimise(
        self, Z: Singles, coef: Floats, intercept: float, l1: float = 0.0, l2: float = 0.0, steps: int = 3
    ) -> tuple[Floats, float, Floats]:
        """Improve a score on the columns x rows features `Z`, under one of the two penalties.

        Returns the coefficients, the intercept and the rows' scores.
        """

        def objective(coef: Floats, scores: Floats) -> float:
            return self.loss(scores) + l1 * np.abs(coef).sum() + l2 * (coef @ coef) / 2

        scores = (coef.astype(np.float32) @ Z).astype(np.float64) + intercept
        value = objective(coef, scores)
        for _ in range(steps):
            gradient, root, means, drift = self.quadratic(Z, scores)
            if l2:
                move = _ridge_step(root, gradient + l2 * coef, l2)
            else:
                move = coef.copy()
                _descend(hessian_of(root), gradient, move, l1, 1e-7 * value)
                move -= coef
            shift = drift - means @ move
            change = (move.astype(np.float32) @ Z).astype(np.float64) + shift
            for length in 0.5 ** np.arange(24):
                if (reached := objective(coef + length * move, scores + length * change)) < value:
                    break
            else:
                break
            coef, intercept, scores = (
                coef + length * move,
                intercept + length * shift,
                scores + length * change,
            )
            gained, value = value - reached, reached
            if gained < SETTLED * value and length == 1:
                break
        return coef, float(intercept), scores


def hessian_of(root: Singles, l2: float = 0.0) -> Floats:
    """`root @ root.T` plus the penalty's curvature, damped enough to outweigh single precision."""
    hessian = (root @ root.T).astype(np.float64)
    diagonal = hessian.diagonal()
    typical = np.sort(diagonal)[len(diagonal) // 2 :][:1].sum()
    np.fill_diagonal(hessian, diagonal + DAMPING * (diagonal + typical) + l2 + 1e-30)
    return hessian


def _ridge_step(root: Singles, gradient: Floats, l2: float) -> Floats:
    if root.shape[1] >= len(root):
        return np.linalg.solve(hessian_of(root, l2), -gradient).astype(np.float64)
    # Fewer rows than columns are in play, so solve among the rows (Woodbury's identity).
    exact = root.astype(np.float64)
    kernel_matrix = exact.T @ exact + l2 * np.eye(root.shape[1])
    return (exact @ np.linalg.solve(kernel_matrix, gradient @ exact) - gradient) / l2


@kernel
def _descend(hessian: Floats, gradient: Floats, coef: Floats, l1: float, tolerance: float) -> None:
    """Coordinate descent on a quadratic with an L1 penalty, in place."""
    for _ in range(100):
        largest = 0.0
        for j in range(len(coef)):
            row = hessian[j]
            pull = coef[j] * row[j] - gradient[j]
            move = (max(pull - l1, 0.0) + min(pull + l1, 0.0)) / row[j] - coef[j]
            if move != 0:
                coef[j] += move
                largest = max(largest, move * move * row[j])
                for k in range(len(coef)):
                    gradient[k] += move * row[k]
        if largest < tolerance:
            return
