"""The formats in which the field publishes sequences, trees and graphs."""

import re
from collections import Counter
from pathlib import Path

import pytest

from discrimine import DataError, read_dataset

OUTSIDE = Path(__file__).parents[3] / "shared" / "data" / "outside"


def contents(graph):
    return dict(graph.nodes(data="label")), list(graph.edges(data="label"))


@pytest.mark.parametrize(
    "text", ["1\ta b\n0\t\n0\tc\n", '"1"\t"a b"\r\n"0"\t""\r\n"0"\t"c"', "1\ta -1 b -1 -2\n0\n0\tc\n"]
)
def test_label_tab_events(save, text):
    data = read_dataset(save("a.txt", text))
    assert (data.X, list(data.y)) == ([["a", "b"], [], ["c"]], ["1", "0", "0"])


def test_spmf_with_names_and_labels_in_order(save):
    path = save("a.txt", "@CONVERTED_FROM_TEXT\n@ITEM=1=open\n1 -1 2 -1 -2\n# note\n-2\n")
    data = read_dataset(path, labels=save("labels.txt", "label\npass\nfail\n"))
    assert (data.X, list(data.y)) == ([["open", "2"], []], ["pass", "fail"])
    assert [{"1", "2"}, {"3"}] == read_dataset(save("baskets.txt", "1 2\n3\n"), format="spmf").X


def test_gspan_class_of_minus_one_is_not_the_end(save):
    data = read_dataset(save("g", "t # 0 -1 mol\nv 1 C\nv 2 O\ne 1 2 2\ne 2 1 2\n\nt # 0 1\nv 1 N\nt # -1\n"))
    assert list(data.y) == ["-1", "1"]
    assert list(map(contents, data.X)) == [({1: "C", 2: "O"}, [(1, 2, "2")]), ({1: "N"}, [])]


def test_tu_folder_without_edge_labels(save, tmp_path):
    parts = {
        "A": "1, 2\n2, 1\n",
        "graph_indicator": "1\n1\n2\n",
        "graph_labels": "1\n-1\n",
        "node_labels": "5\n6\n5",
    }
    for part, text in parts.items():
        save(f"X/X_{part}.txt", text)
    data = read_dataset(tmp_path / "X")
    assert list(data.y) == ["1", "-1"]
    assert list(map(contents, data.X)) == [({1: "5", 2: "6"}, [(1, 2, None)]), ({3: "5"}, [])]
    save("X/X_A.txt", "1, 2\n2, 3\n")
    with pytest.raises(DataError, match=r"X_A\.txt, line 2: edge 2-3 ends at a vertex"):
        read_dataset(tmp_path / "X")


def test_zaki_trees_with_and_without_classes(save):
    data = read_dataset(save("t.asc", "1 1 1 7 0 5 6 -1 -1 7 -1\n0 2 2 2 0 9\n"))
    assert (data.X, list(data.y)) == ([["(0 (5 (6)) (7))"], ["(0 (9))"]], ["1", "0"])
    assert read_dataset(save("u.asc", "4 4 3 1 2 -1\n")).X == [["(1 (2))"]]


def test_a_deep_tree_needs_no_recursion(save):
    (tree,) = read_dataset(save("t.asc", "0 1 1 50000" + " 7" * 50_000)).X[0]
    assert tree == " ".join(["(7"] * 50_000) + ")" * 50_000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 -1 -2\n1 2 -1 -2\n", "line 2: every step must be one item"),
        ("1 -1 -2\n1 -1 2", "line 2: a sequence must end with -2"),
        ("t # 0 1\nv 0 a\ne 0 1 x\n", "line 3: edge 0-1 ends at a vertex"),
        ("t # 0 1\nv 0 a\nv 1 a\ne 0 1 x\ne 1 0 y\n", "line 5: edge 1-0 has two labels"),
        ("0 1 1 2 5 6\n0 2 2 4 5 6", "line 2: expected 'CLASS ID ID LENGTH'"),
        ("0 1 1 3 5 -1 6\n", "line 1: the tree steps up past its root"),
        ("a\tx,y\nb\ty,x\n", "line 1: 'x,y' seems to be separated by ','"),
        ("Report\na\tx\na\ty\nb\tz\n", "line 1: 'Report' has no events"),
    ],
)
def test_broken_lines_are_named(save, text, cause):
    with pytest.raises(DataError, match=re.escape(cause)):
        read_dataset(save("data.txt", text))


@pytest.mark.skipif(not OUTSIDE.exists(), reason="the public datasets are not here")
@pytest.mark.filterwarnings("ignore:.*identical samples")
@pytest.mark.parametrize(
    ("name", "kind", "sizes"),
    [
        ("robust_log_train.csv", "events", [6000, 6000]),
        ("context.txt", "events", [44, 48, 48, 50, 50]),
        ("unix.txt", "events", [546, 911, 1590, 2425]),
        ("question.txt", "events", [835, 896]),
        ("cslogs/us1924.asc", "trees", [1962, 6112]),
        ("cslogs/us2430.asc", "trees", [1687, 5722]),
        ("cpdb", "graphs", [341, 343]),
        ("MUTAG", "graphs", [63, 125]),
        ("PTC_MR", "graphs", [152, 192]),
        ("c50", "text", [100] * 4),
        ("c50-trees.jsonl.gz", "trees", [100] * 4),
    ],
)
def test_public_data_needs_no_options(name, kind, sizes):
    data = read_dataset(OUTSIDE / name)
    assert (data.kind, sorted(Counter(data.y).values())) == (kind, sizes)
