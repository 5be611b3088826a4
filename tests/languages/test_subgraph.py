"""Subgraphs against networkx's matcher."""

import json
import random
from collections import defaultdict
from functools import cache
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from networkx.algorithms.isomorphism import GraphMatcher
from scipy.optimize import linprog

from discrimine import (
    MMRFS,
    DataError,
    DDPMine,
    LimitError,
    NDPMine,
    SoftMine,
    load_model,
    mine,
    read_dataset,
    save_model,
)
from discrimine.languages.subgraph import Subgraph
from discrimine.languages.subgraph_display import as_graph
from discrimine.languages.vectors import as_matrix

CPDB = Path(__file__).parents[3] / "shared/data/outside/cpdb"


def same_label(a, b):
    return a.get("label") == b.get("label")


def matcher(graph, part):
    return GraphMatcher(graph, part, node_match=same_label, edge_match=same_label)


def minimum_image(graph, part):
    images = {vertex: set() for vertex in part}
    for mapping in matcher(graph, part).subgraph_monomorphisms_iter():
        for image, vertex in mapping.items():
            images[vertex].add(image)
    return min(map(len, images.values()))


def invariant(graph):
    def described(v):
        return str(graph.nodes[v].get("label")), graph.degree[v]

    rows = [
        (described(v), sorted((str(d.get("label")), described(w)) for w, d in graph[v].items()))
        for v in graph
    ]
    return str(sorted(rows))


