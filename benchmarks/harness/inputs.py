"""Inputs that several comparisons share."""

from pathlib import Path
from typing import Any

FAULT = (3, 1, 4)
"""The planted fault: these events, one straight after the other."""


def read(path: Path, step: int = 1, **options: Any) -> tuple[Any, list[Any]]:
    """Every `step`-th sample of a file, and its label."""
    from discrimine import read_dataset

    data = read_dataset(path, **options)
    return data.X[::step], [str(label) for label in data.y][::step]


def planted_traces(
    n: int, length: int = 300, alphabet: int = 40, classes: int = 2, seed: int = 0
) -> tuple[list[list[str]], list[int]]:
    """Walks on one random automaton, of half to one and a half times `length`, with a planted, noisy fault.

    Each class but the first has its own run of three events, which 90% of its traces hold and 2% of the
    others. With two classes a fifth of the traces are of the second. Long walks are distinct.
    """
    import numpy as np

    # The automaton does not depend on the seed, so that another seed gives test traces.
    successors = np.random.default_rng(0).integers(alphabet, size=(alphabet, 4))
    successors[:, 0] = np.roll(np.arange(alphabet), -1)
    rng = np.random.default_rng(seed + 1)
    lengths = rng.integers(max(3, length // 2), length * 3 // 2 + 1, size=n)
    walks = np.empty((lengths.max(), n), np.int16)
    walks[0] = rng.integers(alphabet, size=n)
    for position in range(1, len(walks)):
        walks[position] = successors[walks[position - 1], rng.integers(4, size=n)]
    labels = (rng.random(n) < 0.2).astype(int) if classes == 2 else rng.integers(classes, size=n)
    for label in range(1, classes):
        marked = np.flatnonzero(rng.random(n) < np.where(labels == label, 0.9, 0.02))
        start = rng.integers(lengths[marked] - 2)
        for offset, event in enumerate(FAULT):
            walks[start + offset, marked] = (event + label - 1) % alphabet
    names = np.array([f"call{event}" for event in range(alphabet)], object)
    return [names[walk[:end]].tolist() for walk, end in zip(walks.T, lengths, strict=True)], labels.tolist()


def write_traces(name: str, X: list[list[str]], y: list[Any]) -> Path:
    """Write traces to the working folder, once, in the format that the name gives."""
    import pandas as pd

    path = Path(f"{len(X)}-{name}")
    if path.exists():
        return path
    table = pd.DataFrame({"id": [f"run-{i}" for i in range(len(X))], "label": map(str, y), "events": X})
    if name == "event-log.csv":
        log = table.explode("events", ignore_index=True).rename(columns={"id": "case", "events": "event"})
        log.to_csv(path, index_label="time")
    elif path.suffix == ".csv":
        table.assign(events=table["events"].str.join(" ")).to_csv(path, index=False)
    elif path.suffix == ".parquet":
        table.to_parquet(path)
    else:
        table.to_json(path, orient="records", lines=True)
    return path
