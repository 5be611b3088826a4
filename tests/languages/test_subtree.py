"""Subtrees against brute force on nested tuples (label, children), and against FREQT's known count."""

import random
from collections import Counter
from itertools import combinations, pairwise, product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from discrimine import DataError, NDPMine, mine, read_dataset
from discrimine.languages import subtree
from discrimine.languages.base import Limits
from discrimine.languages.subtree import Subtree
from discrimine.languages.subtree_drawing import LETTER_WIDTH
from discrimine.languages.vectors import as_matrix


def random_tree(rng, size, labels):
    children = []
    size -= 1
    while size:
        part = rng.randint(1, rng.choice([1, size]))
        children.append(random_tree(rng, part, labels))
        size -= part
    return rng.choice(labels), tuple(children)


def random_samples(seed):
    rng = random.Random(seed)
    labels = rng.choice(["a", "ab", "abc"])
    return [[random_tree(rng, rng.randint(1, 9), labels) for _ in range(rng.randint(0, 3))] for _ in range(6)]


def written(tree):
    return f"({' '.join([tree[0], *map(written, tree[1])])})"


def as_strings(samples):
    return [list(map(written, sample)) for sample in samples]


def rooted(tree):
    label, children = tree
    options = [rooted(child) for child in children]
    picks = (pick for n in range(len(children) + 1) for pick in combinations(options, n))
    return {(label, kept) for pick in picks for kept in product(*pick)}


def contained(tree):
    return rooted(tree).union(*map(contained, tree[1]))


def brute_counts(samples):
    return [Counter(part for tree in sample for part in contained(tree)) for sample in samples]


@pytest.mark.parametrize("seed", range(60))
def test_frequent_and_closed_subtrees_equal_brute_force(seed):
    rng = random.Random(-seed)
    least, largest, binary = rng.randint(1, 3), rng.choice([None, 2, 4]), rng.random() < 0.3
    samples = random_samples(seed)
    support = sum((Counter(set(found)) if binary else found for found in brute_counts(samples)), Counter())
    frequent = {p: n for p, n in support.items() if n >= least and written(p).count("(") <= (largest or 99)}
    absorbed = {part for p, n in frequent.items() for part in contained(p) - {p} if frequent[part] == n}
    for closed, left_out in ((False, set()), (True, absorbed)):
        found = mine(as_strings(samples), "subtree", least, largest, closed, binary)
        expected = [(written(p), written(p).count("("), n) for p, n in frequent.items() if p not in left_out]
        assert sorted(zip(found["pattern"], found["size"], found["support"], strict=True)) == sorted(expected)


@pytest.mark.parametrize("seed", range(20))
def test_the_vectors_of_the_search_equal_brute_force(seed, monkeypatch):
    monkeypatch.setattr(subtree, "FIRST_CHILDREN", 1 + seed % 3 * 10)
    monkeypatch.setattr(subtree, "FIRST_ENTRIES", 1 + seed % 5 * 10)
    samples, limits = random_samples(seed), Limits(2, binary=seed % 2 == 1)
    expected = [{written(p): n for p, n in found.items()} for found in brute_counts(samples)]
    corpus = Subtree().index(as_strings(samples))
    batch = corpus.root()
    while len(batch.codes):
        children = corpus.extend(batch, np.arange(len(batch.codes), dtype=np.int32), limits)
        kept = np.random.default_rng(seed).random(len(children.parent)) < 0.8
        batch = corpus.descend(batch, children.parent[kept], children.step[kept], children.load[kept], limits)
        counts = as_matrix(children.vectors, len(samples)).toarray().T[kept]
        for pattern, vector in zip(corpus.decode(batch.codes), counts, strict=True):
            assert list(vector) == [
                min(found.get(pattern, 0), 1 if limits.binary else 9) for found in expected
            ]


@pytest.mark.parametrize("seed", range(20))
def test_patterns_from_other_samples_are_counted_and_located(seed):
    patterns = sorted(set().union(*brute_counts(random_samples(seed + 100))))[:300]
    patterns += [patterns[0], ("unseen", ()), ("a", (("unseen", ()),))]
    samples = random_samples(seed)
    counts = as_matrix(Subtree().index(as_strings(samples)).count(list(map(written, patterns))), len(samples))
    assert counts.toarray().tolist() == [[found[p] for p in patterns] for found in brute_counts(samples)]
    for sample, pattern in product(samples, patterns[::40]):
        expected = [(k,) for k, tree in enumerate(sample) if pattern in contained(tree)]
        assert Subtree().locate(list(map(written, sample)), written(pattern)) == expected


@pytest.fixture(scope="module")
def presidents():
    """The Clinton and Obama documents of a fixed parse of the addresses; resources/README.md credits them."""
    return read_dataset(Path(__file__).with_name("clinton_obama.jsonl.gz"))


def test_the_known_number_of_subtrees(presidents):
    found = mine(presidents.X, min_support=0.01)
    assert (len(found), (found["size"] <= 4).sum(), found["support"].min()) == (49_432, 2_124, 40)


def test_the_known_optimum(presidents):
    paper = {"scale": "linear", "fit_intercept": False, "class_weight": None, "tol": 1e-8}
    model = NDPMine(patterns="subtree", min_support=40, max_size=None, nu=0.3, **paper)
    assert model.fit(presidents.X, presidents.y).objective_ == pytest.approx(0.2349826657, abs=1e-8)


def test_very_deep_and_very_wide_trees():
    n = 100_000
    deep, wide = "(a " * n + ")" * n, "(r " + "(a) " * n + ")"
    found = mine([[deep], [wide]], min_support=1, max_size=3)
    expected = {"(a)", "(r)", "(a (a))", "(r (a))", "(a (a (a)))", "(r (a) (a))"}
    assert set(found["pattern"]) == expected
    assert Subtree().locate([wide, deep], "(a " * 50 + ")" * 50) == [(1,)]


def test_samples_without_trees_are_valid():
    assert mine([[], []], "subtree", min_support=1).empty
    assert Subtree().index([[]]).count(["(a)"]).starts.tolist() == [0, 0]
    assert Subtree().index([["(a)"]]).count([]).starts.tolist() == [0]


def test_only_identical_samples_share_a_fingerprint():
    samples = [["(a (b))"], ["(ROOT (a (b word)))"], ["(a)", "(b)"], ["(b (a))"], []]
    prints = Subtree().index(samples).fingerprints()
    assert [prints.index(one) for one in prints] == [0, 0, 2, 3, 4]


@pytest.mark.parametrize("pattern", ["(a (b)", 7, ""])
def test_a_broken_pattern_is_refused(pattern):
    with pytest.raises(DataError, match="Pattern 1 is not a subtree"):
        Subtree().index([["(a)"]]).count(["(a)", pattern])


@pytest.mark.parametrize("seed", range(10))
def test_a_drawing_keeps_labels_as_text_and_apart(seed):
    tree = random_tree(random.Random(seed), 12, ["<b>&", "a-rather-long-label", "''"])
    picture = ElementTree.fromstring(Subtree().draw(written(tree)))
    texts = picture.findall(".//{*}text")
    assert [text.text for text in texts] == written(tree).replace("(", "").replace(")", "").split()
    for row in {text.get("y") for text in texts}:
        own = [(float(t.get("x")), len(t.text) * LETTER_WIDTH / 2) for t in texts if t.get("y") == row]
        edges = [0, *(x + side * half for x, half in own for side in (-1, 1)), float(picture.get("width"))]
        assert all(left < right for left, right in pairwise(edges))
