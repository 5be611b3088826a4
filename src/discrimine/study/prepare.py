"""Reading or simulating a dataset, and storing it in the one form that all later stages read."""

import json
import logging
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from discrimine.errors import DataError
from discrimine.io.datasets import Dataset, read_dataset, write_dataset
from discrimine.io.source import DataWarning
from discrimine.study.digests import checksum
from discrimine.study.simulators import simulate

logger = logging.getLogger(__name__)


def prepare(
    data: Path,
    summary: Path,
    origins: list[dict[str, Any]],
    kind: str,
    classes: list[str] | None,
    max_samples: int | None,
    seed: int,
) -> None:
    """`origins` holds the dataset and, if it comes with its own split, the test part."""
    found = [_keep_classes(_load(origin, kind, seed), classes) for origin in origins]
    parts = [_sample(part, max_samples, seed) for part in found]
    dataset = parts[0] if len(parts) == 1 else _join(*parts)
    logger.info("%s", dataset)
    write_dataset(dataset, data)
    files = [Path(origin.get("text", origin["path"])) for origin in origins if "path" in origin]
    facts = {
        "samples": len(dataset),
        "available": sum(map(len, found)),
        "training": len(parts[0]) if len(parts) > 1 else None,
        "classes": dict(sorted(Counter(dataset.y).items())),
        "checksums": {"/".join(path.parts[-2:]): checksum(path) for path in files},
    }
    summary.write_text(json.dumps(facts, indent=2), encoding="utf-8")


def read_prepared(path: Path) -> Dataset:
    """What was suspicious about the data is in the log of `prepare`, and need not be in every other."""
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        return read_dataset(path)


def _load(origin: dict[str, Any], kind: str, seed: int) -> Dataset:
    if "simulator" in origin:
        traces, labels = zip(*simulate(origin["simulator"], seed), strict=True)
        ids = [f"{origin['simulator']}-{number}" for number in range(len(traces))]
        dataset = Dataset(list(traces), labels, ids)
    else:
        dataset = read_dataset(origin["path"], **{**origin["read"], "labelled": True})
    if dataset.kind != kind:
        raise DataError(
            f"{origin.get('path', 'The simulator')} holds {dataset.kind}, not {kind}. Give the dataset "
            f"`kind: {dataset.kind}` in the config, or `read: {{kind: {kind}}}` to read it as {kind}."
        )
    return dataset


def _keep_classes(dataset: Dataset, classes: list[str] | None) -> Dataset:
    present = sorted(set(dataset.y))
    if absent := [name for name in classes or [] if name not in present]:
        raise DataError(f"No sample has the class {absent[0]!r}. The classes are: {', '.join(present[:20])}.")
    return dataset.take(np.isin(dataset.y, classes)) if classes else dataset


def _sample(dataset: Dataset, most: int | None, seed: int) -> Dataset:
    """Draw about `most` samples, with each class in its share."""
    if most is None or most >= len(dataset):
        return dataset
    drawn = pd.Series(dataset.y).groupby(dataset.y).sample(frac=most / len(dataset), random_state=seed)
    return dataset.take(np.sort(drawn.index))


def _join(training: Dataset, test: Dataset) -> Dataset:
    """Two files number their samples independently, so each id gets the name of its part."""
    ids = [f"{part}:{name}" for part, half in {"train": training, "test": test}.items() for name in half.ids]
    if training.kind == "table" and set(training.X.columns) != set(test.X.columns):
        raise DataError("The test file has other columns than the training file.")
    X = (
        pd.concat([training.X, test.X], ignore_index=True)
        if training.kind == "table"
        else training.X + test.X
    )
    grouped = training.groups is not None and test.groups is not None
    groups = np.concatenate([training.groups, test.groups]) if grouped else None
    return Dataset(X, np.concatenate([training.y, test.y]), ids, groups, training.kind)
