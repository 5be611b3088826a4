"""Reading new samples as the training samples were read."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from discrimine.cli import files
from discrimine.errors import DataError
from discrimine.io.folders import NOT_RUNS
from discrimine.io.samples import Dataset
from discrimine.io.sheets import fold
from discrimine.io.source import Source, brief, spell

MEANING = ("kind", "ignore", "drop_last", "split_threads", "errno", "missing", "categorical")
"""These change what a sample is, so they hold for any new file. The rest describe one kind of file."""
TRAINING_ONLY = ("labels", "label_column", "group_column")
LANGUAGE_KINDS = {"subtree": "trees", "subgraph": "graphs", "itemset": "items"}


def like(data: Dataset, reading: dict[str, Any]) -> dict[str, Any]:
    """The options that give another file the same kind of samples, and a table the same types of column."""
    if data.kind == "table":
        names = data.X.select_dtypes(exclude=["number", "datetime", "datetimetz"])
        return reading | {"kind": "table", "categorical": list(names)}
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
    layouts, suffix = model.command_.get("layouts", {}), _suffix(path)
    # A single run is written like the files of the training folder.
    layout = layouts.get(suffix) or layouts.get(None if suffix in NOT_RUNS else "/", {})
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
    return replace(data, X=data.X[[name for name in data.X if fold(name) != "label"]].to_numpy())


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
    patterns = model.patterns_["pattern"]
    if data.kind == "graphs":
        _restore_graph_labels(data.X, patterns)
    if data.kind not in ("events", "items"):
        return data
    known = set(chain.from_iterable(patterns))
    if numbers := _by_text(known):
        data = replace(data, X=[type(sample)(numbers.get(s, s) for s in sample) for sample in data.X])
    first = next(chain.from_iterable(data.X), None)
    if first is not None and all(map(known.isdisjoint, data.X)):
        Source(path).warn(
            f"none of its {data.kind}, such as {brief(first)}, is in any of the model's patterns, so only "
            "the intercept decides."
        )
    return data


def _by_text(symbols: Iterable[Any]) -> dict[str, Any]:
    """Files give symbols as text, while a model fitted in Python may know them as numbers."""
    return {spell(symbol): symbol for symbol in symbols if not isinstance(symbol, str | None)}


def _restore_graph_labels(graphs: list[Any], patterns: pd.Series) -> None:
    on_vertices = _by_text(label for vertices, _ in patterns for label in vertices)
    on_edges = _by_text(label for _, edges in patterns for *_, label in edges)
    for graph in graphs:
        for labels, parts in (on_vertices, graph.nodes), (on_edges, graph.edges):
            for attributes in parts.values():
                if attributes.get("label") in labels:
                    attributes["label"] = labels[attributes["label"]]
