"""Sides and parts of sides that several comparisons share. A split is (X, y, test X, test y)."""

from typing import Any

from benchmarks.harness import Clock, digest
from benchmarks.harness.inputs import planted_traces


def planted_split(n: int, **shape: int) -> Any:
    return *planted_traces(n, **shape), *planted_traces(max(20, min(n // 4, 2000)), seed=1, **shape)


def small_split(_: Any) -> Any:
    return planted_split(200, length=20, alphabet=8)


def default_fit(data: Any, clock: Clock, n_jobs: int = 1) -> Any:
    from discrimine import NDPMine

    X, y, X_test, y_test = data
    model = NDPMine(n_jobs=n_jobs, random_state=0)
    with clock:
        predicted = model.fit(X, y).predict(X_test)
    note_accuracy(clock, y_test, predicted)
    clock.note += f", size ≤ {model.max_size_}" + ("" if model.converged_ else ", not converged")
    return digest(zip(model.patterns_["text"], model.patterns_["weight"].tolist(), strict=True))


def note_accuracy(clock: Clock, truth: Any, predicted: Any) -> None:
    from sklearn.metrics import balanced_accuracy_score

    clock.note = f"balanced accuracy {100 * balanced_accuracy_score(truth, predicted):.1f}"


def ngrams(longest: int = 3, **options: Any) -> Any:
    """scikit-learn's counter at its fastest: n-grams are tuples, so no string is ever joined."""
    from itertools import chain

    from sklearn.feature_extraction.text import CountVectorizer

    def analyzer(events: list[str]) -> Any:
        tails = [events[start:] for start in range(longest)]
        return chain.from_iterable(zip(*tails[:size], strict=False) for size in range(1, longest + 1))

    return CountVectorizer(analyzer=analyzer, **options)
