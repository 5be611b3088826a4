"""Stages for the paper's three tables."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from discrimine.study.gaknn import rivals
from discrimine.study.gaknn.splits import Split, paper_settings, read_table, timed

POOL = 8
"""The paper chose among eight sets."""
NETWORK_ROWS = 300


def compare(
    files: list[Path],
    scores: Path,
    name: str,
    seed: int,
    splits: int,
    train_rows: int,
    search: dict[str, Any],
) -> None:
    """Tables 2 and 3 on one table."""
    table = read_table(name, files)
    n_train = min(train_rows, len(table[1]) // 2)
    lines = [line for n in range(splits) for line in _methods(Split(table, seed, n, n_train), search)]
    pd.DataFrame(lines).assign(table=name).to_parquet(scores)


def _methods(split: Split, search: dict[str, Any]) -> list[dict[str, Any]]:
    equal, paper = rivals.EqualWeights(split), paper_settings(search)
    evolved = split.evolve(**paper)
    pool = [split.judge(evolved, member) for member in evolved.pool_.index[:POOL]]
    half = replace(split, n_train=len(split.table[1]) // 2)
    return [
        timed("knn1", equal.plain, 1),
        timed("knn3", equal.plain, 3),
        timed("one_phase", lambda: split.judge(split.evolve(strategy="one-phase", n_neighbors=1, **paper))),
        {"method": "two_phase", **pool[0]},
        {"method": "picked_on_test", **min(pool, key=lambda line: line["test_error"])},
        timed("default", lambda: split.judge(split.evolve())),
        timed("forward", equal.forward_selection),
        timed("gaussian_all", rivals.gaussian, half, list(split.X)),
        timed("gaussian_selected", rivals.gaussian, split, pool[0]["columns"]),
        timed("network", rivals.neural_network, replace(split, n_train=min(NETWORK_ROWS, split.n_train))),
    ]


def converge(
    files: list[Path], history: Path, seed: int, splits: int, train_rows: int, search: dict[str, Any]
) -> None:
    """Table 1: the best training error per generation, by strategy and distance."""
    X, y = read_table("mushroom", files)
    runs = []
    for distance, columns in {"overlap": X, "ordinal": rivals.as_codes(X)}.items():
        for number in range(splits):
            split = Split((columns, y), seed, number, train_rows)
            for strategy, k in {"one-phase": 1, "two-phase": "auto", "random": 1}.items():
                model = split.evolve(strategy=strategy, n_neighbors=k, **paper_settings(search))
                runs.append(model.history_.assign(distance=distance, strategy=strategy, split=number))
    pd.concat(runs, ignore_index=True).to_parquet(history)
