"""Joining the runs' files into one table of scores, one of predictions and one of patterns."""

from pathlib import Path
from typing import Any

import pandas as pd

from discrimine.study.artifacts import read_table

KEYS = ["dataset", "method", "protocol", "fold"]
EMPTY_SCORES = [*KEYS, "accuracy", "balanced_accuracy", "auc", "n_patterns", "cpu_seconds"]


def gather(
    run_scores: list[Path],
    run_predictions: list[Path],
    run_patterns: list[Path],
    scores: Path,
    predictions: Path,
    patterns: Path,
    runs: list[dict[str, Any]],
) -> None:
    """`runs` holds, in the order of the files, the columns that tell each run from the others."""
    names = [{key: run[key] for key in ("dataset", "method")} for run in runs]
    _join(run_scores, runs, EMPTY_SCORES).to_parquet(scores, index=False)
    _join(run_predictions, names, KEYS).to_parquet(predictions, index=False)
    _join(run_patterns, names, KEYS).to_parquet(patterns, index=False)


def _join(paths: list[Path], labels: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    parts = [read_table(path).assign(**label) for path, label in zip(paths, labels, strict=True)]
    parts = [part for part in parts if len(part)]
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns)
    return table[[*KEYS, *table.columns.drop(KEYS)]]
