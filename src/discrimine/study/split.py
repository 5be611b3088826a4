"""The folds that every method on a dataset shares."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from discrimine.evaluation import Split, fold_splits, independent_units, make_folds
from discrimine.study.prepare import read_prepared

NEVER_TESTED = -1


def split(data: Path, summary: Path, folds: Path, protocols: list[str], n_folds: int, seed: int) -> None:
    """Write each sample's fold under each protocol, and its unit: what the bootstrap draws as a whole."""
    dataset = read_prepared(data)
    # A unit is named after its first sample, so it has the same name in every pair of classes.
    units = pd.Series(dataset.ids).groupby(independent_units(dataset)).transform("first")
    table = pd.DataFrame({"id": dataset.ids, "unit": units})
    training = json.loads(summary.read_bytes())["training"]
    for protocol in protocols:
        if training:
            table[protocol] = np.where(np.arange(len(dataset)) < training, NEVER_TESTED, 0)
        else:
            table[protocol] = make_folds(dataset, n_folds, seed, together=protocol == "strict")
    table.to_parquet(folds, index=False)


def splits_of(folds: pd.DataFrame, protocol: str) -> list[Split]:
    assigned = folds[protocol].to_numpy()
    return [(train, test) for train, test in fold_splits(assigned) if assigned[test[0]] != NEVER_TESTED]
