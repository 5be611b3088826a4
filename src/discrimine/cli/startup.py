"""Loading a subcommand's work quickly: on a small file, imports take most of the time."""

import gc
import sys
from importlib import import_module
from types import ModuleType
from typing import Any

STATS = "scipy.stats"


def load(module: str) -> Any:
    """Import a subcommand's work. What imports create lives to the end, so collecting it only costs time."""
    gc.disable()
    try:
        _import_sklearn()
        return import_module(f"{__package__}.{module}")
    finally:
        gc.freeze()
        gc.enable()


def _import_sklearn() -> None:
    """Import scikit-learn without scipy.stats, which takes half of that time and which no prediction uses.

    A placeholder answers scikit-learn's `import scipy.stats` and is then withdrawn. SciPy loads its
    subpackages on first access, so whatever does use this one gets the real one.
    """

    def withdraw() -> None:
        if sys.modules.get(STATS) is placeholder:
            del sys.modules[STATS]

    def forward(name: str) -> Any:
        if name.startswith("__"):  # the import system's own probes
            raise AttributeError(name)
        withdraw()
        return getattr(import_module(STATS), name)

    placeholder = ModuleType(STATS)
    vars(placeholder)["__getattr__"] = forward
    sys.modules.setdefault(STATS, placeholder)
    try:
        import_module("sklearn")
    finally:
        withdraw()
