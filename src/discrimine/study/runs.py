"""One job of the comparison: a method on a dataset, through every fold of every protocol."""

import json
import logging
import pkgutil
import time
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning

from discrimine.errors import NoMarginError
from discrimine.evaluation import chosen_features, fit_on, predict_on, score
from discrimine.io.datasets import Dataset
from discrimine.study.artifacts import read_table
from discrimine.study.methods import METHODS
from discrimine.study.prepare import read_prepared
from discrimine.study.split import splits_of
from discrimine.study.svm import PatternSVM
from discrimine.study.warmup import warm_up

logger = logging.getLogger(__name__)
PATTERN_COLUMNS = ["protocol", "fold", "language", "pattern", "text", "size", "class", "weight", "means"]


def build(method: str, protocol: str, parameters: dict[str, Any], seed: int = 0) -> Any:
    """A method's estimator, with the protocol's presets under the given parameters."""
    estimator = pkgutil.resolve_name(METHODS[method].estimator)()
    seeded = {"random_state": seed} if "random_state" in estimator.get_params() else {}
    return estimator.set_params(**seeded | METHODS[method].presets.get(protocol, {}) | parameters)


def run_method(
    data: Path,
    folds: Path,
    scores: Path,
    predictions: Path,
    patterns: Path,
    method: str,
    parameters: dict[str, Any],
    protocols: list[str],
    costs: list[float] | None,
    seed: int,
    threads: int = 1,
) -> None:
    """`costs` are those of the SVM that follows the method, if one does."""
    dataset, assigned = read_prepared(data), read_table(folds)
    rows: list[dict[str, Any]] = []
    predicted, found = [], []
    for protocol in protocols:
        strict = protocol == "strict"
        estimator = build(method, protocol, parameters, seed)
        if "n_jobs" in estimator.get_params():
            estimator.set_params(n_jobs=threads)
        if not rows and METHODS[method].compiled:
            warm_up(estimator, dataset.kind)
        samples = replace(dataset, groups=assigned["unit"].to_numpy(object) if strict else None)
        for fold, (train, test) in enumerate(splits_of(assigned, protocol)):
            key = {"protocol": protocol, "fold": fold}
            fitted = FoldModel(clone(estimator), PatternSVM(costs, strict, seed) if costs else None)
            fitted.fit(samples.take(train))
            table, measured = fitted.test(samples.take(test))
            rows.append(key | measured | fitted.facts)
            predicted.append(table.assign(**key, unit=assigned["unit"].to_numpy()[test]))
            found += [key | pattern for pattern in fitted.patterns()]
            logger.info("%s", rows[-1])
    pd.DataFrame(rows).to_parquet(scores, index=False)
    pd.concat(predicted).to_parquet(predictions, index=False)
    pd.DataFrame(found, columns=PATTERN_COLUMNS).to_parquet(patterns, index=False)


class FoldModel:
    """A method fitted to one training fold, with the SVM that follows it, and what the fit cost."""

    def __init__(self, estimator: Any, svm: PatternSVM | None) -> None:
        self.estimator, self.svm = estimator, svm

    def fit(self, training: Dataset) -> None:
        start = time.process_time()
        note = self._mine(training)
        mined = time.process_time()
        if self.svm:
            self.svm.fit(self.estimator.transform(training.X).toarray(), training.y, training.groups)
        chosen = chosen_features(self.estimator)
        self.facts = {
            "n_patterns": float(
                getattr(self.estimator, "n_used_", np.nan) if chosen is None else len(chosen)
            ),
            "cpu_seconds": time.process_time() - start,
            "mining_seconds": mined - start,
            "nu": _number(getattr(self.estimator, "nu_", None)),
            "max_size": _number(getattr(self.estimator, "max_size_", None)),
            "cost": _number(self.svm and self.svm.cost_),
            "note": note,
        }

    def _mine(self, training: Dataset) -> str:
        """Fit the method, and return what a reader of its score should know."""
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", ConvergenceWarning)
                fit_on(self.estimator, training)
            if len(getattr(self.estimator, "patterns_", [None])) == 0:
                raise NoMarginError("No pattern was chosen.")
        except NoMarginError as error:
            # Leaving the fold out would flatter the method.
            self.estimator, self.svm = DummyClassifier().fit(training.X, training.y), None
            self.estimator.n_used_ = 0
            return f"Predicts the larger class. {error}"
        for warning in caught:
            logger.warning("%s", warning.message)
        return " ".join(
            dict.fromkeys(str(w.message) for w in caught if issubclass(w.category, ConvergenceWarning))
        )

    def test(self, testing: Dataset) -> tuple[pd.DataFrame, dict[str, float]]:
        model = self.svm or self.estimator
        features = replace(testing, X=self.estimator.transform(testing.X).toarray()) if self.svm else testing
        table, decision = predict_on(model, features)
        return table.assign(label=testing.y), score(testing.y, table["prediction"], decision, model.classes_)

    def patterns(self) -> list[dict[str, Any]]:
        if not hasattr(self.estimator, "patterns_"):
            return []
        languages = {language.name: json.dumps(language.describe()) for language in self.estimator.languages_}
        return [
            {name: row[name] for name in ("text", "size", "class", "weight")}
            | {
                "language": languages[row["language"]],
                "pattern": json.dumps(row["pattern"]),
                "means": json.dumps({label: row[f"mean {label}"] for label in self.estimator.classes_}),
            }
            for row in self.estimator.patterns_.to_dict("records")
        ]


def _number(value: Any) -> float:
    """One number per fit. With more than two classes, a setting has a value for each."""
    return float(np.median(np.asarray(value, dtype=float)))
