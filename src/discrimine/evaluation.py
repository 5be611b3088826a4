"""Cross-validation: folds, scores, and how stable the patterns are. The command and the study share it."""

import time
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from discrimine.errors import DataError, SampleError
from discrimine.folds import grouped_folds, join_groups
from discrimine.io.samples import Dataset

Rows = NDArray[np.int64]
Split = tuple[Rows, Rows]
"""The positions of the training samples and of the test samples."""


class Evaluation(NamedTuple):
    scores: pd.DataFrame
    """A row per fold: fold, accuracy, balanced_accuracy, auc, n_patterns, converged, cpu_seconds."""
    predictions: pd.DataFrame
    """A row per test sample: id, fold, label, prediction, score."""
    patterns: pd.DataFrame
    """Each fold's `patterns_`, with a column `fold`."""


def independent_units(data: Dataset) -> Rows:
    """Number the sets of samples that must share a fold: groups, joined where samples are identical."""
    return join_groups(data.groups, data.fingerprints())


def make_folds(data: Dataset, n_folds: int = 5, seed: int = 0, together: bool = True) -> Rows:
    """Give each sample a fold, spreading each class evenly.

    With `together`, a group stays in one fold, and so do identical samples: either would otherwise be
    tested on what was trained on.
    """
    _check(data, n_folds)
    units = independent_units(data) if together else np.arange(len(data))
    spread = pd.Series(units).groupby(data.y).nunique()
    if spread.min() < 2 or units.max() + 1 < n_folds or (not together and spread.max() < n_folds):
        raise DataError(
            f"There is too little to fill {n_folds} folds: class {spread.idxmin()!r} has {spread.min()} "
            f"independent samples, and all classes have {units.max() + 1}. "
            + "A group counts once, and so do identical samples."
            * together
        )
    if together:
        return grouped_folds(data.y, units, n_folds, seed)
    from sklearn.model_selection import StratifiedKFold  # predicting should not wait for it to load

    folds = np.empty(len(data), np.int64)
    for fold, (_, test) in enumerate(
        StratifiedKFold(n_folds, shuffle=True, random_state=seed).split(folds, data.y)
    ):
        folds[test] = fold
    return folds


def _check(data: Dataset, n_folds: int) -> None:
    if n_folds < 2:
        raise ValueError(f"There must be at least 2 folds, got {n_folds}.")
    if data.y is None:
        raise DataError("The samples have no labels.")
    if len(set(data.y)) < 2:
        raise DataError(f"Every sample has the label {data.y[0]!r}, and at least two classes are needed.")


def fold_splits(folds: Any) -> list[Split]:
    folds = np.asarray(folds)
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in np.unique(folds)]


def time_splits(data: Dataset, n_folds: int = 5) -> list[Split]:
    """Cut the samples into `n_folds + 1` periods, and test each but the first on all that came before.

    The order is that of `data.times`, or of the samples. Equal times share a period. A test sample's group
    is left out of the training; a run identical to an earlier one is not, since it recurs in real use too.
    """
    _check(data, n_folds)
    times = np.arange(len(data)) if data.times is None else data.times
    period = np.searchsorted(np.sort(times), times) * (n_folds + 1) // len(data)
    groups = pd.Series(np.arange(len(data)) if data.groups is None else data.groups)
    splits = []
    for now in np.unique(period)[1:]:
        test = np.flatnonzero(period == now)
        train = np.flatnonzero((period < now) & ~groups.isin(groups.iloc[test]))
        if len(set(data.y[train])) > 1:
            splits.append((train, test))
    if not any(len(set(data.y[test])) > 1 for _, test in splits):
        raise DataError(
            "In time order no period can be tested: that takes two classes in it and two before it. "
            "Without a column of times the order is the file's, which may be sorted by class."
        )
    if len(splits) < n_folds:
        warnings.warn(f"Only {len(splits)} of {n_folds} periods have two classes before them.", stacklevel=2)
    return splits


