"""NDPMine (Kim, Kim, Weninger, Han and Abdelzaher, ECML PKDD 2010)."""

import math
import time
import warnings
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from tqdm import tqdm

from discrimine.errors import LimitError, NoMarginError
from discrimine.estimators.base import SEARCH_CONSTRAINTS, PatternClassifier, one_blas_thread
from discrimine.estimators.inputs import Training, check_training
from discrimine.estimators.outcome import Outcome, Recipe
from discrimine.estimators.planting import plant
from discrimine.estimators.problem import Problem, Task
from discrimine.estimators.tuning import NU_GRID, Choice, Tuner, inner_splits, scalings_to_try
from discrimine.languages import resolve
from discrimine.search.budget import DEFAULT_MEMORY, Budget, OutOfTimeError
from discrimine.search.forest import Forest
from discrimine.search.pricing import POWERS, Scaling
from discrimine.search.twins import forget_twins

MOST_PATTERNS = 300
DEEPENING_SHARE, TUNING_SHARE = 0.3, 0.65
"""How far into `time_limit` those stages may run, so that time is left for the model itself."""
UNTUNED_NU = 0.35
AUTO = StrOptions({"auto"})


class NDPMine(PatternClassifier):
    """Finds, by linear programming, the few patterns whose counts separate the classes.

    Every "auto" is settled inside the training data. The paper's method is
    ``NDPMine(scale="linear", fit_intercept=False, class_weight=None, refit=None)``.

    Parameters
    ----------
    patterns : str, Language, or a list of them
        The languages. "auto" tells them from the samples, and unites "iterative" and "ngram" for events.
    min_support : int, float or "auto"
        The least sum of counts, or that as a fraction of the samples (of the trees, for "subtree").
    max_size : int, None or "auto"
        The most events, nodes, items or vertices in a pattern. "auto" deepens under a fixed budget of work.
    nu : float or "auto"
        From 0 to 1: about the share of the samples that lie inside the margin. Lower gives more patterns.
    scale : "linear", "sqrt", "binary" or "auto"
        How a count becomes a feature.
    normalize : bool or "auto"
        Divide counts by the sample's length before scaling. "auto" is off when `scale` is given.
    fit_intercept : bool
    class_weight : "balanced", dict or None
    refit : None, "ridge", "wide" or "auto"
        None keeps the LP's weights. "ridge" fits its patterns again under an L2 penalty that grows with their
        size. "wide" first adds the patterns whose constraints nearly bind. "auto" is None when `nu` is given,
        else "ridge" if that is short and as good, else "wide".
    max_patterns : int or None
        The most patterns in the model; a larger solution is pruned and refitted. None means 300 per score
        when `nu` is "auto" or `refit` is "wide", and otherwise no limit.
    shrink : bool
        Free the parts of the search tree that can no longer matter. The optimum is the same.
    tol : float
        An absolute bound on `gap_`, from 1e-9 up.
    max_memory : number or None
        Bytes that the search may hold. Past it, parts of the tree are grown again each time they are needed.
    time_limit : float or None
        Seconds, after which the best model so far is returned with a warning.
    n_jobs : int or None
        Threads; -1 means every core. The model does not depend on it.
    random_state : int, RandomState or None
        Seeds the inner folds.
    verbose : bool
        Show progress on standard error.

    Attributes
    ----------
    objective_ : float
        γ, the LP's optimum. Like `nu_`, an array with an entry per class when there are more than two.
    gap_ : float
        The largest gain of any pattern, less γ. Infinite if no search was completed.
    converged_ : bool
        False if a limit on time or memory cut anything short.
    history_ : DataFrame
        A row per search: class, round, solver, gamma, gap, nodes and bytes held, seconds.
    tuning_ : DataFrame
        A row per setting tried: nu, scale, normalize, refit, and its quality on the inner folds.
    nu_, refit_ : what was chosen

    See `PatternClassifier` for `patterns_` and the rest.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **SEARCH_CONSTRAINTS,
        "nu": [Interval(Real, 0, 1, closed="right"), AUTO],
        "scale": [StrOptions({*POWERS, "auto"})],
        "normalize": ["boolean", AUTO],
        "fit_intercept": ["boolean"],
        "refit": [StrOptions({"ridge", "wide", "auto"}), None],
        "max_patterns": [Interval(Integral, 1, None, closed="left"), None],
        "shrink": ["boolean"],
        "tol": [Interval(Real, 1e-9, None, closed="left")],
        "time_limit": [Interval(Real, 0, math.inf, closed="both"), None],
        "random_state": ["random_state"],
    }
    _reported = (
        *PatternClassifier._reported,
        "nu_",
        "refit_",
        "objective_",
        "gap_",
        "converged_",
        "history_",
        "tuning_",
    )

    def __init__(
        self,
        patterns: Any = "auto",
        *,
        min_support: float | str = "auto",
        max_size: int | str | None = "auto",
        nu: float | str = "auto",
        scale: str = "auto",
        normalize: bool | str = "auto",
        fit_intercept: bool = True,
        class_weight: Any = "balanced",
        refit: str | None = "auto",
        max_patterns: int | None = None,
        shrink: bool = True,
        tol: float = 1e-7,
        max_memory: float | None = DEFAULT_MEMORY,
        time_limit: float | None = 600,
        n_jobs: int | None = None,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.patterns = patterns
        self.min_support = min_support
        self.max_size = max_size
        self.nu = nu
        self.scale = scale
        self.normalize = normalize
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.refit = refit
        self.max_patterns = max_patterns
        self.shrink = shrink
        self.tol = tol
        self.max_memory = max_memory
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Mine the patterns and their weights.

        Samples of one group, and identical samples, stay in the same inner fold.

        Raises
        ------
        NoMarginError
            If no pattern separates the classes at the given `nu`, or that `nu` makes the LP infeasible.
        """
        self._validate_params()
        began, seconds = time.monotonic(), math.inf if self.time_limit is None else self.time_limit
        data = check_training(X, y, groups, sample_weight)
        task = Task.of(data, self._class_weighted(data), self.class_weight == "balanced", self.fit_intercept)
        self._check_feasible(task.problems(task.everyone, Scaling()))
        languages = resolve(self.patterns, data.X)
        progress = tqdm(desc="listing patterns", disable=not self.verbose, leave=False)
        with one_blas_thread(), progress:
            forest, obstacles = plant(self, data, languages, began + DEEPENING_SHARE * seconds)
            notes = [f"sizes above {self.max_size_} were not searched, as {why}" for why in obstacles[:1]]
            task = task.within(forest.trees[0].corpus)
            if forest.whole:
                forget_twins(forest)

            progress.set_description("tuning")
            budget = forest.until(began + TUNING_SHARE * seconds)
            choice = self._tune(forest, task, data, budget, progress, notes)

            progress.set_description("solving the LP")
            most = self._most_patterns(task, choice.refit)
            recipe = Recipe(choice, self.nu == "auto", most, self.tol, self.shrink)
            problems = task.problems(task.everyone, choice.scaling)
            outcomes = recipe.solve_all(forest, problems, forest.until(began + seconds), progress.update)
        self._adopt(data, languages, choice.scaling, [outcome.score for outcome in outcomes])
        self._report(outcomes, choice, forest.obstacle, notes)
        return self

    def _check_feasible(self, problems: list[Problem]) -> None:
        largest = min(problem.largest_nu for problem in problems)
        if not isinstance(self.nu, str) and self.nu > largest * (1 + 1e-12):
            raise NoMarginError(
                f"The LP is infeasible: with an intercept, nu={self.nu} may not exceed twice the smallest "
                f"class's share of the weight, {largest:.4g}. Lower nu, or use class_weight='balanced'."
            )
        if self.max_patterns is not None and self.max_patterns < len(problems):
            raise ValueError(
                f"max_patterns={self.max_patterns} cannot give each of {len(problems)} classes a pattern."
            )

    def _most_patterns(self, task: Task, refit: str | None) -> int:
        """In one score."""
        if self.max_patterns is not None:
            return self.max_patterns // task.n_scores
        return MOST_PATTERNS if self.nu == "auto" or refit == "wide" else 2**31

    def _tune(
        self, forest: Forest, task: Task, data: Training, budget: Budget, progress: Any, notes: list[str]
    ) -> Choice:
        scalings = scalings_to_try(forest, self.scale, self.normalize)
        widest = min(problem.minority_nu for problem in task.problems(task.everyone, Scaling()))
        nus = [round(nu * widest, 6) for nu in NU_GRID] if isinstance(self.nu, str) else [self.nu]
        refits = [self.refit] if self.refit != "auto" else ["ridge", "wide"] if self.nu == "auto" else [None]
        choice, trials = Choice(nus[0] if len(nus) == 1 else UNTUNED_NU * widest, scalings[0], refits[0]), []
        if len(nus) * len(scalings) > 1:
            seed = int(check_random_state(self.random_state).randint(2**31 - 1))
            if splits := inner_splits(task, data.groups, seed):
                tuner = Tuner(
                    forest, task, splits, self._most_patterns(task, refits[-1]), budget, progress.update
                )
                choice, trials = tuner.choose(nus, scalings, refits), tuner.tried
                if tuner.halted():
                    reason = forest.obstacle or OutOfTimeError()
                    notes.append(f"tuning stopped after {len(trials)} settings, as {reason}")
        forest.obstacle = None
        rows = [(c.nu, c.scaling.scale, c.scaling.normalize, c.refit, quality) for c, quality in trials]
        self.tuning_ = pd.DataFrame(rows, columns=["nu", "scale", "normalize", "refit", "quality"])
        return choice

    def _report(
        self, outcomes: list[Outcome], choice: Choice, obstacle: LimitError | None, notes: list[str]
    ) -> None:
        nus, gammas = np.array([[outcome.nu, outcome.gamma] for outcome in outcomes]).T
        self.nu_: Any = float(nus[0]) if len(outcomes) == 1 else nus
        self.objective_: Any = float(gammas[0]) if len(outcomes) == 1 else gammas
        self.refit_, self.gap_ = choice.refit, max(outcome.gap for outcome in outcomes)
        labels = self.classes_.tolist()[-len(outcomes) :]
        self.history_ = pd.DataFrame(
            {"class": label, "round": k, **row._asdict()}
            for label, outcome in zip(labels, outcomes, strict=True)
            for k, row in enumerate(outcome.rounds)
        )
        if obstacle is not None:
            notes.append(
                f"not every pattern up to size {self.max_size_ or 'any'} was searched, as {obstacle} "
                f"(the gap is {self.gap_:.3g}, at γ = {gammas.min():.3g})"
            )
        self.converged_ = not notes
        if notes:
            advice = "Raise that limit, raise min_support, or lower max_size."
            warnings.warn(
                f"This is the best model so far: {'; '.join(notes)}. {advice}",
                ConvergenceWarning,
                stacklevel=3,
            )
