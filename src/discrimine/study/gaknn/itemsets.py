"""The stage where the two papers meet: NDPMine on the mushroom splits."""

from pathlib import Path
from typing import Any

import pandas as pd

from discrimine.estimators.ndpmine import NDPMine
from discrimine.study.gaknn.splits import Split, read_table, timed


def run_ndpmine(
    files: list[Path], scores: Path, seed: int, splits: int, train_rows: int, max_size: int
) -> None:
    def run(split: Split) -> dict[str, Any]:
        model = NDPMine(patterns="itemset", max_size=max_size, random_state=split.random_state)
        model.fit(split.X, split.y)
        columns = {item.partition("=")[0] for pattern in model.patterns_["pattern"] for item in pattern}
        error = 1 - model.score(split.X, split.y)
        return split.result(model.predict(split.X_test), train_error=error, n_features=len(columns))

    table = read_table("mushroom", files)
    lines = [timed("ndpmine", run, Split(table, seed, number, train_rows)) for number in range(splits)]
    pd.DataFrame(lines).assign(table="mushroom").to_parquet(scores)
