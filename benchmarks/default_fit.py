"""A default fit and prediction on traces, beside 1-3-gram counts with cross-validated L1 logistic regression.

The methods differ, so each side notes its balanced accuracy on one held-out fifth of the distinct traces.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.harness import Case, Clock, Setup, Side
from benchmarks.harness.inputs import read
from benchmarks.harness.models import default_fit, ngrams, note_accuracy, small_split


def cases(setup: Setup) -> Iterator[Case]:
    for name in ("schedule", "print_tokens", "replace"):
        yield Case(
            f"Default fit and predict: {name}",
            partial(load, setup, name),
            Side("discrimine", default_fit),
            [Side("n-grams, L1 logistic", logistic, peer_environment=True)],
            goal="2×",
            same=None,
            warm_up=small_split,
            limit=60,
        )


def load(setup: Setup, name: str) -> Any:
    import numpy as np

    X, y = read(setup.resource(f"siemens/{name}.jsonl.gz"), 15 if setup.quick else 1)
    ids: dict[Any, int] = {}
    trace = np.array([ids.setdefault(tuple(events), len(ids)) for events in X])
    held = np.random.default_rng(0).permutation(len(ids))[trace] % 5 == 0
    return [[part[i] for i in np.flatnonzero(rows)] for rows in (~held, held) for part in (X, y)]


def logistic(data: Any, clock: Clock) -> None:
    import numpy as np
    from sklearn.linear_model import LogisticRegressionCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    X, y, X_test, y_test = data
    # Logarithms, a short grid and a loose tolerance all help liblinear converge sooner.
    regression = LogisticRegressionCV(
        Cs=np.logspace(-2, 2, 5),
        l1_ratios=[1],
        solver="liblinear",
        tol=1e-3,
        class_weight="balanced",
        scoring="balanced_accuracy",
        random_state=0,
    )
    model = make_pipeline(ngrams(), FunctionTransformer(np.log1p), regression)
    with clock:
        predicted = model.fit(X, y).predict(X_test)
    note_accuracy(clock, y_test, predicted)
