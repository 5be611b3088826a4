"""Labels and patterns that users supply: values that a model file keeps, in an order of their own."""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np


def plain(value: Any) -> Hashable:
    """The value as text, a number, None or a tuple of those, or else TypeError. NaN is None, as in pandas."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, tuple | list):
        return tuple(map(plain, value))
    if isinstance(value, float) and math.isnan(value):
        return None
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise TypeError(f"must be text, a finite number or a tuple of those, not {value!r:.60}")


def rank(value: Any) -> tuple[Any, ...]:
    """A sort key for plain values of mixed types."""
    if isinstance(value, tuple):
        return 3, [rank(part) for part in value]
    return (0,) if value is None else (2 if isinstance(value, str) else 1, value)
