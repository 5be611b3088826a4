import csv
import io
import json
import re
import subprocess
import sys
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from discrimine import NDPMine, load_model, read_dataset, save_model
from discrimine.cli import workflow
from discrimine.io.datasets import Dataset, write_dataset

NEW_LABELS = ["fail", "pass", "pass"] * 6
QUICK = ("--nu", "0.3", "--scale", "linear", "--max-size", "2")


def table_of(result):
    return pd.read_csv(io.StringIO(result.stdout), dtype={"prediction": str}, converters={"score": float})


def save_records(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def test_help_loads_nothing_heavy():
    script = "from discrimine import cli; cli.main(['fit', '-h'], standalone_mode=False)"
    script += "; import sys; print(*sys.modules)"
    words = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "--ignore" in words
    assert not {"numpy", "pandas", "numba", "sklearn", "snakemake"} & set(words)


def test_predict_does_without_scipys_statistics_and_leaves_them_usable(runs, run):
    run("fit", "runs.jsonl", "-o", "model.json", "--max-size", 2)
    script = """
import sys
from discrimine import cli
cli.main(["predict", "model.json", "new.jsonl"], standalone_mode=False)
assert "scipy.stats" not in sys.modules
import scipy
assert scipy.stats.rankdata([5, 3]).tolist() == [2, 1]
from scipy.stats import norm
"""
    subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)


def test_fit_then_predict_gives_the_librarys_scores(runs, run):
    fitted = run("fit", "runs.jsonl", "-o", "out/model.json")
    assert "60 traces" in fitted.stderr
    assert re.search("close . write", fitted.stdout)
    table = table_of(run("predict", "out/model.json", "new.jsonl"))
    assert list(table.columns) == ["id", "prediction", "score"]
    assert table["prediction"].tolist() == NEW_LABELS
    data = read_dataset("runs.jsonl")
    expected = NDPMine().fit(data.X, data.y).decision_function(read_dataset("new.jsonl").X)
    assert table["score"].tolist() == expected.tolist()


@pytest.mark.parametrize("method", ["softmine", "ddpmine", "mmrfs"])
def test_other_methods(runs, run, method):
    run("fit", "runs.jsonl", "-o", "m.json", "--method", method, "--max-size", "2", "--set", "coverage=3")
    assert load_model("m.json").coverage == 3
    assert table_of(run("predict", "m.json", "new.jsonl"))["prediction"].tolist() == NEW_LABELS


def test_options_of_fit_apply_again_to_files_of_any_format(runs, run):
    pd.DataFrame(
        {"verdict": [r["label"] for r in runs], "calls": ["|".join([*r["events"], r["label"]]) for r in runs]}
    ).to_csv("runs.csv", index=False)
    layout = "--label-column", "verdict", "--sample-column", "calls", "--separator", "|"
    run(
        "fit",
        "runs.csv",
        "-o",
        "m.json",
        *layout,
        "--drop-last",
        1,
        "--ignore",
        "stat|poll|log",
        "--patterns",
        "ngram",
        *QUICK,
    )
    Path("new.csv").write_text("calls\nopen|close|write|x\nopen|log|close|poll|write|close\n")
    Path("one.txt").write_text("open\nstat\nclose\nlog\nwrite\nclose\n")
    table = table_of(run("predict", "m.json", "new.csv", "one.txt"))
    assert table["prediction"].tolist() == ["fail"] * 3
    assert table["score"].nunique() == 1
    for override, shown in [((), "open close write"), (("--drop-last", 0), "open close write close")]:
        run("explain", "m.json", "one.txt", "--html", "p.html", *override)
        assert re.findall(r"</small>(\w+)</span>", Path("p.html").read_text()) == shown.split()


def test_explain_adds_up_and_points_at_the_events(runs, run):
    run("fit", "runs.jsonl", "-o", "m.json", "--patterns", "ngram", *QUICK)
    lines = run("explain", "m.json", "runs.jsonl", "--id", "run-3", "--html", "p.html").stdout.splitlines()
    score = float(lines[0].removeprefix("run-3: fail, score "))
    assert sum(float(line.split()[0]) for line in takewhile(bool, lines[3:])) == pytest.approx(
        score, abs=0.01
    )
    place, first, second = re.search(r"(\d+)-\d+ +(\w+) · (\w+)", lines[3]).groups()
    assert runs[3]["events"][int(place) - 1 :][:2] == [first, second]
    assert re.search(rf'data-rows="0[^>]*><small>{place}</small>{first}<', Path("p.html").read_text())


