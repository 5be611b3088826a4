"""The tables, their seeded splits, and the one form in which every method's result is kept."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets

from discrimine.genetic.gaknn import GAKNN

BUNDLED = {"breast_cancer": datasets.load_breast_cancer, "digits": datasets.load_digits}
Table = tuple[pd.DataFrame, pd.Series]


def read_table(name: str, files: list[Path]) -> Table:
    if name in BUNDLED:
        return BUNDLED[name](return_X_y=True, as_frame=True)
    frame = pd.read_csv(files[0], dtype="category")
    return frame.drop(columns="label"), frame["label"].astype(str)


@dataclass
class Split:
    """One shuffle of a table. Its first `n_train` rows train, and all others test."""

    table: Table
    seed: int
    number: int
    n_train: int

    def __post_init__(self) -> None:
        X, y = self.table
        rng = np.random.default_rng([self.seed, self.number])
        self.train, self.test = np.split(rng.permutation(len(y)), [self.n_train])
        self.random_state = int(rng.integers(2**31))
        self.X, self.y = X.iloc[self.train], y.iloc[self.train].to_numpy()
        self.X_test, self.y_test = X.iloc[self.test], y.iloc[self.test].to_numpy()

    def evolve(self, **parameters: Any) -> GAKNN:
        return GAKNN(random_state=self.random_state, verbose=False, **parameters).fit(self.X, self.y)

    def result(self, predicted: Any, **facts: Any) -> dict[str, Any]:
        error = float(np.mean(predicted != self.y_test))
        return {"split": self.number, "n_train": self.n_train, "test_error": error, **facts}

    def judge(self, model: GAKNN, member: int = 0) -> dict[str, Any]:
        model = model.from_pool(member)
        return self.result(
            model.predict(self.X_test),
            train_error=model.pool_["error"][member],
            n_features=int(model.support_.sum()),
            k=model.n_neighbors_,
            columns=model.get_feature_names_out().tolist(),
        )


def timed(method: str, run: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, Any]:
    start = time.process_time()
    return {"method": method, **run(*arguments), "cpu_seconds": time.process_time() - start}


def paper_settings(search: dict[str, Any]) -> dict[str, Any]:
    """GAKNN as the paper describes it, with the config's population, rates and generations."""
    return {"fitness": "error", "start": "random", **search}
