import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from discrimine import GAKNN, DataError
from discrimine.genetic import neighbours


@pytest.fixture(scope="module")
def mixed():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((200, 4))).add_prefix("noise")
    X["colour"], X["size"] = rng.choice(["red", "blue", None], 200), 1e9 + rng.normal(size=200)
    y = np.where(X["colour"] == "red", "a", np.where(X["size"] > 1e9, "b", "c"))
    X.loc[::17, "noise0"] = np.nan
    return X.assign(constant=1), y


@parametrize_with_checks([GAKNN(population=6, generations=3)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_finds_the_columns_that_matter(mixed):
    X, y = mixed
    model = GAKNN().fit(X[:120], y[:120])
    assert set(model.columns_["column"][:2]) == {"colour", "size"}
    assert model.transform(X).shape[1] <= 3
    assert model.score(X[120:], y[120:]) > 0.93
    assert set(model.predict(X.assign(colour="unseen", size=np.nan))) <= set(y)


def test_measurements_vote_as_in_scikit_learn():
    X, y = load_wine(return_X_y=True)
    X, y = X[y < 2], y[y < 2]
    model = GAKNN(n_neighbors=3, generations=4).fit(X[::2], y[::2])
    spreads = [column["spread"] for column in model.get_state()["columns"]]
    scaled = X * np.sqrt(model.weights_) / spreads
    expected = KNeighborsClassifier(3).fit(scaled[::2], y[::2]).predict_proba(scaled[1::2])
    np.testing.assert_allclose(model.predict_proba(X[1::2]), expected)


@pytest.mark.parametrize("strategy", ["one-phase", "two-phase", "random"])
@pytest.mark.parametrize("per_class", [False, True])
def test_limits_threads_and_saved_state(mixed, strategy, per_class, monkeypatch):
    monkeypatch.setattr(neighbours, "WORK_PER_THREAD", 0)
    X, y = mixed
    settings = {"per_class": per_class, "generations": 7, "max_features": 2, "max_rows": 90, "parsimony": 0}
    model = GAKNN(strategy, **settings).fit(X, y)
    assert len(model.history_) == 7
    assert model.history_["fitness"].is_monotonic_decreasing or strategy == "two-phase"
    assert model.pool_["n_features"].between(1, 2).all()
    assert GAKNN(strategy, n_jobs=2, **settings).fit(X, y).get_state() == model.get_state()
    loaded = GAKNN().set_state(json.loads(json.dumps(model.get_state(), allow_nan=False)))
    np.testing.assert_array_equal(loaded.decision_function(X), model.decision_function(X))


def test_explanations_agree_with_the_vote(mixed):
    X, y = mixed
    model = GAKNN(n_neighbors=5, generations=6).fit(X[:150], y[:150])
    for row in range(150, 160):
        voters = model.neighbors(X.iloc[row])
        votes = voters.groupby("class")["vote"].sum().reindex(model.classes_, fill_value=0)
        np.testing.assert_allclose(votes, model.predict_proba(X.iloc[[row]])[0])
        assert list(voters["class"]) == list(y[voters["row"]])
    red = X[X["colour"] == "red"].iloc[0]
    assert model.explain(red).loc[0, ["column", "value", "nearest"]].tolist() == ["colour", "red", "red"]


def test_a_taxonomy_classifies_brands_never_seen():
    brands = pd.DataFrame({"brand": [f"b{i}" for i in range(80)]})
    origin = {f"b{i}": f"maker{i % 20}" for i in range(80)} | {f"maker{i}": f"land{i % 2}" for i in range(20)}
    decoy = {f"b{i}": f"band{i % 3}" for i in range(80)}
    y = np.arange(80) % 2
    model = GAKNN(taxonomies={"brand": [decoy, origin]}).fit(brands[:15], y[:15])
    assert model.columns_.loc[0, ["hierarchy", "level"]].tolist() == [1, 2]
    assert GAKNN().set_state(json.loads(json.dumps(model.get_state()))).score(brands[15:], y[15:]) == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"taxonomies": {"colour": {"red": "warm", "warm": "red"}}}, "cycle"),
        ({"taxonomies": {"colour": {"warm": ["red"]}}}, "to its parent"),
        ({"categorical": ["color"]}, "'color'"),
        ({"n_neighbors": 200}, "more rows"),
    ],
)
def test_bad_settings_are_named(mixed, settings, message):
    with pytest.raises(ValueError, match=message):
        GAKNN(**settings).fit(*mixed)


def test_bad_data_and_states_are_named(mixed):
    X, y = mixed
    model = GAKNN(generations=1).fit(X, y)
    for value in ("large", np.inf):
        with pytest.raises(DataError, match="'size'"):
            model.predict(X.assign(size=value))
    with pytest.raises(DataError, match="fit together"):
        GAKNN().set_state(model.get_state() | {"labels": [0, 1, 2]})


def test_the_manual_runs(monkeypatch):
    root = Path(__file__).parents[2]
    monkeypatch.chdir(root)
    names = {}
    for block in (root / "docs/gaknn.md").read_text(encoding="utf-8").split("```python\n")[1:]:
        exec(block.partition("```")[0], names)
    assert "odor" in names["model"].get_feature_names_out()


def test_text_reads_the_same_in_every_container(mixed):
    X, y = mixed
    model = GAKNN(generations=3).fit(X, y)
    for dtype in (object, "category", "string"):
        other = X.astype({"colour": dtype})
        np.testing.assert_array_equal(model.predict_proba(other[5:]), model.predict_proba(X[5:]))
        np.testing.assert_array_equal(GAKNN(generations=3).fit(other, y).weights_, model.weights_)
    np.testing.assert_array_equal(GAKNN(generations=3).fit(X.to_numpy().tolist(), y).weights_, model.weights_)


def test_whole_numbers_held_as_objects_are_labels():
    labels = np.array([0, 1] * 10, object)
    rows = labels.astype(float)[:, None] + np.random.default_rng(0).random((20, 2)) / 10
    assert GAKNN(generations=2).fit(rows, labels).predict(rows).tolist() == labels.tolist()
