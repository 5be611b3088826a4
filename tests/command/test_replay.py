"""A model gives the same answers whichever kind of file brings the samples."""

import io
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

from discrimine import GAKNN, NDPMine, save_model

LABELS = ["no", "yes"] * 10
COLUMNS = {
    "truth": [False, True] * 10,
    "truth with gaps": pd.array([False, True] * 9 + [None, True], "boolean"),
    "day": pd.to_datetime(["2025-01-01", "2025-01-02"] * 10),
    "code": pd.Categorical([1, 2] * 10),
}


@pytest.fixture(autouse=True)
def _in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def predictions(result):
    return pd.read_csv(io.StringIO(result.stdout))["prediction"].tolist()


@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize("method", [("--set", "generations=2"), ("--patterns", "itemset")])
def test_a_typed_column_means_the_same_at_predict(run, method, column):
    table = pd.DataFrame({"x": COLUMNS[column], "label": LABELS})
    table.to_parquet("t.parquet")
    run("fit", "t.parquet", "-o", "model.json", *method)
    table = table.head(2)
    table.to_csv("t.csv", index=False)
    table.to_excel("t.xlsx", index=False)
    table.to_parquet("t.parquet")
    for name in ("t.parquet", "t.xlsx", "t.csv")[: 1 if column == "day" else 3]:  # only parquet types a day
        assert predictions(run("predict", "model.json", name)) == LABELS[:2], name


def test_a_day_is_the_same_category_in_excel_and_csv(run):
    table = pd.DataFrame({"x": COLUMNS["day"], "label": LABELS})
    table.to_excel("t.xlsx", index=False)
    table.to_csv("t.csv", index=False)
    run("fit", "t.xlsx", "-o", "model.json", "--patterns", "itemset")
    assert predictions(run("predict", "model.json", "t.csv")) == LABELS


def test_numeric_graph_labels_are_known_from_a_file(run):
    graphs = [nx.Graph([(0, 1, {"label": 1 + k % 2})]) for k in range(20)]
    for graph in graphs:
        nx.set_node_attributes(graph, 6, "label")
    save_model(NDPMine().fit(graphs, LABELS), "model.json")
    Path("new.txt").write_text("".join(f"t # {k}\nv 0 6\nv 1 6\ne 0 1 {k}\n" for k in (1, 2)))
    assert predictions(run("predict", "model.json", "new.txt")) == LABELS[:2]


def test_a_model_of_an_array_passes_over_the_label_in_capitals(run):
    save_model(GAKNN(generations=2).fit([[0.0], [1.0]] * 10, LABELS), "model.json")
    Path("new.csv").write_text("x,Label\n0,no\n1,yes\n")
    assert predictions(run("predict", "model.json", "new.csv")) == LABELS[:2]


def test_events_that_the_model_does_not_know_are_reported(runs, run):
    run("fit", "runs.jsonl", "-o", "model.json", "--max-size", 2)
    assert "only the intercept" in run("predict", "model.json", "-", stdin="open close write\n").stderr
    assert not run("predict", "model.json", "-", stdin="open\nclose\nwrite\n").stderr


def test_a_single_run_is_read_like_the_training_folders_files(runs, run):
    for record in runs:
        Path("runs", record["label"]).mkdir(parents=True, exist_ok=True)
        Path("runs", record["label"], record["id"] + ".log").write_text(",".join(record["events"]))
    run("fit", "runs", "--separator", ",", "-o", "model.json", "--max-size", 2)
    singles = "runs/fail/run-0.log", "runs/pass/run-1.log"
    assert predictions(run("predict", "model.json", *singles)) == ["fail", "pass"]
