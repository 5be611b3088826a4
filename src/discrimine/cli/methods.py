"""From the command's options to an estimator."""

import json
from typing import Any

import click

import discrimine
from discrimine.cli.console import on_terminal
from discrimine.cli.options import METHODS
from discrimine.io.samples import Dataset
from discrimine.languages import FOR_EVENTS, named

SUITED = {
    "events": (*FOR_EVENTS, "subsequence", "itemset"),
    "trees": ("subtree",),
    "text": ("subtree",),
    "items": ("itemset",),
    "table": ("itemset",),
    "graphs": ("subgraph",),
}


def search_settings(data: Dataset, given: dict[str, Any]) -> dict[str, Any]:
    """The parameters that the user set, with the languages checked against the kind of samples."""
    settings = {name: value for name, value in given.items() if value is not None and value != ()}
    names = [name for listed in settings.pop("patterns", ()) for name in listed.split(",") if name != "auto"]
    gap = settings.pop("max_gap", None)
    if gap is not None and "subsequence" not in (names := names or ["subsequence"]):
        raise click.UsageError("--max-gap applies to --patterns subsequence only.")
    for name in names:
        if name not in SUITED[data.kind]:
            choices = ", ".join(dict.fromkeys(SUITED[data.kind]))
            raise click.UsageError(f"--patterns {name} does not suit {data.kind}. Choose from: {choices}.")
    languages = [named(name, max_gap=gap) if name == "subsequence" else name for name in names]
    if languages:
        settings["patterns"] = languages if len(languages) > 1 else languages[0]
    elif data.kind in ("trees", "text"):
        settings["patterns"] = "subtree"
    if settings.get("max_size") == "none":
        settings["max_size"] = None
    return settings


def build(data: Dataset, method: str | None, seed: int, settings: tuple[str, ...], **given: Any) -> Any:
    chosen = search_settings(data, given)
    method = method or ("gaknn" if data.kind == "table" and "patterns" not in chosen else "ndpmine")
    if method == "gaknn" and data.kind != "table":
        raise click.UsageError(f"gaknn takes a table of features, but the data holds {data.kind}.")
    if method == "gaknn" and "max_patterns" in chosen:
        chosen["max_features"] = chosen.pop("max_patterns")
    estimator = getattr(discrimine, METHODS[method])()
    known = estimator.get_params()
    offered = {"n_jobs": chosen.pop("n_jobs"), "random_state": seed, "verbose": on_terminal()}
    if unsuited := [name for name in chosen if name not in known]:
        raise click.UsageError(f"--{unsuited[0].replace('_', '-')} does not apply to {method}.")
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals or name not in known:
            raise click.UsageError(f"--set takes NAME=VALUE, and {method} has: {', '.join(known)}.")
        chosen[name] = _value(value)
    return estimator.set_params(**{name: offered[name] for name in offered if name in known} | chosen)


def _value(text: str) -> Any:
    """A number, true, false, null, a list or a map, as in JSON or Python; and otherwise the text itself."""
    try:
        return json.loads({"True": "true", "False": "false", "None": "null", "none": "null"}.get(text, text))
    except json.JSONDecodeError:
        return text
