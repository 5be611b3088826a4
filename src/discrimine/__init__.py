"""Readable classifiers from the counts of patterns in traces, trees, graphs and tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from discrimine.errors import DataError, LimitError, NoMarginError
    from discrimine.estimators.ddpmine import DDPMine
    from discrimine.estimators.mmrfs import MMRFS
    from discrimine.estimators.ndpmine import NDPMine
    from discrimine.estimators.softmine import SoftMine
    from discrimine.genetic.gaknn import GAKNN
    from discrimine.io.datasets import read_dataset
    from discrimine.io.models import load_model, save_model
    from discrimine.languages.custom import CustomLanguage
    from discrimine.languages.custom_check import check_language
    from discrimine.search.listing import mine

__all__ = [
    "GAKNN",
    "MMRFS",
    "CustomLanguage",
    "DDPMine",
    "DataError",
    "LimitError",
    "NDPMine",
    "NoMarginError",
    "SoftMine",
    "check_language",
    "load_model",
    "mine",
    "read_dataset",
    "save_model",
]

# Names load on first use, so that `discrimine --help` pays for neither numba nor scikit-learn.
_HOMES = {
    "DataError": "errors",
    "LimitError": "errors",
    "NoMarginError": "errors",
    "DDPMine": "estimators.ddpmine",
    "MMRFS": "estimators.mmrfs",
    "NDPMine": "estimators.ndpmine",
    "SoftMine": "estimators.softmine",
    "GAKNN": "genetic.gaknn",
    "read_dataset": "io.datasets",
    "load_model": "io.models",
    "save_model": "io.models",
    "CustomLanguage": "languages.custom",
    "check_language": "languages.custom_check",
    "mine": "search.listing",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
