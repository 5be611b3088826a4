"""Reading the config: the user's values over the defaults, checked against the schema."""

import json
from collections.abc import Iterator
from difflib import get_close_matches
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError
from snakemake.utils import update_config


class ConfigError(ValueError):
    """The config asks for something that the study does not have."""


def load_settings(root: Path, given: dict[str, Any]) -> dict[str, Any]:
    """Merge `given` into the defaults of the workflow under `root`, and refuse unknown keys."""
    settings = yaml.safe_load((root / "config/config.yaml").read_bytes())
    update_config(settings, given)
    validator = Draft202012Validator(yaml.safe_load((root / "workflow/schemas/config.yaml").read_bytes()))
    for error in list(_leaves(validator.iter_errors(settings))):
        _read_as_scalar(settings, error)
    if errors := list(validator.iter_errors(settings)):
        # A misspelt key is often the cause of the other errors.
        raise ConfigError(_explain(min(errors, key=lambda error: error.validator != "additionalProperties")))
    return settings


def suggest(name: str, known: Any) -> str:
    """The end of a message about a name that is not among the known ones."""
    close = get_close_matches(str(name), list(known), n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(known)}."


def _leaves(errors: Any) -> Iterator[ValidationError]:
    for error in errors:
        yield from _leaves(error.context) if error.context else [error]


def _read_as_scalar(settings: dict[str, Any], error: ValidationError) -> None:
    """`--config` delivers nested numbers, truth values and null as text, and YAML does so with 1e-8."""
    if error.validator != "type" or not isinstance(error.instance, str) or not error.absolute_path:
        return
    try:
        value = json.loads(error.instance.lower())
    except json.JSONDecodeError:
        return
    *parents, key = error.absolute_path
    reduce(getitem, parents, settings)[key] = value


def _explain(error: ValidationError) -> str:
    place = ".".join(map(str, error.absolute_path)) or "the top level"
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        key = next(key for key in error.instance if key not in known)
        cause = f"unknown key {key!r}. {suggest(key, known) if known else 'It takes no keys.'}"
    else:
        cause = error.schema.get("hint") or f"{error.message}."
    return f"In the config, at {place}: {cause} config/README.md describes every key."