def test_explain_names_what_a_run_omits(runs, run):
    for record in runs:
        record["events"] = [e for e in record["events"] if e != "close" or record["label"] == "pass"]
    save_records("leaks.jsonl", runs)
    run("fit", "leaks.jsonl", "-o", "m.json", *QUICK, "--max-size", 1)
    text = run("explain", "m.json", "leaks.jsonl", "--id", "run-0", "--html", "p.html").stdout
    assert text.splitlines()[-1] == "100% of pass  close"
    assert "<td>100% of pass</td><td><code>close</code>" in Path("p.html").read_text()
    assert "lacks" not in run("explain", "m.json", "leaks.jsonl", "--id", "run-1").stdout


def test_users_text_stays_text(runs, run):
    event, name = "<script>alert(1)</script>\x1b[2J", '=HYPERLINK("<b>")'
    for record in runs:
        record["events"] = [
            event if e in ("close", "open") and record["label"] == "fail" else e for e in record["events"]
        ]
        record["label"] = {"fail": "-1", "pass": "@home"}[record["label"]]
    runs[0]["id"] = name
    save_records("odd.jsonl", runs)
    assert (
        "\\x1b[2J"
        in run("fit", "odd.jsonl", "-o", "m.json", *QUICK, "--patterns", "ngram", "--max-size", 1).stdout
    )
    rows = list(csv.reader(io.StringIO(run("predict", "m.json", "odd.jsonl").stdout)))
    assert [row[:2] for row in rows[1:3]] == [[f"'{name}", "-1"], ["run-1", "'@home"]]
    run("explain", "m.json", "odd.jsonl", "--id", name, "--html", "p.html")
    page = Path("p.html").read_text()
    assert "&lt;script&gt;alert" in page
    assert "<script>alert" not in page
    assert "<b>" not in page


@pytest.mark.parametrize(
    ("options", "n_folds", "n_tested"),
    [((), 5, 60), (("--time-order", "--folds", 2), 2, 40), (("--test", "runs.jsonl"), 1, 60)],
)
def test_evaluate(runs, run, options, n_folds, n_tested):
    arguments = "evaluate", "runs.jsonl", "--patterns", "ngram", *QUICK, *options
    report = json.loads(run(*arguments, "--json", "--predictions", "p.csv").stdout)
    assert (report["balanced_accuracy"], len(report["folds"])) == (1, n_folds)
    assert len(pd.read_csv("p.csv")) == n_tested
    text = run(*arguments).stdout
    assert re.search(r"balanced accuracy +1\.000", text)
    assert f"{report['patterns'][0]['folds']}/{n_folds}" in text


def test_mine_reads_a_pipe(run):
    result = run("mine", "-", "--patterns", "ngram", "--min-support", "100%", stdin="x\ta b\ny\tb a b\n")
    assert result.stdout.splitlines() == ["pattern,size,support", "b,1,3", "a,1,2", "a · b,2,2"]


def test_a_table_goes_to_gaknn_and_its_columns_are_found_by_name(runs, run):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"noise": rng.random(60).round(3), "code": rng.choice(["1", "2", "x"], 60)})
    table.assign(label=np.where(table["code"] == "1", "yes", "no")).to_csv("t.csv", index=False)
    assert "code" in run("fit", "t.csv", "-o", "m.json", "-k", 1).stdout
    Path("new.csv").write_text("ID;Code;remark;Noise\na;1;p;0,5\nb;2;q;0,25\n")
    assert table_of(run("predict", "m.json", "new.csv"))["prediction"].tolist() == ["yes", "no"]
    assert run("explain", "m.json", "new.csv", "--id", "a", "--html", "p.html").stdout.startswith("a: yes")
    assert "<td>code</td>" in Path("p.html").read_text()
    assert json.loads(run("evaluate", "t.csv", "--json", "--folds", 2, "-k", 1).stdout)["accuracy"] == 1
    Path("new.csv").write_text("id,noise\na,0.5\n")
    assert (
        "lacks columns that the model was fitted on: code"
        in run("predict", "m.json", "new.csv", fails=True).stderr
    )


def path_of(*atoms):
    graph = nx.path_graph(len(atoms))
    nx.set_node_attributes(graph, dict(enumerate(atoms)), "label")
    return graph


