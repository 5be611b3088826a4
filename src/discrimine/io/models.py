"""Model files: versioned JSON that holds values only, so that loading one runs no code from it."""

import hashlib
import json
import math
from collections.abc import Mapping, Set
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

import discrimine
from discrimine.errors import DataError
from discrimine.files import replacing
from discrimine.io.source import Source
from discrimine.languages import CLASSES, named
from discrimine.languages.base import Language

FORMAT = "discrimine-model"
VERSION = 1
ESTIMATORS = ("NDPMine", "SoftMine", "DDPMine", "MMRFS", "GAKNN")


def save_model(model: Any, path: str | PathLike[str], reading: Mapping[str, Any] | None = None) -> None:
    """Write a fitted model as JSON. The file is replaced whole or not at all.

    Parameters
    ----------
    model : NDPMine, SoftMine, DDPMine, MMRFS or GAKNN
    path : path
    reading : dict, optional
        The options of `read_dataset` that new data needs too, such as `ignore`. The command applies them
        at `predict` and `explain`, and a loaded model has them as `reading_`.
    """
    text = model_text(model, reading)
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def model_text(model: Any, reading: Mapping[str, Any] | None = None) -> str:
    name = type(model).__name__
    if name not in ESTIMATORS:
        raise TypeError(f"save_model(model, path) takes one of {', '.join(ESTIMATORS)}; got {name}.")
    check_is_fitted(model)
    content = {
        "estimator": name,
        "parameters": model.get_params(deep=False),
        "reading": dict(getattr(model, "reading_", {}) if reading is None else reading),
        "command": getattr(model, "command_", {}),
        "state": model.get_state(),
    }
    document = {"format": FORMAT, "version": VERSION, **_encoded(content)}
    document["checksum"] = _checksum(json.dumps(document))
    lines = (f" {json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def load_model(path: str | PathLike[str], language: Any = None) -> Any:
    """Read a model that `save_model` or the command wrote. It gives the same scores as the one saved.

    Parameters
    ----------
    path : path
    language : Language or list of them, optional
        Needed if the model was fitted with a language of your own, whose code no model file holds.

    Raises
    ------
    DataError
        If the file is not a model, is damaged, or comes from a newer version.
    """
    source = Source(Path(path))
    text = source.text()
    _check_envelope(source, text)
    own = [] if language is None else language if isinstance(language, list | tuple) else [language]
    try:
        document = json.loads(text, object_hook=lambda stored: _decoded(stored, own))
        if document["estimator"] not in ESTIMATORS:
            raise DataError(f"there is no estimator {document['estimator']!r}.")
        state = document["state"]
        if "languages" in state:
            state["languages"] = [_language(description, own) for description in state["languages"]]
        model = getattr(discrimine, document["estimator"])(**document["parameters"])
        model.set_state(state)
        model.reading_, model.command_ = dict(document["reading"]), dict(document["command"])
    except DataError as error:
        raise source.error(str(error)) from None
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise source.error(f"the model is damaged ({type(error).__name__}: {error}).") from None
    return model


def _check_envelope(source: Source, text: str) -> None:
    if FORMAT not in text[:200] and f'"{FORMAT}"' not in text:
        raise source.error("this is not a model file. `discrimine fit DATA -o MODEL` writes one.")
    document = source.parse_json(text)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise source.error("this is not a model file, or its first line is damaged.")
    if document.get("version") != VERSION:
        raise source.error(
            f"the model has format version {document.get('version')!r}, and this discrimine reads version "
            f"{VERSION}. Upgrade discrimine, or fit the model again."
        )
    if document.get("checksum") != _checksum(text):
        raise source.error("the model is damaged or was edited: its checksum does not match.")


def _checksum(text: str) -> str:
    """A digest of the values, which survives other spacing, another order of keys, and 1.0 written as 1."""
    document = json.loads(text, parse_int=float)
    document.pop("checksum", None)
    return hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()


def _encoded(value: Any) -> Any:
    """Plain JSON. What that lacks becomes an object with one key that starts with $."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else {"$float": repr(value)}
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Language):
        return {"$language": _encoded(value.describe())}
    if isinstance(value, Mapping):
        if all(isinstance(key, str) and not key.startswith("$") for key in value):
            return {key: _encoded(entry) for key, entry in value.items()}
        return {"$pairs": [[_encoded(key), _encoded(entry)] for key, entry in value.items()]}
    if isinstance(value, np.random.RandomState):
        return None  # it has moved on since the fit, so it could not repeat it
    if isinstance(value, list | tuple | range | Set) or hasattr(value, "tolist"):
        return [_encoded(entry) for entry in value]
    raise TypeError(f"A model file cannot hold {value!r}.")


def _decoded(stored: dict[str, Any], own: Any) -> Any:
    if "$float" in stored:
        return float(stored["$float"])
    if "$pairs" in stored:
        return dict(stored["$pairs"])
    return _language(stored["$language"], own) if "$language" in stored else stored


def _language(description: dict[str, Any], own: Any) -> Language:
    for language in own:
        if _encoded(language.describe()) == _encoded(description):
            return language
    if description["name"] in CLASSES:
        return named(**description)
    passed = f" What was passed is {[language.describe() for language in own]}." if own else ""
    raise DataError(
        f"the model uses a language of your own, {description}. In Python, pass that language as in "
        f"load_model(path, language=...).{passed}"
    )
