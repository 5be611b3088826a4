"""Counts, frequent sets and closed sets of the languages on symbols, against brute force."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from engine import oracles
from scipy.sparse import csr_array

from discrimine import DataError, LimitError, mine
from discrimine.languages import Itemset, Iterative, NGram, Subsequence, sequences
from discrimine.languages.vectors import as_matrix
from discrimine.search import tree

LANGUAGES = [Iterative(), NGram(), Subsequence(), Subsequence(0), Subsequence(2), Itemset()]


def supports(table):
    assert table["pattern"].is_unique
    assert table["size"].tolist() == [len(pattern) for pattern in table["pattern"]]
    return dict(zip(table["pattern"], table["support"], strict=True))


@pytest.mark.parametrize("language", LANGUAGES, ids=repr)
@pytest.mark.parametrize("seed", range(8))
def test_frequent_and_closed_patterns_equal_brute_force(language, seed):
    rng = np.random.default_rng(seed)
    X = oracles.random_traces(rng, 7, 10, 2 + seed % 3)
    X[1][1:1], X[2][3:3] = "yz"[: seed // 3], "x"[: seed // 3]  # rare events, which some languages skip
    min_support, max_size, binary = int(rng.integers(1, 4)), int(rng.integers(2, 5)), seed % 2 == 1
    counts = oracles.all_counts(language, X, min_support, max_size, binary)
    assert supports(mine(X, language, min_support, max_size, binary=binary)) == {
        p: c.sum() for p, c in counts.items()
    }
    closed = mine(X, language, min_support, max_size, closed=True, binary=binary)
    assert set(closed["pattern"]) == oracles.closed(language, counts)


@pytest.mark.parametrize("language", LANGUAGES, ids=repr)
@pytest.mark.parametrize("seed", range(3))
def test_patterns_are_counted_and_located_in_new_samples(language, seed, monkeypatch):
    monkeypatch.setattr(sequences, "COUNTING_LOAD", 4 ** (3 + seed))
    rng = np.random.default_rng(seed)
    patterns = list(oracles.all_counts(language, oracles.random_traces(rng, 6, 9, 4), 1, 3))
    patterns = [patterns[k] for k in rng.permutation(len(patterns))]
    X = [[], *oracles.random_traces(rng, 5, 11, 3), ["z", "a", "z", "b"]]
    expected = [[oracles.count(language, pattern, sample) for pattern in patterns] for sample in X]
    assert as_matrix(language.index(X).count(patterns), len(X)).toarray().tolist() == expected
    for sample, counts in zip(X, expected, strict=True):
        for pattern, count in list(zip(patterns, counts, strict=True))[:12]:
            matches = language.locate(sample, pattern)
            assert len(matches) == count
            if language.name != "itemset":
                assert all(tuple(sample[k] for k in match) == pattern for match in matches)
                reach = 1 + (
                    language.max_gap if getattr(language, "max_gap", None) is not None else len(sample)
                )
                assert all(0 < b - a <= reach for match in matches for a, b in pairwise(match))


def test_the_papers_example_of_a_subsequence():
    assert supports(mine([list("ABCDAB")], "subsequence", 1, 2))["A", "B"] == 2


@pytest.mark.parametrize(
    ("language", "max_size", "expected"),
    [("iterative", 3, 2946), ("iterative", 4, 13760), ("ngram", 6, 1199)],
)
def test_known_numbers_of_patterns_in_schedule(language, max_size, expected):
    assert len(mine(oracles.siemens("schedule")[0], language, 133, max_size)) == expected


def test_batches_and_threads_do_not_change_the_list(monkeypatch):
    X = oracles.random_traces(np.random.default_rng(0), 60, 40, 6)
    expected = mine(X, "subsequence", 20, 4)
    pd.testing.assert_frame_equal(mine(X, "subsequence", 20, 4, n_jobs=2), expected)
    monkeypatch.setattr(tree, "FIRST_LOAD", 256)
    monkeypatch.setattr(tree, "MOST_LOAD", 512)
    assert supports(mine(X, "subsequence", 20, 4, n_jobs=2)) == supports(expected)


def test_a_fraction_is_rounded_up_but_not_by_rounding_error():
    X = [["a"]] * 7 + [["b"]] * 6 + [[]] * 87
    assert set(supports(mine(X, "ngram", 0.07))) == set(supports(mine(X, "ngram", 0.061))) == {("a",)}


def test_no_size_limit_follows_a_pattern_as_long_as_it_goes():
    assert mine([["a"] * 1500], "ngram", 1)["size"].max() == 1500


@pytest.mark.parametrize("X", [[], [[], []]])
@pytest.mark.parametrize("language", ["iterative", "itemset"])
def test_nothing_to_find_gives_an_empty_table(X, language):
    table = mine(X, language, closed=True)
    assert table.empty and list(table.columns) == ["pattern", "size", "support"]


def test_item_sets_are_the_same_from_sets_and_sparse_baskets():
    baskets = np.random.default_rng(0).random((30, 7)) < 0.5
    sets = [set(np.flatnonzero(row)) for row in baskets]
    assert supports(mine(csr_array(baskets), min_support=3)) == supports(mine(sets, min_support=3))


def test_a_table_gives_column_value_items_and_none_for_a_gap():
    table = pd.DataFrame({"cap": ["red", "red", None], "rings": [1, np.nan, 1]})
    assert supports(mine(table, min_support=1)) == {
        ("cap=red",): 2,
        ("rings=1",): 2,
        ("cap=red", "rings=1"): 1,
    }
    with pytest.raises(DataError, match="'width' holds measurements"):
        mine(table.assign(width=[0.5, 1, 2]))


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        ([["a"], "a b"], "Sample 1.*Split it first"),
        ([["a"], None], "Sample 1.*NoneType"),
        ([["a"], ["b", None]], "Sample 1.*got None"),
        ([["a"], [["b"]]], r"Sample 1.*got \['b'\]"),
        ([[0.5]], "Sample 0.*GAKNN"),
        ([["a"], {"a", "b"}], "Sample 1.*got set"),
    ],
)
def test_a_bad_sample_is_named(X, cause):
    with pytest.raises(DataError, match=cause):
        mine(X)


@pytest.mark.parametrize(
    "options", [{"min_support": 1.5}, {"min_support": -1}, {"max_size": 0}, {"patterns": "x"}]
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(ValueError, match=r"min_support|max_size|language"):
        mine([["a"]], **options)


def test_a_list_past_the_memory_limit_is_refused():
    with pytest.raises(LimitError, match="Raise min_support"):
        mine([list(range(40))], "iterative", 1, max_memory=2**22)


def test_a_date_is_the_same_item_as_its_text():
    text = pd.DataFrame({"day": ["2024-03-01", "2024-03-01 08:30:00", "2024-03-01"]})
    dates = text.assign(day=pd.to_datetime(text["day"], format="ISO8601"))
    assert supports(mine(dates, min_support=1)) == supports(mine(text, min_support=1))