KINDS = {
    "trees": lambda label, k: [f"(S (N{k}))", f"(S ({label}) (V))"],
    "items": lambda label, k: {label, f"i{k}"},
    "graphs": lambda label, k: path_of("C", label, f"H{k}"),
    "table": lambda label, k: {"colour": label, "shape": f"s{k}"},
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_sample_with_three_classes(runs, run, kind):
    y = ["A", "<b>", "D"] * 10
    X = [KINDS[kind](label, k // 3) for k, label in enumerate(y)]
    write_dataset(
        Dataset(pd.DataFrame(X) if kind == "table" else X, y, list(map(str, range(30))), kind=kind), "d.jsonl"
    )
    run("fit", "d.jsonl", "-o", "m.json", *QUICK, *["--patterns", "itemset"] * (kind == "table"))
    assert table_of(run("predict", "m.json", "d.jsonl"))["prediction"].tolist() == y
    assert run("explain", "m.json", "d.jsonl", "--id", 1, "--html", "p.html").stdout.startswith("1: <b>")
    assert "<b>" not in Path("p.html").read_text()
    assert 'data-rows="0' in Path("p.html").read_text()
    if kind != "items":  # a list of events also serves as a set
        assert "events" in run("predict", "m.json", "new.jsonl", fails=True).stderr


def test_text_is_parsed_for_predict_as_it_was_for_fit(runs, run, monkeypatch):
    def parse(data, function_words=False, **_):
        trees = [[f"(S (DT ({text.split()[0]})))" if function_words else "(S (DT))"] for text in data.X]
        return replace(data, X=trees, kind="trees")

    monkeypatch.setattr("discrimine.io.texts.parse_dataset", parse)
    save_records(
        "t.jsonl", [{"label": word, "text": f"{word} cat {k}."} for k in range(6) for word in ("A", "The")]
    )
    run("fit", "t.jsonl", "-o", "m.json", "--function-words", *QUICK)
    assert table_of(run("predict", "m.json", "t.jsonl"))["prediction"].tolist() == ["A", "The"] * 6


def test_a_model_fitted_on_integers_in_python_reads_files(runs, run):
    save_model(NDPMine("ngram", nu=0.5).fit([[1, 2], [2, 1]] * 5, ["a", "b"] * 5), "m.json")
    Path("new.csv").write_text("events\n1 2\n2 1\n")
    assert table_of(run("predict", "m.json", "new.csv"))["prediction"].tolist() == ["a", "b"]


MISTAKES = [
    ("fit absent.jsonl", "does not exist"),
    ("fit new.jsonl", "Name the classes' column with --label-column"),
    ("fit runs.jsonl --label-column verdict", "there is no column 'verdict'"),
    ("fit runs.jsonl --nu 7", "'nu'"),
    ("fit runs.jsonl --min-support lots", "expected a count"),
    ("fit runs.jsonl --patterns subgraph", "does not suit events"),
    ("fit runs.jsonl --method gaknn", "takes a table"),
    ("fit runs.jsonl --method softmine --nu 0.3", "--nu does not apply to softmine"),
    ("fit runs.jsonl --set colour=red", "--set takes NAME=VALUE"),
    ("fit runs.jsonl --ignore (", "--ignore: '(' is not a regular expression"),
    ("fit runs.jsonl -o runs.jsonl", "would destroy it"),
    ("evaluate runs.jsonl --folds 100", "too little to fill 100 folds"),
    ("predict runs.jsonl m.json", "not a model file"),
    ("explain m.json runs.jsonl", "Choose one, as in --id run-0"),
    ("explain m.json runs.jsonl --id run_17", "It has 'run-17'"),
]


@pytest.mark.parametrize(("line", "cause"), MISTAKES)
def test_a_mistake_gets_its_cause_and_nothing_on_stdout(runs, run, line, cause):
    run("fit", "runs.jsonl", "-o", "m.json", *QUICK)
    result = run(*line.split(), fails=True)
    assert cause in result.stderr
    assert not result.stdout


def test_study_passes_options_on_and_finds_what_it_ships(runs):
    root = workflow.bundle()
    assert workflow.command(["--dry-run"], quick=False)[3:] == [
        *("--snakefile", str(root / "workflow" / "Snakefile"), "--cores", "all", "--dry-run")
    ]
    assert workflow.command(["--profile=slurm", "--configfile", "mine.yaml"], quick=True)[5:] == [
        *("--profile", str(root / "workflow" / "profiles" / "slurm")),
        *("--configfile", str(root / "config" / "quick.yaml"), "mine.yaml"),
    ]
