"""Slow, plain versions of the definitions, which share no code with the package."""

import gzip
import json
from functools import cache
from itertools import combinations, pairwise, permutations, product
from pathlib import Path

import numpy as np
from scipy.optimize import linprog

RESOURCES = Path(__file__).parents[2] / "resources"
POWER = {"linear": 1, "sqrt": 0.5, "binary": 0}


@cache
def siemens(name):
    with gzip.open(RESOURCES / "siemens" / f"{name}.jsonl.gz") as lines:
        runs = [json.loads(line) for line in lines]
    return [run["events"] for run in runs], np.array([run["label"] for run in runs])


def count_ngram(pattern, trace):
    return sum(tuple(trace[k : k + len(pattern)]) == pattern for k in range(len(trace)))


def count_iterative(pattern, trace):
    return count_ngram(pattern, [event for event in trace if event in pattern])


def count_subsequence(pattern, trace, max_gap=None):
    spans = {
        (places[-1], places[0])
        for places in combinations(range(len(trace)), len(pattern))
        if tuple(trace[k] for k in places) == pattern
        and (max_gap is None or all(b - a - 1 <= max_gap for a, b in pairwise(places)))
    }
    most = [0] * (len(trace) + 1)  # most[k]: disjoint spans within the first k events
    for k in range(len(trace)):
        most[k + 1] = max([most[k]] + [most[start] + 1 for end, start in spans if end == k])
    return most[-1]


def count(language, pattern, sample):
    if language.name == "itemset":
        return int(set(pattern) <= set(sample))
    if language.name == "subsequence":
        return count_subsequence(pattern, sample, language.max_gap)
    return {"ngram": count_ngram, "iterative": count_iterative}[language.name](pattern, sample)


def all_counts(language, X, min_support, max_size, binary=False):
    """Every frequent pattern, with its count in each sample."""
    symbols = sorted({symbol for sample in X for symbol in sample})
    spell = {"iterative": permutations, "itemset": combinations}.get(
        language.name, lambda s, n: product(s, repeat=n)
    )
    found = {}
    for size in range(1, max_size + 1):
        for pattern in spell(symbols, size):
            counts = np.array([count(language, pattern, sample) for sample in X])
            counts = np.minimum(counts, 1) if binary else counts
            if counts.sum() >= max(1, min_support):
                found[pattern] = counts
    return found


def contains(language, large, small):
    if language.name == "ngram" or getattr(language, "max_gap", None) is not None:
        return count_ngram(small, large) > 0
    return small in combinations(large, len(small))


def closed(language, counts):
    return {
        p
        for p in counts
        if not any(
            len(q) > len(p) and counts[q].sum() == counts[p].sum() and contains(language, q, p)
            for q in counts
        )
    }


def features(counts, X, scale, normalize=False):
    """The patterns x samples matrix."""
    table = np.array(list(counts.values()), float)
    if normalize:
        table /= [max(1, len(sample)) for sample in X]
    return np.where(table > 0, table ** POWER[scale], 0)


def whole_lp(F, signs, caps, intercept):
    """The optimum γ of the LP over every row of F."""
    A, n = F * signs, len(signs)
    equalities = [[1] * n + [0]] + ([[*signs, 0]] if intercept else [])
    result = linprog(
        [0] * n + [1],
        A_ub=np.column_stack([np.vstack([A, -A]), -np.ones(2 * len(A))]),
        b_ub=np.zeros(2 * len(A)),
        A_eq=equalities,
        b_eq=[1, 0][: len(equalities)],
        bounds=[(0, cap) for cap in caps] + [(0, None)],
        method="highs-ipm",
    )
    assert result.status == 0
    return result.fun


def caps_for(signs, nu, balanced):
    sizes = np.array([2 * np.sum(signs == sign) if balanced else len(signs) for sign in signs])
    return 1 / (nu * sizes)


def random_traces(rng, n, longest, n_events):
    return [[chr(97 + e) for e in rng.integers(n_events, size=rng.integers(longest + 1))] for _ in range(n)]


def faulty_traces(seed, n=60, share=0.4, n_events=5, longest=14, noise=0.1):
    """Traces in which `a b` is repeated in most of the failing ones."""
    rng = np.random.default_rng(seed)
    X, failing = random_traces(rng, n, longest, n_events), np.arange(n) < share * n
    for trace, fails in zip(X, failing, strict=True):
        if fails != (rng.random() < noise):
            place = rng.integers(len(trace) + 1)
            trace[place:place] = ["a", "b"] * rng.integers(2, 5)
    return X, np.where(failing, "fail", "pass")
