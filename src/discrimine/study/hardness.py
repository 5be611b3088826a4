"""The points of the paper's Figure 3: how hard each training fold is, and how many patterns NDPMine takes."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.svm import SVC

from discrimine.errors import DataError, NoMarginError
from discrimine.estimators.ndpmine import NDPMine
from discrimine.study.artifacts import read_table
from discrimine.study.counting import count_all
from discrimine.study.methods import METHODS, SPACE
from discrimine.study.prepare import read_prepared
from discrimine.study.split import splits_of

BLOCK = 4096
HARD_COST = 1000.0
"""On a kernel scaled to a mean of 1, this leaves no slack wherever the classes can be separated."""


def measure_hardness(
    data: Path,
    folds: Path,
    points: Path,
    task: dict[str, Any],
    space: dict[str, Any],
    protocol: str,
    nu: float | None,
) -> None:
    """Without `nu`, only the margins are wanted: they pick the hardest dataset for Figure 2."""
    dataset = read_prepared(data)
    limits = {name: space[name] for name in SPACE}
    if limits["max_size"] == "auto":
        raise DataError("A margin over all frequent patterns needs a fixed max_size in `spaces`, or null.")
    rows = []
    for fold, (train, _) in enumerate(splits_of(read_table(folds), protocol)):
        training = dataset.take(train)
        row = {
            "fold": fold,
            "margin": svm_margin(count_all(training.X, **limits), training.y),
        }
        chosen = np.nan
        if nu:
            model = NDPMine(nu=nu, **limits, **METHODS["ndpmine"].presets["published"])
            with suppress(NoMarginError):
                chosen = len(model.fit(training.X, training.y).patterns_)
        rows.append(task | row | {"nu": nu, "ndpmine": chosen})
    pd.DataFrame(rows).to_parquet(points, index=False)


def svm_margin(counts: Any, y: Any) -> float:
    """The distance from a linear SVM's boundary to its margin, 1/|w|, in counts."""
    if len(set(y)) != 2:
        raise DataError(
            "A margin takes two classes. Give the dataset `pairs: true`, or leave it out of `experiments`."
        )
    kernel = np.zeros((len(y), len(y)))
    columns = counts.tocsc()
    for start in range(0, columns.shape[1], BLOCK):
        block = columns[:, start : start + BLOCK].toarray().astype(float)
        kernel += block @ block.T
    machine = SVC(kernel="precomputed", C=HARD_COST, tol=1e-6).fit(kernel / kernel.mean(), y)
    weights, support = machine.dual_coef_[0] / kernel.mean(), machine.support_
    return float((weights @ kernel[np.ix_(support, support)] @ weights) ** -0.5)
