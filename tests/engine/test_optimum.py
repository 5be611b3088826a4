"""Column generation must reach the optimum of the LP over all patterns, as another solver finds it."""

import numpy as np
import pytest
from engine import oracles
from scipy.optimize import linprog

from discrimine import NDPMine, NoMarginError
from discrimine.languages import Itemset, Iterative, NGram, Subsequence
from discrimine.languages.base import Vectors
from discrimine.search.pricing import Scaling
from discrimine.search.shrinking import Sieve

LANGUAGES = [Iterative(), NGram(), Subsequence(), Itemset(), Subsequence(1)]


def signs_of(y):
    return np.where(y == "pass", 1.0, -1.0)


@pytest.mark.parametrize("seed", range(40))
def test_the_objective_is_the_whole_lps_optimum(seed):
    rng = np.random.default_rng(seed)
    language = LANGUAGES[seed % 5]
    # At a share of 0.1, the failing class is smaller than νn.
    X, y = oracles.faulty_traces(seed, n=40, share=rng.choice([0.1, 0.4]), n_events=4, longest=7)
    scale, nu = str(rng.choice(list(oracles.POWER))), float(rng.choice([0.15, 0.35, 0.6, 1.0]))
    intercept, balanced, normalize = (bool(flag) for flag in rng.random(3) < (0.5, 0.5, 0.3))
    samples = [set(trace) for trace in X] if language.name == "itemset" else X
    F = oracles.features(oracles.all_counts(language, X, 1, 3), samples, scale, normalize)
    signs = signs_of(y)
    model = NDPMine(language, min_support=1, max_size=3, nu=nu, scale=scale, normalize=normalize, tol=1e-8)
    model.set_params(fit_intercept=intercept, class_weight="balanced" if balanced else None)
    if intercept and not balanced and nu > 2 * np.mean(signs < 0):
        with pytest.raises(NoMarginError, match=r"infeasible.*balanced"):
            model.fit(X, y)
        return
    caps = oracles.caps_for(signs, nu, balanced)
    optimum = oracles.whole_lp(F, signs, caps, intercept)
    for options in ({"shrink": True}, {"shrink": False}, {"max_memory": 6000}):
        if optimum < 1e-8:
            with pytest.raises(NoMarginError, match="no margin"):
                model.set_params(**options).fit(X, y)
            continue
        model.set_params(**options).fit(X, y)
        assert model.objective_ == pytest.approx(optimum, abs=2e-8)
        assert model.converged_ and 0 <= model.gap_ <= 1e-8
        assert model.history_["bytes"].max() <= model.max_memory
        # The weights are the primal solution: their soft margin is the same number.
        margins = signs * model.decision_function(X)
        assert max(rho - caps @ np.maximum(rho - margins, 0) for rho in margins) == pytest.approx(
            optimum, abs=1e-7
        )
        assert model.patterns_["weight"].abs().sum() == pytest.approx(1)


@pytest.mark.parametrize("intercept", [True, False])
def test_fixing_rows_at_their_bounds_keeps_the_optimum(intercept):
    X, y = oracles.faulty_traces(0, n=1500, longest=25)
    F, signs = oracles.features(oracles.all_counts(NGram(), X, 5, 3), X, "sqrt"), signs_of(y)
    model = NDPMine("ngram", min_support=5, max_size=3, nu=0.4, scale="sqrt", fit_intercept=intercept).fit(
        X, y
    )
    optimum = oracles.whole_lp(F, signs, oracles.caps_for(signs, 0.4, True), intercept)
    assert model.objective_ == pytest.approx(optimum, abs=1e-7)


def test_united_languages_solve_the_lp_over_both():
    X, y = oracles.faulty_traces(1)
    F = np.vstack(
        [oracles.features(oracles.all_counts(lang, X, 2, 3), X, "linear") for lang in LANGUAGES[:2]]
    )
    model = NDPMine(min_support=2, max_size=3, nu=0.3, scale="linear").fit(X, y)
    signs = signs_of(y)
    assert model.objective_ == pytest.approx(
        oracles.whole_lp(F, signs, oracles.caps_for(signs, 0.3, True), True)
    )


