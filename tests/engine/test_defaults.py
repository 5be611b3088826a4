"""What NDPMine settles by itself, and what it does at its limits."""

import numpy as np
import pytest
from engine import oracles
from sklearn.exceptions import ConvergenceWarning

from discrimine import NDPMine, mine
from discrimine.estimators import outcome
from discrimine.estimators.problem import Task
from discrimine.estimators.tuning import inner_splits
from discrimine.folds import grouped_folds, join_groups
from discrimine.search import deepening

X, Y = oracles.faulty_traces(0, n=200, n_events=10, longest=30)


def test_the_objective_belongs_to_the_settings_that_are_reported():
    tuned = NDPMine("ngram").fit(X, Y)
    chosen = {
        name: getattr(tuned, f"{name}_") for name in ("nu", "scale", "normalize", "min_support", "max_size")
    }
    assert NDPMine("ngram", **chosen).fit(X, Y).objective_ == pytest.approx(tuned.objective_, abs=1e-7)
    assert tuned.converged_ and len(tuned.patterns_) <= 300 and tuned.tuning_["nu"].nunique() > 2


def test_it_normalises_when_only_rates_tell_the_classes_apart():
    rng = np.random.default_rng(0)
    y = np.arange(300) % 2
    samples = [
        ["a"] * int(n * (0.3 + 0.1 * c)) + ["b"] * n
        for c, n in zip(y, 2 ** rng.integers(5, 10, 300), strict=True)
    ]
    samples = [sample + ["c"] * rng.integers(len(sample) // 8) for sample in samples]
    model = NDPMine("ngram", max_size=1, max_patterns=1).fit(samples, y)
    assert model.normalize_ and model.score(samples, y) > 0.95


@pytest.mark.parametrize("most", [1, 3, 10])
@pytest.mark.parametrize("options", [{}, {"nu": 0.2, "scale": "sqrt"}])
def test_the_model_keeps_to_max_patterns_and_to_the_fault(most, options):
    model = NDPMine(max_patterns=most, **options).fit(X, Y)
    assert len(model.patterns_) <= most
    assert model.score(*oracles.faulty_traces(1, n=200, n_events=10, longest=30, noise=0)) > 0.85


def test_an_integer_weight_is_a_repeated_sample():
    repeats = np.random.default_rng(0).integers(1, 4, len(X))
    model = NDPMine("ngram", min_support=1, max_size=2, nu=0.5, scale="linear")
    weighted = model.fit(X, Y, sample_weight=repeats).objective_
    rows = np.repeat(np.arange(len(X)), repeats)
    assert model.fit([X[k] for k in rows], Y[rows]).objective_ == pytest.approx(weighted)
    assert model.fit(X, Y).objective_ != pytest.approx(weighted)


def test_the_size_limit_follows_the_work_allowed(monkeypatch):
    monkeypatch.setattr(deepening, "WORK", 200_000)
    model = NDPMine("iterative", min_support=1, nu=0.5, scale="linear").fit(X, Y)
    assert 1 < model.max_size_ < 8 and model.converged_
    assert model.history_["nodes"].max() == len(mine(X, "iterative", 1, model.max_size_))


@pytest.mark.parametrize("options", [{}, {"max_size": None, "min_support": 1, "nu": 0.1, "scale": "linear"}])
def test_at_the_time_limit_it_returns_a_model_and_says_what_is_missing(options):
    with pytest.warns(ConvergenceWarning, match="searched, as time_limit was reached"):
        model = NDPMine(time_limit=0, **options).fit(X, Y)
    assert not model.converged_ and model.gap_ > model.tol and model.score(X, Y) > 0.6


@pytest.mark.parametrize("options", [{"max_memory": 300_000}, {"max_memory": 500, "max_size": 3}])
def test_when_memory_stops_it_it_returns_a_model_and_says_what_is_missing(options):
    with pytest.warns(ConvergenceWarning, match="searched, as .*max_memory"):
        model = NDPMine(**options).fit(X, Y)
    assert not model.converged_ and model.score(X, Y) > 0.6


def test_a_tuned_nu_retreats_from_a_collapse():
    samples, y = oracles.siemens("tot_info")
    for options in ({}, {"scale": "linear", "fit_intercept": False, "class_weight": None, "refit": None}):
        model = NDPMine(**options).fit(samples, y)
        assert model.converged_ and model.objective_ > model.tol


def test_inner_folds_keep_groups_and_identical_samples_together():
    rng = np.random.default_rng(0)
    labels, groups, identities = rng.integers(2, size=400), np.arange(400) // 2, np.arange(400)
    identities[::7] = rng.integers(400, size=58)
    splits = inner_splits(Task(labels, 2, np.ones(400), True, identities, np.ones(400, int), True), groups, 0)
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(400))
    for train, held in splits:
        assert not set(groups[train]) & set(groups[held]) and not set(identities[train]) & set(
            identities[held]
        )


def test_folds_share_out_each_class_evenly():
    labels = np.repeat([0, 1, 2], [10, 50, 200])
    folds = grouped_folds(labels, range(260), 5, seed=3)
    assert all(np.bincount(labels[folds == fold]).tolist() == [2, 10, 40] for fold in range(5))
    assert join_groups("aabbc", None, [1, 2, 2, 3, 4]).tolist() == [0, 0, 0, 0, 1]


def test_a_tuned_nu_retreats_from_an_lp_with_too_many_patterns(monkeypatch):
    y = np.random.default_rng(0).integers(2, size=len(X))
    free = NDPMine("ngram", scale="sqrt", refit=None).fit(X, y)
    monkeypatch.setattr(outcome, "MOST_LP_PATTERNS", len(free.patterns_) - 1)
    held_back = NDPMine("ngram", scale="sqrt", refit=None).fit(X, y)
    assert (
        held_back.nu_ > free.nu_ and len(held_back.patterns_) < len(free.patterns_) and held_back.converged_
    )
