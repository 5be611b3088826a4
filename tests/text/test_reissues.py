import random
from itertools import combinations

import networkx as nx
import pytest

from discrimine.io import reissues
from discrimine.io.reissues import group_reissues


@pytest.mark.parametrize("seed", range(10))
def test_groups_equal_brute_force(seed, monkeypatch):
    monkeypatch.setattr(reissues, "MOST_PAIRS", 100)
    rng = random.Random(seed)
    story = [f"w{rng.randrange(50)}" for _ in range(300)]
    texts = [story[start : start + rng.randint(0, 30)] for start in rng.choices(range(300), k=25)]
    groups = [rng.randrange(100) for _ in texts] if seed % 2 else None
    phrases = [{tuple(text[k : k + 5]) for k in range(len(text) - 4)} for text in texts]
    graph = nx.empty_graph(len(texts))
    for one, other in combinations(graph, 2):
        shared = len(phrases[one] & phrases[other])
        close = shared and shared / min(len(phrases[one]), len(phrases[other])) >= 0.3
        if close or (groups and groups[one] == groups[other]):
            graph.add_edge(one, other)
    expected = [min(nx.node_connected_component(graph, text)) for text in graph]
    assert group_reissues(list(map(" ".join, texts)), 0.3, groups) == expected


def test_case_and_punctuation_do_not_hide_a_reissue():
    assert group_reissues(["Ford said so, on Monday.", "Other news.", "FORD SAID\nSO ON MONDAY"], 1) == [
        0,
        1,
        0,
    ]


def test_texts_too_short_for_a_phrase_stay_apart():
    assert group_reissues(["Yes.", "No.", ""], 0.3) == [0, 1, 2]
