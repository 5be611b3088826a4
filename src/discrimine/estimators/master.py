"""The restricted LP (Kim et al., problem 4), as one warm HiGHS model.

At the optimum nearly every weight μ sits at 0 or at its cap. So HiGHS sees only the rows near the margin;
the others stay fixed where a first guess put them, and are freed if their reduced cost objects. Likewise it
sees only those columns on offer whose constraints have been violated.
"""

from typing import Any

import highspy
import numpy as np
from scipy.sparse import csr_array

from discrimine.estimators.problem import Problem, Score
from discrimine.languages.base import Floats, Longs
from discrimine.search.budget import Budget
from discrimine.search.columns import Columns

OPTIONS: dict[str, Any] = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "parallel": "off",
    "dual_feasibility_tolerance": 1e-9,
}
CONSTRAINTS_AT_A_TIME = 50
NEARLY = 0.05
SLACK = 0.9
"""A constraint leaves the model when its gain falls below this share of γ."""
WORK_PER_RUN = 4e8
"""Iterations times matrix cells between two chances to notice Ctrl-C or the deadline."""


class Master:
    """Variable 0 is γ, and the others are the free rows' weights. Equalities come before the patterns."""

    def __init__(
        self, problem: Problem, nu: float, n_patterns: int, margins: Floats, tolerance: float
    ) -> None:
        self.problem, self.tolerance = problem, tolerance
        n = len(problem.rows)
        # Weights sum to `mass` and not to 1, which shrinks HiGHS's absolute tolerance by as much.
        self.mass = float(max(n, 1000))
        self.caps = problem.costs / nu
        self.mu, self.gamma = problem.hardest(margins, nu), 0.0
        self.columns, self.Z = Columns.none(), np.zeros((0, n))
        self.sides = np.array([np.isin(np.arange(n), side) for side in problem.sides], np.float64)
        self.free, self.active = np.zeros(0, np.int64), np.zeros(0, np.int64)
        self.directions = np.zeros(0)
        self.highs: Any = highspy.Highs()  # its type stubs lack some of its methods
        for name, value in OPTIONS.items():
            self.highs.setOptionValue(name, value)
        self.highs.addCol(1.0, 0.0, highspy.kHighsInf, 0, [], [])
        for _ in problem.sides:
            self.highs.addRow(0.0, 0.0, 0, [], [])
        self._release(self._borderline(margins, 150 + 3 * n_patterns + 2 * int(np.sqrt(n))))

    def prime(self, start: Score, budget: Budget) -> None:
        """Constrain the patterns of a good guess, setting out from the guess itself.

        Left alone, the dual simplex sets out from γ = 0, where every step ties. A blend of the constraints
        in its proportions leads straight to the guess. The blend is a little loose, so it then falls away.
        """
        self.offer(start.columns)
        n = len(start.coef)
        self.Z = np.vstack([self.Z, 0.999 * start.coef @ self.Z / np.abs(start.coef).sum()])
        self._constrain(np.array([n]), np.ones(1))
        self._run(budget)
        self._constrain(np.arange(n), np.sign(start.coef))
        self._run(budget)
        self._relax(self.active == n)
        self.Z = self.Z[:n]

    def offer(self, columns: Columns) -> None:
        """Add columns to those that the solution must respect."""
        self.columns = Columns.join([self.columns, columns])
        self.Z = np.concatenate([self.Z, self.problem.features(columns) * self.problem.signs])

    def solve(self, budget: Budget, most_patterns: float) -> bool:
        """Find the optimum over every row and column on offer. False if it takes too many patterns."""
        while True:
            earlier = self.gamma
            self._run(budget)
            if np.count_nonzero(self._coef()) > most_patterns:
                return False
            gains = self.Z @ self.mu
            excess = np.abs(gains) - self.gamma
            excess[self.active[gains[self.active] * self.directions > 0]] = -np.inf
            objections = self._objections()
            if excess.max(initial=0) <= self.tolerance / 2 and objections.max() <= self.tolerance / 100:
                break
            if self.gamma > earlier + self.tolerance:  # so that no set of constraints can come round again
                self._relax(gains[self.active] * self.directions < SLACK * self.gamma)
            # Every run factorises the basis anew, so what is nearly violated comes along.
            self._release(_largest(objections, -2 * NEARLY * self._margin(), 50 + len(self.free) // 4))
            violated = _largest(excess, -NEARLY * self.gamma, CONSTRAINTS_AT_A_TIME)
            self._constrain(violated, np.sign(gains[violated]))
        if self.gamma > self.tolerance:
            self._withdraw(np.abs(gains) < SLACK * self.gamma)
        return True

    def score(self) -> Score:
        """The primal solution (problem 5), divided by its margin ρ, which is above zero whenever γ is."""
        levels = self._duals[: len(self.sides)]
        return (
            Score(self.columns, self._coef(), (levels[-1] - levels[0]) / 2)
            .without_zeros()
            .over(self._margin())
        )

    def _margin(self) -> float:
        return float(self._duals[: len(self.sides)].mean())

    def _coef(self) -> Floats:
        coef = np.zeros(len(self.columns))
        np.add.at(coef, self.active, -self._duals[len(self.sides) :] * self.directions)
        return coef

    def _borderline(self, margins: Floats, most: int) -> Longs:
        """The rows nearest to where the weights fall from their caps to 0, on either side."""
        distance, chosen = np.zeros(len(margins)), []
        for side in self.problem.sides:
            loaded = side[self.mu[side] > 0]
            edge = loaded[np.lexsort((loaded, margins[loaded]))[-1]]  # the one row that may be partly loaded
            distance[side] = np.abs(margins[side] - margins[edge])
            chosen += [[edge], side[_largest(-distance[side], -np.inf, most // 8)]]
        return np.unique(np.concatenate([*chosen, _largest(-distance, -np.inf, most)]))

    def _objections(self) -> Floats:
        """Per fixed row, how much the objective would fall per unit of weight moved off its bound."""
        reduced = self._coef() @ self.Z - self._duals[: len(self.sides)] @ self.sides
        objections = np.where(self.mu > 0, reduced, -reduced)
        objections[self.free] = -np.inf
        return objections

    def _run(self, budget: Budget) -> None:
        fixed = self.mu * self.mass
        fixed[self.free] = 0
        shares = self.mass / len(self.sides) - self.sides @ fixed
        upper = np.append(shares, -(self.Z @ fixed)[self.active] * self.directions)
        lower = np.append(shares, np.full(len(self.active), -highspy.kHighsInf))
        self.highs.changeRowsBounds(len(upper), np.arange(len(upper), dtype=np.int32), lower, upper)
        cells = len(upper) * (len(upper) + len(self.free))
        self.highs.setOptionValue("simplex_iteration_limit", int(np.clip(WORK_PER_RUN / cells, 200, 10_000)))
        restarted = False
        while True:
            budget.check_time()
            self.highs.run()
            status = self.highs.getModelStatus()
            if status == highspy.HighsModelStatus.kOptimal:
                break
            if status != highspy.HighsModelStatus.kIterationLimit:
                if restarted:
                    raise RuntimeError(
                        f"HiGHS could not solve the LP: {self.highs.modelStatusToString(status)}."
                    )
                self.highs.clearSolver()  # a basis that has gone bad numerically
                restarted = True
        solution = self.highs.getSolution()
        values, self._duals = np.array(solution.col_value) / self.mass, np.array(solution.row_dual)
        self.gamma, self.mu[self.free] = float(values[0]), np.clip(values[1:], 0, self.caps[self.free])

    def _release(self, rows: Longs) -> None:
        if len(rows):
            block = np.vstack(
                [self.sides[:, rows], self.Z[np.ix_(self.active, rows)] * self.directions[:, None]]
            )
            zeros = np.zeros(len(rows))
            self.highs.addCols(len(rows), zeros, zeros, self.caps[rows] * self.mass, *_packed(block.T))
            self.free = np.append(self.free, rows)

    def _constrain(self, columns: Longs, directions: Floats) -> None:
        if n := len(columns):
            block = np.column_stack([-np.ones(n), self.Z[np.ix_(columns, self.free)] * directions[:, None]])
            self.highs.addRows(n, np.full(n, -highspy.kHighsInf), np.zeros(n), *_packed(block))
            self.active, self.directions = (
                np.append(self.active, columns),
                np.append(self.directions, directions),
            )

    def _relax(self, slack: np.ndarray) -> None:
        rows = (len(self.sides) + np.flatnonzero(slack)).astype(np.int32)
        self.highs.deleteRows(len(rows), rows)
        self.active, self.directions = self.active[~slack], self.directions[~slack]

    def _withdraw(self, stale: np.ndarray) -> None:
        """Forget columns on offer that are far from binding. The search brings back any that matter again."""
        stale[self.active] = False
        self.active = (np.cumsum(~stale) - 1)[self.active]
        self.columns, self.Z = self.columns.at(~stale), self.Z[~stale]


def _largest(values: Floats, floor: float, most: int) -> Longs:
    above = np.flatnonzero(values > floor)
    return above[np.argsort(-values[above], kind="stable")[:most]]


def _packed(block: Floats) -> tuple[int, np.ndarray, np.ndarray, np.ndarray]:
    sparse = csr_array(block)
    return sparse.nnz, sparse.indptr[:-1], sparse.indices, sparse.data
