"""The stages from a file to scores, called directly."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.svm import SVC
from study.driver import write_runs

from discrimine.errors import DataError
from discrimine.io.datasets import Dataset, write_dataset
from discrimine.study.baselines import NgramLogistic, count_productions
from discrimine.study.costs import measure_timing
from discrimine.study.counting import FrequentPatterns, count_all
from discrimine.study.gather import gather
from discrimine.study.hardness import svm_margin
from discrimine.study.methods import METHODS
from discrimine.study.prepare import prepare
from discrimine.study.report.collection import write_collection
from discrimine.study.report.section import Section
from discrimine.study.runs import run_method
from discrimine.study.split import split
from discrimine.study.svm import PatternSVM
from discrimine.study.tuning import Training
from discrimine.study.warmup import toy_data

OUTPUTS = ["scores", "predictions", "patterns"]


def stage_data(folder, *paths, kind="events", classes=None, max_samples=None):
    origins = [{"path": str(path), "read": {}} for path in paths]
    prepare(folder / "data.parquet", folder / "summary.json", origins, kind, classes, max_samples, 0)
    split(
        folder / "data.parquet",
        folder / "summary.json",
        folder / "folds.parquet",
        ["published", "strict"],
        2,
        0,
    )
    return pd.read_parquet(folder / "folds.parquet")


def evaluate(folder, method, prefix="", **parameters):
    outputs = [folder / f"{prefix}{name}.parquet" for name in OUTPUTS]
    costs = [1, 10] if METHODS[method].svm else None
    run_method(
        folder / "data.parquet", folder / "folds.parquet", *outputs, method, parameters, ["strict"], costs, 0
    )
    return [pd.read_parquet(path) for path in outputs]


def store(folder, X, y, kind="events", groups=None):
    ids = [f"s{number}" for number in range(len(X))]
    write_dataset(Dataset(X, [str(label) for label in y], ids, groups, kind), folder / "given.parquet")
    return folder / "given.parquet"


@pytest.mark.parametrize(
    ("kind", "method"),
    [
        (kind, name)
        for name, method in METHODS.items()
        for kind in method.kinds
        if name not in ("mmrfs", "ddpmine")
    ]
    + [("events", "mmrfs"), ("events", "ddpmine")],
)
def test_a_method_learns_an_easy_task_of_each_kind_it_takes(tmp_path, kind, method):
    if method == "wl_kernel":
        pytest.importorskip("grakel")
    stage_data(tmp_path, store(tmp_path, *toy_data(kind), kind), kind=kind)
    limits = (
        {"max_size": 2, "min_support": 2} if METHODS[method].shared or method == "ndpmine_default" else {}
    )
    scores, predictions, _ = evaluate(tmp_path, method, **limits)
    right = (predictions["label"] == predictions["prediction"]).groupby(predictions["fold"]).mean()
    assert scores["accuracy"].tolist() == right.tolist()
    assert predictions["id"].is_unique
    assert scores["auc"].mean() > 0.65


def test_strict_folds_keep_groups_and_copies_together_and_published_ones_do_not(tmp_path):
    X = [["a", str(number // 2)] for number in range(40)]
    groups = [f"g{(number + 1) // 2 if number < 10 else number}" for number in range(40)]
    folds = stage_data(tmp_path, store(tmp_path, X, np.arange(40) // 20, groups=groups))
    assert folds["unit"][:12].tolist() == ["s0"] * 10 + ["s10"] * 2
    spread = folds.groupby("unit")[["strict", "published"]].nunique().max()
    assert spread.to_dict() == {"strict": 1, "published": 2}


def test_a_given_test_file_is_never_trained_on(tmp_path):
    stage_data(tmp_path, write_runs(tmp_path / "a.jsonl"), write_runs(tmp_path / "b.jsonl", 20))
    scores, predictions, _ = evaluate(tmp_path, "softmine", max_size=1)
    assert len(scores) == 1
    assert predictions["id"].tolist() == [f"test:run-{number}" for number in range(20)]


def test_the_wrong_kind_or_class_is_named(tmp_path):
    with pytest.raises(DataError, match="`kind: events`"):
        stage_data(tmp_path, write_runs(tmp_path / "a.jsonl"), kind="trees")
    with pytest.raises(DataError, match=r"class 'Fail'\. The classes are: fail, pass"):
        stage_data(tmp_path, tmp_path / "a.jsonl", classes=["Fail", "pass"])


def test_a_fold_without_a_model_counts_as_a_guess_and_is_noted(tmp_path):
    stage_data(tmp_path, store(tmp_path, [["a", f"e{number}"] for number in range(20)], np.arange(20) % 2))
    scores, _, patterns = evaluate(tmp_path, "ndpmine", min_support=2, nu=0.5)
    assert scores["balanced_accuracy"].tolist() == [0.5, 0.5]
    assert scores["note"].str.startswith("Predicts the larger class").all()
    assert patterns.empty


@pytest.mark.parametrize(("balanced", "most_precomputed"), [(False, 1000), (True, 1000), (True, 1)])
def test_merging_identical_rows_gives_libsvms_own_model(balanced, most_precomputed, monkeypatch):
    monkeypatch.setattr("discrimine.study.svm.MOST_PRECOMPUTED", most_precomputed)
    random = np.random.default_rng(0)
    counts = random.poisson(0.7, (300, 3))
    y = counts @ [1, -1, 0.5] + random.normal(size=300) > 1.2
    scaled = (counts - counts.mean(axis=0)) / counts.std(axis=0) / np.sqrt(3)
    plain = SVC(kernel="linear", C=2, class_weight="balanced" if balanced else None).fit(scaled, y)
    merged = PatternSVM([2], balanced, 0).fit(counts, y, None)
    np.testing.assert_allclose(merged.decision_function(counts), plain.decision_function(scaled), atol=0.02)


def test_tuning_never_tests_a_group_that_it_trained_on():
    groups, seen = np.arange(60) // 5, []

    def train(candidate, rows, weights):
        return lambda others: seen.append(set(groups[rows]) & set(groups[others])) or others % candidate == 1

    assert Training(range(60), np.arange(60) % 2 == 1, groups, False, 0).choose([3, 2, 5], train) == (2, 1.0)
    assert seen == [set()] * 6


def test_tuning_passes_over_a_cost_at_which_libsvm_does_not_converge(monkeypatch):
    counts = np.random.default_rng(0).poisson(3, (300, 6))
    y = counts[:, 0] > counts[:, 1]
    assert PatternSVM([0.001, 1000], False, 0).fit(counts, y, None).cost_ == 1000
    monkeypatch.setattr("discrimine.study.svm.FEWEST_STEPS", 1)
    monkeypatch.setattr("discrimine.study.svm.STEPS_PER_ROW", 0)
    assert PatternSVM([0.001, 1000], False, 0).fit(counts, y, None).cost_ == 0.001


def test_the_logistic_baseline_takes_three_classes():
    X, y = [[letter, "x", letter] for letter in "abc" * 10], list("abc" * 10)
    assert NgramLogistic().fit(X, y).predict([["c"], ["a"], ["b"]]).tolist() == ["c", "a", "b"]


def test_productions_hold_all_children_in_order():
    counted = count_productions([["(S (NP (DT the) (NN cat)) (VP))", "(NP (DT) (NN))"], [], ["(X)"]])
    assert counted == [Counter({"S NP VP": 1, "NP DT NN": 2, "DT": 2, "NN": 2, "VP": 1}), {}, {"X": 1}]


def test_the_searchs_counts_are_those_of_the_listed_patterns():
    X, _ = toy_data("trees")
    found, listed = (
        count_all(X, "subtree", 2, 3),
        FrequentPatterns(X, "subtree", min_support=2, max_size=3).count(X),
    )
    assert sorted(found.T.toarray().tolist()) == sorted(listed.T.toarray().tolist()) != []


def test_the_margin_is_half_the_gap_between_the_classes():
    counts = csr_array(np.array([[0, 0], [0, 0], [3, 4], [6, 8]]))
    assert svm_margin(counts, [0, 0, 1, 1]) == pytest.approx(2.5, rel=1e-4)


def test_a_timed_run_that_hits_its_limit_is_marked_and_ends_the_series(tmp_path):
    stage_data(tmp_path, write_runs(tmp_path / "a.jsonl"))
    space = {"patterns": "iterative", "max_size": 4, "coverage": 3, "min_support": [0.1, 0.5]}
    measure_timing(
        [tmp_path / "data.parquet"], [], tmp_path / "t.parquet", [{"dataset": "a"}], space, 0.4, 2, 60, 1e-4
    )
    points = pd.read_parquet(tmp_path / "t.parquet")
    assert points[["method", "min_support", "stopped"]].to_numpy().tolist() == [
        ["softmine", 0.5, True],
        ["ndpmine", 0.5, True],
    ]


def test_a_sweep_is_plotted_and_its_first_value_is_tabled(tmp_path):
    stage_data(tmp_path, write_runs(tmp_path / "a.jsonl"))
    first, second = (evaluate(tmp_path, "softmine", f"{n}-", max_size=2, coverage=n)[0] for n in (1, 9))
    runs = [
        {"dataset": "a", "method": method, "family": "softmine", "setting": f"coverage={n}"}
        for n, method in {1: "softmine", 9: "softmine[coverage=9]"}.items()
    ]
    joined = [tmp_path / f"{name}.parquet" for name in OUTPUTS]
    gather(*([tmp_path / f"{n}-{name}.parquet" for n in (1, 9)] for name in OUTPUTS), *joined, runs)
    space = {"patterns": "iterative", "min_support": 0.05, "max_size": 2, "coverage": 1}
    tasks = [{"dataset": "a", "title": "a", "simulated": False, "space": space}]
    write_collection(*joined, [tmp_path / "summary.json"], tmp_path / "s.json", "mine", tasks, 3)
    blocks = {block.get("name"): block for block in Section.read(tmp_path / "s.json").blocks}
    assert "coverage=9" in blocks["mine_sweep_softmine"]["svg"]
    tabled = blocks["mine_strict_n_patterns"]["rows"][0][1]["value"]
    assert tabled == first["n_patterns"].mean() != second["n_patterns"].mean()
    assert json.loads((tmp_path / "summary.json").read_bytes())["classes"] == {"fail": 30, "pass": 30}
