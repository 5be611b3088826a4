"""What callers pass to GAKNN, checked and put in one form."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from discrimine.errors import DataError, SampleError
from discrimine.folds import number
from discrimine.genetic.columns import Cells
from discrimine.genetic.kernels import Ints


def columns_of(estimator: Any, X: Any, reset: bool = False) -> list[Cells]:
    """The table's columns, each in its own type. Their names and number are noted or checked."""
    if isinstance(X, pd.DataFrame):
        if 0 in X.shape:
            raise DataError(
                f"The table has {X.shape[0]} rows and {X.shape[1]} columns; it needs some of each."
            )
        columns = [column.values for _, column in X.items()]
    else:
        # Left to itself, NumPy turns the numbers in a list of mixed rows into text.
        dtype = object if isinstance(X, list | tuple) else None
        columns = list(check_array(X, dtype=dtype, ensure_all_finite=False, estimator=estimator).T)
    validate_data(estimator, X, reset=reset, skip_check_array=True)
    return columns


def names_of(estimator: Any) -> list[str]:
    if hasattr(estimator, "feature_names_in_"):
        return list(estimator.feature_names_in_)
    return [f"x{place}" for place in range(estimator.n_features_in_)]


def place_of(column: Any, X: Any, names: list[str], parameter: str) -> int:
    """The position of a column that is given by its label or its position."""
    for labels in (list(getattr(X, "columns", [])), names):
        if column in labels:
            return labels.index(column)
    if isinstance(column, Integral) and not isinstance(column, bool) and 0 <= int(column) < len(names):
        return int(column)
    raise ValueError(f"{parameter} names {column!r}, which is neither the name nor the position of a column.")


def one_row(sample: Any) -> Any:
    """A table from a Series, a dict, a list of values or a table of one row."""
    if isinstance(sample, pd.Series | Mapping):
        return pd.DataFrame([dict(sample)])
    table = [list(sample)] if np.ndim(sample) == 1 else sample
    if len(table) != 1:
        raise ValueError(f"Give one row to explain, not {len(table)}.")
    return table


def classes_of(y: Any, n_rows: int) -> tuple[NDArray[Any], Ints]:
    """The sorted classes, and each row's place among them."""
    if y is None:
        raise ValueError("GAKNN requires y to be passed, but the target y is None.")
    y = y.to_numpy() if isinstance(y, pd.Series) else y
    if isinstance(y, list) and pd.isna(y).any():
        y = np.array(y, dtype=object)  # or NumPy would spell a NaN among names as "nan"
    y = y if isinstance(y, np.ndarray) and y.ndim == 1 else column_or_1d(y, warn=True)
    if len(y) != n_rows:
        raise DataError(f"There are {n_rows} rows but {len(y)} labels: inconsistent numbers of samples.")
    labels, classes = pd.factorize(y, sort=True)
    if labels.min() < 0:
        raise SampleError(int(labels.argmin()), "its label is missing (NaN).")
    if not all(isinstance(name, str) for name in classes):
        whole = all(isinstance(name, Integral) for name in classes)  # scikit-learn refuses these as objects
        classes = np.array(classes.tolist()) if whole and y.dtype == object else classes
        check_classification_targets(classes[labels])
    if len(classes) < 2:
        raise DataError(f"All rows are of one class, {classes.tolist()[0]!r}; at least two are needed.")
    return classes, labels.astype(np.int64)


def groups_of(groups: Any, labels: Ints) -> Ints:
    if groups is None:
        return np.arange(len(labels))
    numbers = number(groups)
    if len(numbers) != len(labels):
        raise DataError(f"There are {len(labels)} rows but {len(numbers)} entries in groups.")
    if not numbers.any():
        raise DataError("All rows are in one group, so none can be judged by the others. Leave groups out.")
    return numbers


def sample_rows(labels: Ints, limit: int | None, rng: np.random.Generator) -> Ints:
    """About `limit` rows. Classes keep their shares, but a rare one keeps enough rows to be learnt."""
    if limit is None or len(labels) <= limit:
        return np.arange(len(labels))
    sizes = np.bincount(labels)
    quotas = np.maximum(sizes * limit // len(labels), max(2, limit // (10 * len(sizes))))
    shuffled = rng.permutation(len(labels))
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    places = np.arange(len(labels)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return np.sort(by_class[places < np.repeat(quotas, sizes)])
