"""Counting a fitted model's n-grams in traces, beside scikit-learn's CountVectorizer with that vocabulary."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from benchmarks.harness import Case, Clock, Setup, Side, digest
from benchmarks.harness.inputs import read
from benchmarks.harness.models import ngrams


def cases(setup: Setup) -> Iterator[Case]:
    for method in ("transform", "predict"):
        for name in ("schedule", "replace"):
            yield Case(
                f"`{method}`: {name}, a model's 1-3-grams",
                partial(load, setup, name),
                Side("discrimine", partial(ours, method)),
                [Side("CountVectorizer", partial(vectorizer, method), peer_environment=True)],
                goal="5×",
                for_peers=as_linear_model,
            )


@cache
def load(setup: Setup, name: str) -> Any:
    from discrimine import NDPMine

    X, y = read(setup.resource(f"siemens/{name}.jsonl.gz"), 15 if setup.quick else 1)
    return NDPMine("ngram", max_size=3, scale="linear", refit=None).fit(X, y), X


def as_linear_model(data: Any) -> Any:
    import numpy as np

    model, X = data
    return (
        list(model.patterns_["pattern"]),
        model.patterns_["weight"].to_numpy(),
        np.ravel(model.intercept_)[0],
        X,
    )


def cells(counts: Any) -> Any:
    return digest(enumerate(counts.toarray().astype(int).tolist()))


def ours(method: str, data: Any, clock: Clock) -> Any:
    model, X = data
    with clock:
        result = getattr(model, method)(X)
    clock.note = f"{len(model.patterns_)} patterns"
    return (
        cells(result) if method == "transform" else digest(enumerate((result == model.classes_[1]).tolist()))
    )


def vectorizer(method: str, data: Any, clock: Clock) -> Any:
    patterns, weights, intercept, X = data
    counter = ngrams(max(map(len, patterns)), vocabulary=patterns)
    with clock:
        counts = counter.transform(X)
        if method == "predict":
            positive = counts @ weights + intercept > 0
    return cells(counts) if method == "transform" else digest(enumerate(positive.tolist()))
