"""From chosen settings to a finished score: the exact LP, a way out if it collapses, and the refit."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from discrimine.errors import LimitError, NoMarginError
from discrimine.estimators.generation import Generation, Round
from discrimine.estimators.problem import Problem, Score
from discrimine.estimators.refit import refit
from discrimine.estimators.tuning import Choice
from discrimine.search.budget import Budget
from discrimine.search.forest import Forest
from discrimine.search.twins import simplest

MOST_LP_PATTERNS = 430
RETREAT = 1.1
"""A tuned ν is raised by this factor while the whole data has no margin there, or needs more patterns."""


class Outcome(NamedTuple):
    score: Score
    nu: float
    gamma: float
    gap: float
    rounds: list[Round]


@dataclass(frozen=True)
class Recipe:
    choice: Choice
    nu_is_free: bool
    most_patterns: int
    tolerance: float
    shrink: bool

    def solve_all(
        self, forest: Forest, problems: list[Problem], budget: Budget, tick: Callable[[], object]
    ) -> list[Outcome]:
        """Solve each class's problem. What one may forget another may need, so only the last shrinks.

        A forest that is already whole has passed its peak, and is left alone.
        """
        whole = forest.whole

        def solve(problem: Problem) -> Outcome:
            generation = self._generate(
                forest, problem, self.shrink and not whole and problem is problems[-1], budget
            )
            tick()
            score = self._finish(generation, alone=len(problems) == 1)
            return Outcome(score, generation.nu, generation.gamma, generation.gap, generation.rounds)

        return (budget if whole else replace(budget, threads=1)).map(solve, problems)

    def _generate(self, forest: Forest, problem: Problem, shrink: bool, budget: Budget) -> Generation:
        nu = min(self.choice.nu, problem.largest_nu)
        while True:
            generation = Generation(forest, problem, nu, self.tolerance, shrink, budget)
            can_retreat = self.nu_is_free and nu < problem.largest_nu
            solved = generation.solve(MOST_LP_PATTERNS if can_retreat else math.inf)
            if solved and not generation.collapsed and len(generation.basis.score.coef):
                return generation
            if not can_retreat or forest.obstacle is not None:
                raise self._failure(forest, generation)
            nu = min(max(nu, generation.nu_reached) * RETREAT, problem.largest_nu)

    def _failure(self, forest: Forest, generation: Generation) -> ValueError:
        if forest.obstacle is not None:
            return LimitError(f"The search stopped before it found any pattern: {forest.obstacle}.")
        if generation.rounds[0].gap <= self.tolerance or generation.nu >= generation.problem.largest_nu:
            return NoMarginError(
                f"There is no margin: no frequent pattern tells the classes apart (the largest has size "
                f"{max(tree.nodes.size.max() for tree in forest.trees)}). Lower min_support, give a higher "
                "max_size, or try another language; and check that the labels are in the samples' order."
            )
        return NoMarginError(
            f"There is no margin at nu={generation.nu:g}: the classes overlap so much that the LP's optimum "
            "is 0, which gives no model. Raise nu or leave it at 'auto'. More patterns, from a higher "
            "max_size or a lower min_support, may also help."
        )

    def _finish(self, generation: Generation, alone: bool) -> Score:
        forest, basis = generation.forest, generation.basis
        score = refit(forest, basis, self.choice.refit, self.most_patterns)
        if score is basis.score and alone:  # the LP's own weights; several classes compare only at margin 1
            score = score.over(np.abs(score.coef).sum())
        weights = basis.problem.sample_weights(basis.duals)
        return replace(
            score, columns=simplest(forest, score.columns, weights, basis.problem.scaling, generation.gamma)
        )
