"""The LP with its corners rounded, followed from large ν to small.

The LP is an L1-penalised hinge loss in other units: a penalty λ at which the rows' dual weights sum to ν
gives γ = λ/ν. With a rounded hinge, Newton's method solves it in milliseconds. That serves to compare values
of ν across folds, and to hand the exact solver nearly the right patterns and rows.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from discrimine.estimators.newton import RoundedHinge
from discrimine.estimators.problem import Problem, Score
from discrimine.estimators.refit import Basis
from discrimine.languages.base import Floats
from discrimine.search.columns import Columns
from discrimine.search.forest import Forest, Found, Query

NEW_COLUMNS = 100
CLOSE_ENOUGH = 1.06
"""How far above its target ν may stay."""
VIOLATED = 1.15
"""A pattern whose gain is this many times the penalty calls for another round at the same penalty."""
FASTEST_FALL, SLOWEST_FALL = 0.35, 0.9
STALL_STEPS, STALL_RATIO = 7, 0.95
"""ν has met its floor when so many cuts of the penalty have not lowered it by that much."""


class Path:
    """`search` answers a query for the path; by default the forest does."""

    def __init__(
        self, forest: Forest, problem: Problem, search: Callable[["Path", Query], Found] | None = None
    ) -> None:
        self.forest, self.problem, self.hinge = forest, problem, RoundedHinge(problem)
        self._search = search or (lambda _, query: forest.search(query))
        self.score = Score(Columns.none(), np.zeros(0), 0.0)
        self.Z = problem.features(self.score.columns, np.float32)
        self.penalty = 0.0
        self._refit(steps=20)
        self.penalty = self._found.best
        self._trail = [(self.penalty, self.nu)]

    @property
    def nu(self) -> float:
        return float(self.duals.sum())

    @property
    def margins(self) -> Floats:
        """Per row, under coefficients that sum to 1 in absolute value, as the LP's do."""
        return self.problem.signs * self._scores / (np.abs(self.score.coef).sum() or 1.0)

    @property
    def basis(self) -> Basis:
        coef = self.score.coef
        strength = self.penalty * float(np.abs(coef).sum() / (coef @ coef)) if len(coef) else 0.0
        return Basis(self.problem, self.score, self.duals, strength)

    @property
    def candidates(self) -> Columns:
        """The patterns outside the score that are nearest to entering it."""
        return self._found.columns

    def descend(self, nu: float, most_patterns: float, halt: Callable[[], bool]) -> bool:
        """Lower the penalty until ν is reached. False if ν stalls, the score grows too long, or on `halt`."""
        while self.nu > nu * CLOSE_ENOUGH or not len(self.score.coef):
            stalled = (
                len(self._trail) > STALL_STEPS and self.nu > STALL_RATIO * self._trail[-STALL_STEPS - 1][1]
            )
            if stalled or self.penalty <= 0 or len(self.score.coef) > most_patterns:
                return False
            if len(self.score.coef) and halt():
                return False
            self.penalty *= self._fall(nu)
            self._settle()
            self._trail.append((self.penalty, self.nu))
        return True

    def sharpen(self, width: float) -> None:
        """Come closer to the true hinge, at the same penalty."""
        self.hinge = replace(self.hinge, width=width)
        self._settle()

    def _fall(self, nu: float) -> float:
        """The cut in the penalty that should give ν, if ν keeps following a power of the penalty."""
        power = 0.5
        if len(self._trail) > 1:
            (penalty, earlier), now = self._trail[-2], max(self.nu, 1e-12)
            power = np.clip(np.log(max(earlier, now) / now) / np.log(penalty / self.penalty), 0.05, 1)
        return float(np.clip((nu / max(self.nu, nu)) ** (1 / power), FASTEST_FALL, SLOWEST_FALL))

    def _settle(self) -> None:
        for _ in range(3):
            entering = self._found.columns.at(self._found.gains > 0.9 * self.penalty)
            coef = np.append(self.score.coef, np.zeros(len(entering)))
            self.score = Score(Columns.join([self.score.columns, entering]), coef, self.score.intercept)
            self.Z = np.concatenate([self.Z, self.problem.features(entering, np.float32)])
            self._refit(steps=3)
            if self._found.best < VIOLATED * self.penalty or self.forest.obstacle:
                return

    def _refit(self, steps: int) -> None:
        coef, intercept, self._scores = self.hinge.minimise(
            self.Z, self.score.coef, self.score.intercept, l1=self.penalty, steps=steps
        )
        used = coef != 0
        self.score, self.Z = Score(self.score.columns.at(used), coef[used], intercept), self.Z[used]
        self.duals = self.problem.costs * self.hinge.slopes(self._scores)
        weights, floor = self.problem.sample_weights(self.duals), 0.9 * FASTEST_FALL * self.penalty
        query = Query(weights, self.problem.scaling, NEW_COLUMNS, floor, self.penalty, self.score.columns)
        self._found = self._search(self, query)
