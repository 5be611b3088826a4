"""The points of the paper's Figure 2: time against the support threshold, and memory round by round."""

import logging
import signal
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from discrimine.errors import LimitError
from discrimine.estimators.ndpmine import NDPMine
from discrimine.estimators.softmine import SoftMine
from discrimine.io.datasets import Dataset
from discrimine.study.artifacts import read_table
from discrimine.study.methods import METHODS
from discrimine.study.prepare import read_prepared
from discrimine.study.warmup import warm_up

logger = logging.getLogger(__name__)
TOLERANCE = 1e-7


class _OvertimeError(Exception):
    """Not a LimitError, which NDPMine would catch."""


def measure_timing(
    data: list[Path],
    margins: list[Path],
    points: Path,
    tasks: list[dict[str, Any]],
    space: dict[str, Any],
    nu: float,
    repeats: int,
    time_limit: float,
    max_memory_mb: float,
) -> None:
    dataset, task = _hardest(data, margins, tasks)
    shared = {"patterns": space["patterns"], "max_size": space["max_size"], "max_memory": max_memory_mb * 1e6}
    estimators = {
        "softmine": SoftMine(coverage=space["coverage"], **shared),
        "ndpmine": _ndpmine(nu=nu, **shared),
    }
    rows = []
    for method, estimator in estimators.items():
        warm_up(estimator, dataset.kind)
        for support in sorted(space["min_support"], reverse=True):
            runs = _repeat(estimator.set_params(min_support=float(support)), dataset, repeats, time_limit)
            logger.info("%s at %s: %s", method, support, runs)
            rows += [{"method": method, "min_support": support, **run} for run in runs]
            if runs[-1]["stopped"]:
                break
    pd.DataFrame(rows).assign(**task, nu=nu, max_size=space["max_size"]).to_parquet(points, index=False)


def measure_memory(
    data: list[Path],
    margins: list[Path],
    points: Path,
    tasks: list[dict[str, Any]],
    space: dict[str, Any],
    nu: float,
    time_limit: float,
    max_memory_mb: float,
) -> None:
    dataset, task = _hardest(data, margins, tasks)
    model = _ndpmine(
        patterns=space["patterns"], min_support=1, max_size=space["max_size"], nu=nu, tol=TOLERANCE
    )
    model.set_params(time_limit=time_limit, max_memory=max_memory_mb * 1e6)
    warm_up(model, dataset.kind)
    runs = []
    for shrink in (False, True):
        model.set_params(shrink=shrink).fit(dataset.X, dataset.y)
        runs.append(
            model.history_.assign(shrink=shrink, stopped=not model.converged_, objective=model.objective_)
        )
    table = pd.concat(runs).assign(**task, nu=nu, max_size=space["max_size"], tol=TOLERANCE)
    table.to_parquet(points, index=False)


def _ndpmine(**parameters: Any) -> NDPMine:
    return NDPMine(**METHODS["ndpmine"].presets["published"], **parameters)


def _hardest(
    data: list[Path], margins: list[Path], tasks: list[dict[str, Any]]
) -> tuple[Dataset, dict[str, Any]]:
    means = [read_table(path)["margin"].mean() for path in margins]
    at = means.index(min(means)) if means else 0
    return read_prepared(data[at]), tasks[at]


def _repeat(estimator: Any, dataset: Dataset, repeats: int, limit: float) -> list[dict[str, Any]]:
    runs = []
    for repeat in range(repeats):
        start = time.process_time()
        try:
            with _cpu_limit(limit), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                stopped = not getattr(estimator.fit(dataset.X, dataset.y), "converged_", True)
        except (LimitError, _OvertimeError):
            stopped = True
        runs.append({"repeat": repeat, "cpu_seconds": time.process_time() - start, "stopped": stopped})
        if stopped:
            break
    return runs


@contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    """One limit for both methods, and on CPU time, so that a busy machine stops neither sooner."""

    def interrupt(*_: Any) -> None:
        raise _OvertimeError

    previous = signal.signal(signal.SIGPROF, interrupt)
    try:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
