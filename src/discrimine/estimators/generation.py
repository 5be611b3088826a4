"""Column generation (Kim et al., algorithm 1): the exact optimum of the LP over every frequent pattern."""

import math
import time
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from discrimine.estimators.path import Path
from discrimine.estimators.problem import Problem
from discrimine.search.budget import Budget, OutOfTimeError
from discrimine.search.forest import Forest, Found, Query

if TYPE_CHECKING:
    from discrimine.estimators.master import Master

NEW_COLUMNS = 200
MOST_ROUNDED_PATTERNS = 1000
ROUNDED_SHARE = 0.65
"""The rounded LP seldom has fewer than this share of the exact one's patterns."""
SHARPER_FROM_ROWS = {0.4: 500, 0.15: 1500, 0.05: 12_000}
"""Narrower corners for the start, and the rows from which each saves HiGHS more than it costs."""


class Round(NamedTuple):
    """The state after one search."""

    solver: str
    """Whose weights were searched with: "start" for the rounded LP's, "lp" for HiGHS's."""
    gamma: float
    """A lower bound on the optimum; under "lp", the restricted LP's value."""
    gap: float
    """The largest gain of any pattern, less γ."""
    nodes: int
    bytes: int
    seconds: float


class Generation:
    """Solves one problem at one ν."""

    def __init__(
        self, forest: Forest, problem: Problem, nu: float, tolerance: float, shrink: bool, budget: Budget
    ) -> None:
        self.forest, self.problem, self.nu, self.tolerance, self.budget = (
            forest,
            problem,
            nu,
            tolerance,
            budget,
        )
        self.sieve = problem.sieve(nu) if shrink else None
        self.gamma, self.ceiling = 0.0, np.inf
        """The optimum lies between these."""
        self.rounds: list[Round] = []
        self._began = time.perf_counter()

    @property
    def gap(self) -> float:
        return max(0.0, self.ceiling - self.gamma)

    @property
    def collapsed(self) -> bool:
        """Whether the optimum is known to be 0, so that there is no model."""
        return self.ceiling <= self.tolerance

    def solve(self, most_patterns: float) -> bool:
        """Find the exact optimum, or as much as an obstacle in the forest allows. `basis` is the result.

        Gives up, returning False, once the solution is seen to need more than `most_patterns`.
        """
        from discrimine.estimators.master import Master  # predicting should not wait for HiGHS to load

        path = Path(self.forest, self.problem, self._search_for_path)
        most_rounded = min(ROUNDED_SHARE * most_patterns, MOST_ROUNDED_PATTERNS)
        reached = path.descend(self.nu, most_rounded, self._halted)
        self.basis, self.nu_reached = path.basis, path.nu
        if math.isfinite(most_patterns) and not (reached and len(path.score.coef) <= most_rounded):
            return self._halted()
        for width, rows in SHARPER_FROM_ROWS.items():
            if len(self.problem.rows) >= rows and not self._halted():
                path.sharpen(width)
        start, columns = path.score, path.candidates
        if self._halted() or not len(start.coef):
            return True
        master = Master(self.problem, self.nu, len(start.coef), path.margins, self.tolerance)
        del path
        try:
            master.prime(start, self.budget)
            while True:
                master.offer(columns)
                if not master.solve(self.budget, most_patterns):
                    return False
                found = self._search_for_master(master)
                columns = found.columns
                if self._halted() or not np.any(found.gains > master.gamma + self.tolerance):
                    return True
        except OutOfTimeError as error:
            self.forest.obstacle = error
            return True

    def _search_for_master(self, master: "Master") -> Found:
        gamma, weights = master.gamma, self.problem.sample_weights(master.mu)
        if gamma >= self.gamma - self.tolerance and gamma > self.tolerance:
            self.basis = self.basis._replace(score=master.score(), duals=master.mu.copy())
        query = Query(weights, self.problem.scaling, NEW_COLUMNS, 0.9 * gamma, gamma, master.columns)
        return self._search("lp", query, gamma, 1.0)

    def _halted(self) -> bool:
        if self.budget.seconds_left <= 0 and self.forest.obstacle is None:
            self.forest.obstacle = OutOfTimeError()
        return self.collapsed or self.forest.obstacle is not None

    def _search_for_path(self, path: Path, query: Query) -> Found:
        margins = path.margins if len(path.score.coef) else np.zeros(len(self.problem.rows))
        # The path works in single precision; the allowance keeps its soft margin a true lower bound.
        soft_margin = float(self.problem.hardest(margins, self.nu) @ margins - 1e-5 * np.abs(margins).mean())
        return self._search("start", query, soft_margin, path.nu)

    def _search(self, solver: str, query: Query, gamma: float, mass: float) -> Found:
        """Search under weights that sum to `mass`, and narrow the bounds on the optimum."""
        self.gamma = max(self.gamma, gamma)
        found = self.forest.search(replace(query, sieve=self.sieve if self.gamma else None, gamma=self.gamma))
        largest = max(found.best, query.threshold) / max(mass, 1e-300)
        if self.forest.obstacle is None and (solver == "lp" or mass >= self.nu):
            self.ceiling = min(self.ceiling, largest)
        seconds = time.perf_counter() - self._began
        gap = max(0.0, largest - self.gamma)
        self.rounds.append(Round(solver, self.gamma, gap, self.forest.n_nodes, self.forest.nbytes, seconds))
        return found
