"""Compiling or loading a method's kernels on toy data, so that no clock sees it."""

import pkgutil
import warnings
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from discrimine.errors import NoMarginError
from discrimine.study.methods import METHODS

TOY_SAMPLES = 24


def warm_up(estimator: Any, kind: str) -> None:
    X, y = toy_data(kind)
    toy = clone(estimator)
    limits = {"min_support": 2, "max_size": 3, "generations": 2, "max_memory": None, "time_limit": None}
    toy.set_params(**{name: value for name, value in limits.items() if name in toy.get_params()})
    with warnings.catch_warnings(action="ignore"), suppress(NoMarginError):
        toy.fit(X, y).predict(X)


def compile_kernels(stamp: Path, kind: str) -> None:
    """Compile once, before the jobs fan out and each would do it for itself."""
    for method in METHODS.values():
        if method.svm:
            warm_up(pkgutil.resolve_name(method.estimator)(), kind)
    stamp.write_text(f"The kernels for {kind} are compiled.\n", encoding="utf-8")


def toy_data(kind: str) -> tuple[Any, Any]:
    """Two classes that differ in their favourite letters, and overlap."""
    random = Random(0)
    y = np.arange(TOY_SAMPLES) % 2
    words = [random.choices("abcd", [4, 2, 1, 0.2][:: 1 - 2 * label], k=5) for label in y]
    if kind == "table":
        return pd.DataFrame(words).add_prefix("column "), y
    return [_as_sample(word, kind) for word in words], y


def _as_sample(word: list[str], kind: str) -> Any:
    if kind == "trees":
        return ["({} ({}) ({} ({})) ({}))".format(*word)]
    if kind == "graphs":
        import networkx

        graph = networkx.cycle_graph(len(word))
        networkx.set_node_attributes(graph, dict(enumerate(word)), "label")
        return graph
    return set(word) if kind == "items" else word
