"""SoftMine, DDPMine and MMRFS against plain versions of their definitions."""

import numpy as np
import pytest
from engine import oracles
from sklearn.metrics import mutual_info_score

from discrimine import MMRFS, DDPMine, LimitError, SoftMine
from discrimine.estimators.inputs import check_training
from discrimine.estimators.planting import plant
from discrimine.languages import Iterative


def fisher(values, y):
    parts = [values[y == label] for label in np.unique(y)]
    between = sum(len(part) * (part.mean() - values.mean()) ** 2 for part in parts)
    within = sum(len(part) * part.var() for part in parts)
    return between / within if within > 1e-12 else np.inf if between > 1e-12 else 0.0


def choices(kind, X, y, **options):
    """The patterns in the order of their choice."""
    model, data = kind(min_support=2, max_size=3, coverage=3, **options), check_training(X, y, None, None)
    (tree,) = plant(model, data, (Iterative(),))[0].trees
    chosen = [origin.pattern() for origin in model._select(tree, data).origins]
    assert set(model.fit(X, y).patterns_["pattern"]) == set(chosen)
    return chosen


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("max_memory", [None, 8000])
def test_ddpmine_picks_as_well_as_exhaustive_search(seed, max_memory):
    X, y = oracles.faulty_traces(seed)
    left = {p: np.sign(c) for p, c in oracles.all_counts(Iterative(), X, 2, 3).items()}
    covered = np.zeros(len(X))
    for pattern in choices(DDPMine, X, y, max_memory=max_memory):
        pool, taken = covered < 3, left[pattern]
        assert len(set(y[pool])) == 2
        assert fisher(taken[pool], y[pool]) == pytest.approx(
            max(fisher(v[pool], y[pool]) for v in left.values())
        )
        covered += taken
        left = {p: v for p, v in left.items() if (v != taken).any()}
    assert all(fisher(v[covered < 3], y[covered < 3]) == 0 for v in left.values() if (covered < 3).any())


@pytest.mark.parametrize("seed", range(8))
def test_softmine_covers_with_closed_patterns_in_order_of_score(seed):
    X, y = oracles.faulty_traces(seed)
    y[: 8 * (seed % 2)] = "hang"
    counts = oracles.all_counts(Iterative(), X, 2, 3)
    left = {p: fisher(counts[p], y) for p in oracles.closed(Iterative(), counts)}
    covered = np.zeros(len(X))
    for pattern in choices(SoftMine, X, y):
        left = {p: score for p, score in left.items() if counts[p][covered < 3].any()}
        assert left.pop(pattern) >= max(left.values(), default=0) - 1e-9
        covered += counts[pattern] > 0
    assert not any(score > 0 and counts[p][covered < 3].any() for p, score in left.items())


@pytest.mark.parametrize("seed", range(5))
def test_mmrfs_takes_the_most_relevant_and_least_redundant(seed):
    X, y = oracles.faulty_traces(seed, n=40, n_events=4)
    held = {p: c > 0 for p, c in oracles.all_counts(Iterative(), X, 2, 3).items()}
    gain = {p: mutual_info_score(y, v) / np.log(2) for p, v in held.items()}
    chosen, covered = [], np.zeros(len(X))

    def merit(p):
        overlaps = [
            (held[p] & held[q]).sum() / (held[p] | held[q]).sum() * min(gain[p], gain[q]) for q in chosen
        ]
        return gain[p] - max(overlaps, default=0)

    def open_to_choice():
        fresh = [p for p in held if all((held[p] != held[q]).any() for q in chosen)]
        return [p for p in fresh if gain[p] > 1e-9 and held[p][covered < 3].any()]

    for pattern in choices(MMRFS, X, y):
        assert pattern in open_to_choice()
        assert merit(pattern) == pytest.approx(max(map(merit, open_to_choice())))
        chosen.append(pattern)
        covered += held[pattern]
    assert not open_to_choice()


@pytest.mark.parametrize("kind", [SoftMine, MMRFS])
def test_a_two_step_method_past_its_memory_says_what_to_change(kind):
    with pytest.raises(LimitError, match="Raise min_support"):
        kind(min_support=1, max_size=4, max_memory=20_000).fit(*oracles.faulty_traces(0))
