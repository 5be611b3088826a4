"""Reading new samples as the training samples were read."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from discrimine.cli import files
from discrimine.errors import DataError
from discrimine.io.samples import Dataset
from discrimine.io.sheets import fold
from discrimine.io.source import Source

MEANING = ("kind", "ignore", "drop_last", "split_threads", "errno", "missing", "categorical")
"""These change what a sample is, so they hold for any new file. The rest describe one kind of file."""
TRAINING_ONLY = ("labels", "label_column", "group_column")
LANGUAGE_KINDS = {"subtree": "trees", "subgraph": "graphs", "itemset": "items"}


def like(data: Dataset, reading: dict[str, Any]) -> dict[str, Any]:
    """The options that give another file the same kind of samples, and a table the same types of column."""
    if data.kind == "table":
        return reading | {"kind": "table", "categorical": list(data.X.select_dtypes(exclude="number"))}
    return reading if data.kind in ("text", "trees") else reading | {"kind": data.kind}


def remember(model: Any, path: Path, data: Dataset, reading: dict[str, Any], parsing: dict[str, Any]) -> None:
    """Leave the options for reading and parsing on the model, from where its file takes them."""
    kept = {name: value for name, value in like(data, reading).items() if name not in TRAINING_ONLY}
    if kept.get("kind") == "text":
        del kept["kind"]  # the model takes trees as well
    layout = {name: value for name, value in kept.items() if name not in MEANING}
    model.command_ = {
        "layouts": {_suffix(path): layout},
        "function_words": parsing.get("function_words", False),
    }
    model.reading_ = {name: kept[name] for name in MEANING if name in kept}


def parsed_for(model: Any, data: Dataset) -> Dataset:
    return files.parsed(data, function_words=model.command_.get("function_words", False))


def _suffix(path: Path) -> str:
    return "/" if path.is_dir() else Source(path).suffix


def read_for(model: Any, path: Path, given: dict[str, Any]) -> Dataset:
    """Read samples for a model, with the options of its training unless the user overrides them."""
    options = dict(model.reading_)
    layout = model.command_.get("layouts", {}).get(_suffix(path), {})
    if hasattr(model, "n_neighbors_"):
        options["kind"] = "table"
    # A table's features are picked by name, so no column needs to be known as the label or the group.
    data = files.read(
        path, options | layout | {"label_column": "", "group_column": ""} | given, labelled=False
    )
    if data.kind == "table" and hasattr(model, "feature_names_in_"):
        return replace(data, X=columns(data, model.feature_names_in_))
    if hasattr(model, "languages_"):
        return _for_patterns(model, path, data)
    return replace(data, X=data.X.drop(columns="label", errors="ignore").to_numpy())


def columns(data: Dataset, names: Iterable[str]) -> pd.DataFrame:
    """The named columns of a table in that order, whatever their capitals."""
    present = {fold(name): name for name in data.X} | {name: name for name in data.X}
    found = {name: present.get(name) or present.get(fold(name)) for name in names}
    if absent := [name for name, match in found.items() if match is None]:
        raise DataError(f"The table lacks columns that the model was fitted on: {', '.join(absent[:10])}.")
    return data.X[list(found.values())].set_axis(list(found), axis=1)


def _for_patterns(model: Any, path: Path, data: Dataset) -> Dataset:
    wanted = LANGUAGE_KINDS.get(model.languages_[0].name, "events")
    accepted = {"trees": ("trees", "text"), "items": ("items", "table", "events")}.get(wanted, (wanted,))
    if data.kind not in accepted:
        raise DataError(f"The model was fitted on {wanted}, but {path} holds {data.kind}.")
    if data.kind not in ("events", "items"):
        return data
    # Files give events as text, while a model fitted in Python may know them as integers.
    numbers = {str(s): s for pattern in model.patterns_["pattern"] for s in pattern if not isinstance(s, str)}
    if not numbers:
        return data
    return replace(data, X=[type(sample)(numbers.get(s, s) for s in sample) for sample in data.X])