def score(truth: Any, predicted: Any, decision: Any = None, classes: Any = None) -> dict[str, float]:
    """Accuracy, balanced accuracy over the classes present, and AUC (NaN where it is not defined).

    `decision` has a column per class, or one value that rises with `classes[1]`. With more than two classes
    the AUC is the mean of each against the rest.
    """
    from sklearn.metrics import roc_auc_score  # predicting should not wait for it to load

    truth = np.asarray(truth)
    right = pd.Series(truth == np.asarray(predicted))
    areas = []
    if decision is not None:
        decision = np.asarray(decision, dtype=float)
        columns = [-decision, decision] if decision.ndim == 1 else decision.T
        for name, column in zip(np.unique(truth) if classes is None else classes, columns, strict=False):
            if 0 < (truth == name).sum() < len(truth):
                areas.append(roc_auc_score(truth == name, column))
    return {
        "accuracy": float(right.mean()),
        "balanced_accuracy": float(right.groupby(truth).mean().mean()),
        "auc": float(np.mean(areas)) if areas else np.nan,
    }


def fit_on(estimator: Any, data: Dataset) -> Any:
    """Fit, with the groups if the estimator takes them. A broken sample is reported under its id."""
    grouped = data.groups is not None and has_fit_parameter(estimator, "groups")
    try:
        return estimator.fit(data.X, data.y, **({"groups": data.groups} if grouped else {}))
    except SampleError as error:
        raise under_its_id(error, data) from None


def under_its_id(error: SampleError, data: Dataset) -> DataError:
    return DataError(f"Sample {data.ids[error.index]!r}: {error.cause}")


def predict_on(model: Any, data: Dataset) -> tuple[pd.DataFrame, Any]:
    """A table of id, prediction and score, and the decision values that `score` takes.

    For two classes the score rises with `classes_[1]`. For more it is the best class's.
    """
    try:
        decide = getattr(model, "decision_function", None) or getattr(model, "predict_proba", None)
        decision = None if decide is None else np.asarray(decide(data.X))
        predicted = model.predict(data.X)
    except SampleError as error:
        raise under_its_id(error, data) from None
    if decision is not None and decision.shape[1:] == (2,):
        decision = decision[:, 1] - decision[:, 0]
    best = np.nan if decision is None else decision if decision.ndim == 1 else decision.max(axis=1)
    return pd.DataFrame({"id": data.ids, "prediction": predicted, "score": best}), decision


def cross_validate(estimator: Any, data: Dataset, splits: Iterable[Split]) -> Evaluation:
    """Fit a fresh copy of the estimator on each split. `cpu_seconds` is the time of the fit."""
    scores, predictions, patterns = [], [], []
    for fold, (train, test) in enumerate(splits):
        training, testing = data.take(train), data.take(test)
        start = time.process_time()
        model = fit_on(clone(estimator), training)
        seconds = time.process_time() - start
        predicted, decision = predict_on(model, testing)
        predictions.append(predicted.assign(fold=fold, label=testing.y))
        chosen = chosen_features(model)
        if chosen is not None:
            patterns.append(chosen.assign(fold=fold))
        scores.append(
            {
                "fold": fold,
                **score(testing.y, predicted["prediction"], decision, model.classes_),
                "n_patterns": np.nan if chosen is None else len(chosen),
                "converged": bool(getattr(model, "converged_", True)),
                "cpu_seconds": seconds,
            }
        )
    return Evaluation(
        pd.DataFrame(scores),
        pd.concat(predictions, ignore_index=True)[["id", "fold", "label", "prediction", "score"]],
        pd.concat(patterns, ignore_index=True)
        if patterns
        else pd.DataFrame(columns=["text", "weight", "fold"]),
    )


def chosen_features(model: Any) -> pd.DataFrame | None:
    """A model's patterns, or the columns that it selected, with at least `text` and `weight`."""
    if hasattr(model, "patterns_"):
        return model.patterns_
    if hasattr(model, "get_support") and hasattr(model, "weights_"):
        weights = np.asarray(model.weights_)[model.get_support()]
        return pd.DataFrame({"text": model.get_feature_names_out(), "weight": weights})
    return None


def stability(patterns: pd.DataFrame) -> pd.DataFrame:
    """Per pattern and class, the number of `folds` that chose it and its mean `weight` in those."""
    keys = [name for name in ("text", "language", "class") if name in patterns]
    rates = {name: (name, "mean") for name in patterns if str(name).startswith(("rate ", "mean "))}
    table = patterns.groupby(keys, sort=False, dropna=False).agg(
        folds=("fold", "nunique"), weight=("weight", "mean"), **rates
    )
    return table.sort_values(["folds", "weight"], key=abs, ascending=False, kind="stable").reset_index()
