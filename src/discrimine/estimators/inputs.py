"""Checking what `fit` is given, before any long work."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import _safe_indexing
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from discrimine.errors import DataError, SampleError
from discrimine.folds import number
from discrimine.languages.base import Floats, Longs


class Training(NamedTuple):
    """The samples of weight above zero."""

    X: Any
    classes: NDArray
    labels: Longs
    """Indices into `classes`."""
    groups: Longs | None
    weights: Floats


def check_training(X: Any, y: Any, groups: Any, sample_weight: Any) -> Training:
    X = listed(X)
    n = X.shape[0] if hasattr(X, "shape") else len(X)
    if n == 0:
        raise DataError("There are no samples to fit on.")
    if y is None:
        raise DataError("fit requires y to be passed, but the target y is None: every sample needs a label.")
    labels = _per_sample(y, n, "labels")
    if (
        missing := np.flatnonzero(pd.isna(labels) | pd.Series(labels).eq("").to_numpy(bool, na_value=True))
    ).size:
        raise SampleError(int(missing[0]), f"its label is missing ({len(missing)} missing in all).")
    if len({isinstance(label, str) for label in labels}) > 1:
        raise DataError("The labels mix text and numbers. Make them all text, or all numbers.")
    labels = np.asarray(y).ravel() if isinstance(labels[0], str) else np.array(labels.tolist())
    check_classification_targets(labels)
    weights = np.ones(n) if sample_weight is None else _per_sample(sample_weight, n, "weights").astype(float)
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise DataError("Sample weights must be finite and not negative, and not all zero.")
    used = np.flatnonzero(weights)
    classes, codes = np.unique(labels[used], return_inverse=True)
    if len(classes) < 2:
        raise DataError(f"The samples hold only one class, {classes.tolist()[0]!r}. At least two are needed.")
    units = None if groups is None else _units(_per_sample(groups, n, "groups"))[used]
    return Training(X if len(used) == n else _safe_indexing(X, used), classes, codes, units, weights[used])


def listed(X: Any) -> Any:
    """Samples that can be gone through more than once."""
    if isinstance(X, str | bytes) or not (hasattr(X, "__iter__") or hasattr(X, "shape")):
        raise DataError(
            f"X must be a list of samples, got {type(X).__name__}. read_dataset(path).X gives one."
        )
    return X if hasattr(X, "shape") or isinstance(X, list) else list(X)


def _per_sample(values: Any, n: int, what: str) -> NDArray:
    column = column_or_1d(np.asarray(values, dtype=object), warn=True)
    if len(column) != n:
        raise DataError(f"There are {n:,} samples but {len(column):,} {what}.")
    return column


def _units(groups: NDArray) -> Longs:
    """A sample without a group is a group of its own."""
    alone = pd.isna(groups)
    return number((True, k) if alone[k] else (False, group) for k, group in enumerate(groups))