def random_graphs(seed, n=6):
    """Small graphs with few labels or none, so that rings, twins and symmetries abound."""
    rng = random.Random(seed)
    vertex_labels = [[None], ["C", "C", "N"], [2, "x", None]][seed % 3]
    edge_labels = [[None], [1, 1, 2]][seed // 3 % 2]
    graphs = []
    for _ in range(n):
        size = rng.randint(0, 7)
        graph = nx.gnm_random_graph(size, rng.randint(size // 2, min(8, size + 3)), seed=rng)
        for records, labels in ((graph.nodes, vertex_labels), (graph.edges, edge_labels)):
            for record in records.values():
                if (label := rng.choice(labels)) is not None:
                    record["label"] = label
        graphs.append(nx.relabel_nodes(graph, {v: f"v{v}" for v in graph}))
    return graphs


@cache
def every_pattern(seed, n=6):
    """The connected subgraphs of `random_graphs`, one per shape, each with its counts."""
    graphs, shapes = random_graphs(seed, n), defaultdict(list)
    for index, graph in enumerate(graphs):
        parts = [graph.subgraph([vertex]) for vertex in graph]
        for k in range(1, len(graph.edges) + 1):
            parts += (
                nx.edge_subgraph(graph, e)
                for e in combinations(graph.edges, k)
                if nx.is_connected(nx.Graph(e))
            )
        for part in map(nx.Graph, parts):
            alike = shapes[invariant(part)]
            counts = next((counts for other, counts in alike if matcher(part, other).is_isomorphic()), None)
            if counts is None:
                alike.append((part, counts := np.zeros(n, int)))
            counts[index] = counts[index] or minimum_image(graph, part)
    return [entry for alike in shapes.values() for entry in alike]


def assert_same_patterns(table, expected):
    assert len(table) == len(expected)
    waiting = defaultdict(list)
    for part, support in expected:
        waiting[invariant(part), len(part), support].append(part)
    for pattern, size, support in zip(table["pattern"], table["size"], table["support"], strict=True):
        graph = as_graph(pattern)
        alike = waiting[invariant(graph), size, support]
        alike.remove(next(part for part in alike if matcher(graph, part).is_isomorphic()))


def frequent(seed, min_support, max_size, binary):
    found = [(part, (np.sign(counts) if binary else counts).sum()) for part, counts in every_pattern(seed)]
    return [
        (part, support) for part, support in found if support >= min_support and len(part) <= (max_size or 9)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_mining_equals_brute_force(seed):
    for binary in (False, True):
        for min_support, max_size in [(1, None), (2, None), (3, 4), (4, 3), (1, 1)]:
            table = mine(random_graphs(seed), "subgraph", min_support, max_size, binary=binary)
            assert_same_patterns(table, frequent(seed, min_support, max_size, binary))


@pytest.mark.parametrize(
    ("seed", "min_support", "max_size"), [(s, 1 + s % 2, [None, 4][s // 6]) for s in range(12)]
)
def test_closed_patterns_equal_brute_force(seed, min_support, max_size):
    for binary in (False, True):
        patterns = frequent(seed, min_support, max_size, binary)
        closed = [
            (part, support)
            for part, support in patterns
            if not any(
                equal == support
                and len(other.edges) > len(part.edges)
                and matcher(other, part).subgraph_is_monomorphic()
                for other, equal in patterns
            )
        ]
        table = mine(random_graphs(seed), "subgraph", min_support, max_size, closed=True, binary=binary)
        assert_same_patterns(table, closed)


@pytest.mark.parametrize("seed", range(6))
def test_given_patterns_are_counted_and_located_in_new_graphs(seed):
    language, graphs = Subgraph(), random_graphs(seed + 60)
    patterns = list(mine(random_graphs(seed) + random_graphs(seed + 1, 2), min_support=1)["pattern"][::2])
    counts = as_matrix(language.index(graphs).count(patterns), len(graphs)).toarray()
    assert counts.tolist() == [[minimum_image(graph, as_graph(p)) for p in patterns] for graph in graphs]
    for graph, row in zip(graphs, counts, strict=True):
        for (labels, edges), count in zip(patterns[:25], row, strict=False):
            matches = language.locate(graph, (labels, edges))
            assert len(set(matches)) == len(matches) == count
            for match in matches:
                assert len(set(match)) == len(labels)
                assert tuple(graph.nodes[vertex].get("label") for vertex in match) == labels
                assert all(graph.edges[match[a], match[b]].get("label") == label for a, b, label in edges)


def whole_lp(features, sign, nu):
    gains, n = (features * sign), len(sign)
    rows = np.column_stack([np.vstack([gains, -gains]), -np.ones(2 * len(gains))])
    bounds = [(0, 1 / (2 * nu * np.sum(sign == s))) for s in sign] + [(0, None)]
    sums = [[*np.ones(n), 0], [*sign, 0]]
    return linprog([0] * n + [1], rows, np.zeros(len(rows)), sums, [1, 0], bounds).fun


@pytest.mark.parametrize("seed", range(4))
def test_the_objective_is_the_optimum_over_all_subgraphs(seed):
    graphs = random_graphs(seed, 14)
    sign = np.array([1 if nx.cycle_basis(graph) else -1 for graph in graphs])
    for scale, f, min_support, max_size in [("binary", np.sign, 2, 5), ("linear", np.array, 1, None)]:
        patterns = [
            c
            for part, c in every_pattern(seed, 14)
            if c.sum() >= min_support and len(part) <= (max_size or 9)
        ]
        for shrink in (False, True):
            model = NDPMine(
                "subgraph",
                min_support=min_support,
                max_size=max_size,
                nu=0.6,
                scale=scale,
                shrink=shrink,
                tol=1e-8,
            )
            assert model.fit(graphs, sign).objective_ == pytest.approx(
                whole_lp(f(patterns), sign, 0.6), abs=1e-7
            )


@pytest.mark.parametrize("estimator", [NDPMine, SoftMine, DDPMine, MMRFS])
def test_every_estimator_finds_a_ring_and_survives_saving(estimator, tmp_path):
    graphs = [nx.gnm_random_graph(7, 7, seed=seed) for seed in range(60)]
    y = [any(nx.triangles(graph).values()) for graph in graphs]
    model = estimator().fit(graphs, y)
    assert model.score(graphs, y) > 0.9
    matches = model.explain(nx.cycle_graph("abc")).set_index("text").loc["*#1 - * - * - #1", "matches"]
    assert {frozenset(match) for match in matches} == {frozenset("abc")}
    save_model(model, tmp_path / "model.json")
    assert (
        load_model(tmp_path / "model.json").decision_function(graphs).tolist()
        == model.decision_function(graphs).tolist()
    )


def as_pattern(graph):
    return (None,) * len(graph), tuple((a, b, None) for a, b in graph.edges)


def count(graph, part):
    return Subgraph().index([graph]).count([as_pattern(part)]).counts.sum()


def test_stars_and_cliques_are_mined_without_listing_their_symmetries():
    stars = mine([nx.star_graph(40)], min_support=1)
    assert stars["support"].tolist() == [41, 41] + [1] * 39
    within_clique = mine([nx.complete_graph(30)], min_support=1, max_size=6)
    assert within_clique["size"].value_counts().sort_index().tolist() == [1, 1, 2, 6, 21, 112]  # OEIS A001349
    assert set(within_clique["support"]) == {30}


def test_a_hub_with_different_neighbours_is_mined_up_to_a_small_size():
    table = mine([nx.wheel_graph(500)], min_support=1, max_size=3, max_memory=2**24)
    assert table["support"].tolist() == [500] * 4  # a vertex, an edge, a path and a triangle


def test_a_default_fit_on_graphs_with_hubs_stops_deepening_by_itself():
    y = [i % 2 for i in range(40)]
    model = NDPMine().fit([nx.barabasi_albert_graph(200, 1 + label, seed=i) for i, label in enumerate(y)], y)
    assert model.converged_
    assert 3 <= model.max_size_ <= 5


def test_counting_and_locating_survive_hubs_and_cliques():
    assert count(nx.complete_graph(60), nx.complete_graph(12)) == 60
    assert count(nx.turan_graph(60, 8), nx.complete_graph(9)) == 0
    assert count(nx.wheel_graph(2000), nx.star_graph(12)) == 1
    assert count(nx.wheel_graph(300), nx.wheel_graph(8)) == 0
    assert count(nx.gnp_random_graph(80, 0.9, seed=0), nx.complete_graph(8)) == 80
    assert len(Subgraph().locate(nx.complete_graph(60), as_pattern(nx.cycle_graph(10)))) == 60


def test_hopeless_searches_end_with_advice():
    with pytest.raises(LimitError, match="max_size"):
        mine([nx.wheel_graph(500)], min_support=1, max_memory=2**24)
    without_odd_rings = nx.Graph(nx.bipartite.random_graph(40, 40, 0.8, seed=0))
    with pytest.raises(LimitError, match=r"Sample 0 .* too dense"):
        count(without_odd_rings, nx.cycle_graph(11))


def test_a_pattern_is_written_alike_whatever_the_order_of_graphs_and_vertices():
    graphs = random_graphs(4)
    turned = []
    for graph in reversed(graphs):
        turned.append(nx.Graph())
        turned[-1].add_nodes_from(reversed(list(graph.nodes(data=True))))
        turned[-1].add_edges_from(graph.edges(data=True))
    assert set(mine(graphs, min_support=1)["pattern"]) == set(mine(turned, min_support=1)["pattern"])


def test_labels_survive_json_and_can_be_renamed_or_ignored():
    graph = nx.Graph([(0, 1, {"bond": np.float32(1.5)}), (1, 2, {"bond": float("nan")})])
    nx.set_node_attributes(graph, {0: np.int64(6), 1: ("N", 1), 2: np.str_("O")}, "atom")
    language = Subgraph(vertex_label="atom", edge_label="bond")
    patterns = list(mine([graph], language, min_support=1)["pattern"])
    assert patterns[-1] == ((6, ("N", 1), "O"), ((0, 1, 1.5), (1, 2, None)))
    assert [language.restore(stored) for stored in json.loads(json.dumps(patterns))] == patterns
    assert len(mine([graph], Subgraph(vertex_label=None, edge_label=None), min_support=1)) == 3


@pytest.mark.parametrize("graphs", [[nx.Graph()], [nx.empty_graph(3), nx.Graph()]])
def test_graphs_without_edges_are_valid(graphs):
    assert mine(graphs, "subgraph", min_support=1, closed=True)["support"].sum() == len(graphs[0])
    assert Subgraph().index(graphs).count([as_pattern(nx.path_graph(2))]).counts.sum() == 0


def test_only_identical_graphs_share_a_fingerprint():
    marked = nx.path_graph(4)
    marked.edges[0, 1]["label"] = "x"
    prints = (
        Subgraph().index([nx.path_graph(4), marked, nx.star_graph(3), nx.path_graph("abcd")]).fingerprints()
    )
    assert len(set(prints)) == 3
    assert prints[0] == prints[3]


@pytest.mark.parametrize(
    ("sample", "cause"),
    [
        (nx.DiGraph([(0, 1)]), "directed"),
        (nx.MultiGraph([(0, 1)]), "multigraphs"),
        (nx.Graph([("a", "a")]), "self-loops.*'a'"),
        (nx.Graph([(0, 1, {"label": {"a": 1}})]), "a label must be"),
        ([1, 2], "networkx graph, not a list"),
    ],
)
def test_a_bad_sample_is_refused_by_name(sample, cause):
    with pytest.raises(DataError, match=f"Sample 1 .*{cause}"):
        mine([nx.path_graph(2), sample], "subgraph")


@pytest.mark.parametrize("pattern", ["CO", (("C", "O"), ()), (("C",), ((0, 1, None),)), ((), ())])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(ValueError, match="not a subgraph pattern"):
        Subgraph().index([nx.path_graph(2)]).count([pattern])


def test_patterns_are_shown_and_drawn_with_labels_as_text():
    pattern = ("C", "C", None, "<b> x"), ((0, 1, "a"), (1, 2, "a"), (2, 0, None), (1, 3, 2))
    assert Subgraph().show(pattern) == 'C#1 -a- C(-a- * - #1) -2- "<b> x"'
    drawing = ElementTree.fromstring(Subgraph().draw(pattern))
    assert sorted(text.text for text in drawing.findall("{*}text")) == ["2", "<b> x", "C", "C", "a", "a"]
    assert len(drawing.findall("{*}circle")) == 4


@pytest.mark.skipif(not CPDB.exists(), reason="needs the CPDB file")
def test_cpdb_has_the_patterns_that_gaston_and_gbolt_find():
    table = mine(read_dataset(CPDB).X, min_support=7, binary=True)
    assert (table["size"] > 1).sum() == 54_127