@pytest.mark.parametrize(
    ("language", "max_size", "gamma"), [("iterative", 3, 0.0441021142), ("ngram", 6, 0.0203318915)]
)
def test_known_optima_of_schedule(language, max_size, gamma):
    model = NDPMine(language, min_support=133, max_size=max_size, nu=0.4, scale="linear", tol=1e-8)
    assert model.fit(*oracles.siemens("schedule")).objective_ == pytest.approx(gamma, abs=1e-9)
    assert model.history_["gamma"].is_monotonic_increasing


def test_shrinking_frees_memory_at_a_support_of_one():
    X, y = oracles.faulty_traces(0, n=300, n_events=14, longest=25)
    kept, shrunk = (
        NDPMine("iterative", min_support=1, max_size=5, nu=0.5, scale="linear", shrink=shrink).fit(X, y)
        for shrink in (False, True)
    )
    assert shrunk.objective_ == pytest.approx(kept.objective_, abs=1e-9)
    assert shrunk.history_["bytes"].iloc[-1] < 0.7 * kept.history_["bytes"].iloc[-1]


@pytest.mark.parametrize("seed", range(10))
def test_the_greedy_max_gain_is_the_knapsacks_optimum(seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(0, 4, (6, 15)) * (rng.random((6, 15)) < 0.7)
    caps, factors = rng.uniform(0.02, 0.3, 15) * rng.choice([-1, 1], 15), rng.uniform(0.5, 1, 15)
    rows, samples = np.nonzero(counts)
    starts = np.searchsorted(rows, np.arange(7))
    vectors = Vectors(starts, samples.astype(np.int32), counts[rows, samples].astype(np.int32))
    sieve = Sieve(caps, 0.5, factors, Scaling("sqrt"))
    bounds = [(0, abs(cap)) for cap in caps]
    expected = np.array(
        [
            max(
                -linprog(-values * (side * caps > 0), [[1] * 15], [0.5], bounds=bounds).fun
                for side in (1, -1)
            )
            for values in np.sqrt(counts) * factors
        ]
    )
    assert sieve.max_gain(vectors) == pytest.approx(expected)
    gamma = np.median(expected)
    assert sieve.hopeless(vectors, np.zeros(6), gamma).tolist() == (expected < gamma).tolist()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("max_size", [4, "auto"])
def test_each_pattern_is_the_simplest_with_its_counts(seed, max_size):
    X, y = oracles.faulty_traces(seed, n=30, n_events=3, longest=6)
    X = [[part for event in trace for part in (event, event.upper())] for trace in X]  # `a` is always `a A`
    model = NDPMine("ngram", min_support=1, max_size=max_size, nu=0.5, scale="linear").fit(X, y)
    counts = oracles.all_counts(NGram(), X, 1, 4)
    for pattern in model.patterns_["pattern"]:
        own = [oracles.count_ngram(pattern, trace) for trace in X]
        assert all(len(other) >= len(pattern) for other in counts if counts[other].tolist() == own)


def test_a_collapsed_lp_says_what_to_change():
    with pytest.raises(NoMarginError, match=r"no margin at nu=0\.1.*Raise nu"):
        NDPMine("iterative", min_support=50, max_size=3, nu=0.1, scale="linear").fit(
            *oracles.siemens("tot_info")
        )


@pytest.mark.parametrize("scale", oracles.POWER)
def test_counts_in_the_thousands_are_scaled_like_small_ones(scale):
    X, y = oracles.faulty_traces(2, n=20, n_events=3)
    X = [trace + ["a"] * (4090 + 3 * k) * (k % 4 == 0) for k, trace in enumerate(X)]
    F, signs = oracles.features(oracles.all_counts(NGram(), X, 1, 2), X, scale), signs_of(y)
    model = NDPMine("ngram", min_support=1, max_size=2, nu=0.9, scale=scale).fit(X, y)
    assert model.objective_ == pytest.approx(
        oracles.whole_lp(F, signs, oracles.caps_for(signs, 0.9, True), True)
    )
