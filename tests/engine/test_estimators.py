"""What all four pattern classifiers promise."""

import json
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from engine import oracles
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils import estimator_checks

from discrimine import MMRFS, DataError, DDPMine, NDPMine, NoMarginError, SoftMine
from discrimine.languages import named

pytestmark = pytest.mark.parametrize("kind", [NDPMine, SoftMine, DDPMine, MMRFS])
X, Y = oracles.faulty_traces(0, n=120, n_events=8, noise=0)
NEW_X, NEW_Y = oracles.faulty_traces(1, n=120, n_events=8, noise=0)


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_mixin_order",
        "check_valid_tag_types",
        "check_estimators_unfitted",
    ],
)
def test_scikit_learns_checks_that_need_no_table(kind, check):
    getattr(estimator_checks, check)(kind.__name__, kind())


def test_it_learns_a_planted_fault_and_reports_true_counts(kind):
    model = kind().fit(X, Y)
    assert model.score(NEW_X, NEW_Y) > 0.75
    rows = model.patterns_.to_dict("records")
    samples = [*X, [], ["unseen"]]
    counts = np.array([[oracles.count(named(r["language"]), r["pattern"], x) for r in rows] for x in samples])
    assert (
        model.transform(samples).toarray() == (np.sign(counts) if kind in (DDPMine, MMRFS) else counts)
    ).all()
    assert model.patterns_["support"].tolist() == counts.sum(axis=0).tolist()
    assert model.patterns_["rate fail"].tolist() == pytest.approx((counts[:-2][Y == "fail"] > 0).mean(axis=0))
    assert model.decision_function([[], ["unseen"]]).tolist() == [model.intercept_[0]] * 2
    assert model.predict([]).shape == (0,)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_explanations_add_up_and_copies_score_alike(kind, n_classes):
    y = np.where(Y == "fail", 7, 3)
    samples = [[*x, "z"] if n_classes == 3 and k % 3 == 0 else x for k, x in enumerate(X)]
    y[["z" in x for x in samples]] = 5
    model = kind().fit(samples, y)
    scores = model.decision_function(samples)
    assert model.score(samples, y) > 0.8 and len(model.classes_) == n_classes
    for k in (0, 1, 100):
        table, row = model.explain(samples[k]), 0 if n_classes == 2 else scores[k].argmax()
        assert table["contribution"].sum() + model.intercept_[row] == pytest.approx(scores[k].max())
        assert table["count"].tolist() == [len(matches) for matches in table["matches"]]
    restored = kind().set_state(json.loads(json.dumps(model.get_state())))
    for copy in (
        pickle.loads(pickle.dumps(model)),
        restored,
        clone(model).set_params(n_jobs=2).fit(samples, y),
    ):
        assert (copy.decision_function(samples) == scores).all()
        pd.testing.assert_frame_equal(copy.patterns_, model.patterns_)


def test_it_works_in_a_pipeline_and_a_grid_search(kind):
    steps = make_pipeline(kind(), SVC(kernel="linear"))
    search = GridSearchCV(steps, {f"{kind.__name__.lower()}__max_size": [1, 3]}, cv=2, error_score="raise")
    assert search.fit(X, Y).score(NEW_X, NEW_Y) > 0.75


def test_a_weight_of_zero_leaves_a_sample_out(kind):
    weighted = kind().fit(X + NEW_X, [*Y, *NEW_Y[::-1]], sample_weight=[1] * len(X) + [0] * len(NEW_X))
    assert (weighted.decision_function(NEW_X) == kind().fit(X, Y).decision_function(NEW_X)).all()


def test_a_table_must_keep_its_columns(kind):
    table = pd.DataFrame(np.random.default_rng(0).choice(list("abc"), (80, 3)), columns=["x", "y", "z"])
    labels = (table["x"] == "a") & (table["z"] != "b")
    model = kind().fit(table, labels)
    assert model.predict(table[["z", "y", "x"]]).tolist() == labels.tolist()
    assert model.explain(table.iloc[0])["count"].sum() == model.transform(table[:1]).sum()
    with pytest.raises(DataError, match=r"lacks columns.*: z"):
        model.predict(table[["x", "y"]])


def test_the_smallest_problem_is_solved(kind):
    assert kind().fit([["a", "a"], ["b", "b"]], ["x", "y"]).predict([["b"], ["a"]]).tolist() == ["y", "x"]


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        (["pass"] * 4, "only one class, 'pass'"),
        (["pass", None, "fail", "fail"], "Sample 1.*label is missing"),
        (["pass", "fail", np.nan, "fail"], "Sample 2.*label is missing"),
        (["pass", "fail", "fail", ""], "Sample 3.*label is missing"),
        (pd.array(["pass", "fail", pd.NA, "fail"]), "Sample 2.*label is missing"),
        (["pass", "fail"], "4 samples but 2 labels"),
        (["pass", 1, 1, 1], "mix text and numbers"),
        ([0.5, 1.5, 0.2, 0.1], "continuous"),
        (None, "needs a label"),
    ],
)
def test_bad_labels_are_named(kind, y, cause):
    with pytest.raises(ValueError, match=cause):
        kind().fit(X[:4], y)


@pytest.mark.parametrize(
    "options",
    [{"min_support": 2.5}, {"max_size": 0}, {"patterns": "tree"}, {"class_weight": {"x": 2}}, {"n_jobs": 0}],
)
def test_bad_parameters_are_named(kind, options):
    with pytest.raises(ValueError, match=f"{next(iter(options))}|language"):
        kind(**options).fit(X, Y)


@pytest.mark.parametrize("samples", [[[]] * 6, [["a", "b"]] * 6])
def test_samples_that_nothing_tells_apart_are_reported(kind, samples):
    model = kind()
    with pytest.raises(NoMarginError, match="min_support"):
        model.fit(samples, [0, 1] * 3)
    with pytest.raises(NotFittedError):
        model.predict(samples)


def test_samples_of_another_kind_are_refused_not_counted_as_empty(kind):
    model = kind().fit([[ord(event) for event in trace] for trace in X], Y)
    for samples, cause in [
        ([[str(code) for code in range(97, 105)]], "Convert them to int"),
        ([nx.path_graph(3)], "got Graph"),
        (pd.DataFrame({"events": X}), "got a table"),
    ]:
        with pytest.raises(DataError, match=cause):
            model.predict(samples)
    with pytest.raises(DataError, match=r"pass X\['events'\]"):
        kind().fit(pd.DataFrame({"events": X}), Y)


def test_it_can_transform_into_a_data_frame(kind):
    model = kind(max_size=2).set_output(transform="pandas")
    assert model.fit_transform(X, Y).columns.tolist() == model.patterns_["text"].tolist()
