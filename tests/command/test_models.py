import json
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from discrimine import (
    GAKNN,
    MMRFS,
    CustomLanguage,
    DataError,
    DDPMine,
    NDPMine,
    SoftMine,
    load_model,
    save_model,
)
from discrimine.languages import named

SAMPLES = Path(__file__).parent / "models"


@pytest.mark.parametrize(
    "estimator",
    [
        NDPMine(max_size=2),
        NDPMine(
            named("subsequence", max_gap=1), nu=0.3, max_size=2, class_weight={0: 2.0}, time_limit=np.inf
        ),
        SoftMine(max_size=np.int64(2)),
        DDPMine(max_size=2),
        MMRFS(max_size=2),
    ],
    ids=repr,
)
def test_a_loaded_model_has_the_same_scores_patterns_and_parameters(runs, estimator):
    X, y = [record["events"] for record in runs], [int(record["label"] == "fail") for record in runs]
    model = clone(estimator).fit(X, y)
    save_model(model, "m.json", reading={"ignore": ["^log$"]})
    json.loads(Path("m.json").read_text(), parse_constant=pytest.fail)  # strict JSON has no Infinity
    loaded = load_model("m.json")
    assert loaded.decision_function(X).tolist() == model.decision_function(X).tolist()
    assert loaded.predict(X).tolist() == y
    assert (loaded.get_params(), loaded.reading_) == (model.get_params(), {"ignore": ["^log$"]})
    pd.testing.assert_frame_equal(loaded.patterns_, model.patterns_)


def test_gaknn_with_missing_values(tmp_path):
    X = pd.DataFrame({"size": [1, np.nan, 3, 4.5] * 5, "colour": ["red", "blue", None, "blue"] * 5})
    model = GAKNN(generations=3).fit(X, ["a", "b"] * 10)
    save_model(model, tmp_path / "m.json")
    assert load_model(tmp_path / "m.json").predict_proba(X).tolist() == model.predict_proba(X).tolist()


@dataclass(frozen=True)
class Endings(CustomLanguage):
    skip: int = 0

    def children(self, pattern, sample):
        return [] if pattern else [(sample[-1 - self.skip],)]

    def count(self, pattern, sample):
        return int(pattern == (sample[-1 - self.skip],))


def test_a_language_of_ones_own_must_be_passed_with_the_same_options(tmp_path):
    X, y, path = [["a", "z"], ["b", "z"]] * 5, ["p", "q"] * 5, tmp_path / "m.json"
    save_model(NDPMine(Endings(skip=1), nu=0.5, max_size=1).fit(X, y), path)
    assert load_model(path, language=Endings(skip=1)).predict(X).tolist() == y
    for language in (None, Endings(skip=0)):
        with pytest.raises(DataError, match="uses a language of your own"):
            load_model(path, language=language)


def test_an_unfitted_model_writes_nothing(tmp_path):
    with pytest.raises(NotFittedError):
        save_model(NDPMine(), tmp_path / "m.json")
    assert not list(tmp_path.iterdir())


def test_version_1_of_a_pattern_model():
    """The expected scores follow from the file's numbers, by the definition of the model."""
    state = json.loads((SAMPLES / "ndpmine-1.json").read_text())["state"]
    trace = ["open", "close", "write", "open", "close", "write", "log"]
    counts = [sum(trace[k : k + len(p)] == p for k in range(len(trace))) for p in state["patterns"]]
    expected = np.sqrt(counts) @ state["coef"][0] + state["intercept"][0]
    model = load_model(SAMPLES / "ndpmine-1.json")
    assert max(counts) == 2
    assert model.decision_function([trace]) == pytest.approx([expected])
    assert model.predict([trace, ["open", "write", "close"]]).tolist() == ["fail", "pass"]
    assert model.reading_["ignore"] == ["^log$"]


def test_version_1_of_a_table_model():
    rows = pd.DataFrame({"size": [1.2, 8.0], "colour": ["red", "blue"]})
    assert load_model(SAMPLES / "gaknn-1.json").predict(rows).tolist() == ["small", "large"]


def test_a_newer_version_says_so_and_other_spacing_does_no_harm(tmp_path):
    document, path = json.loads((SAMPLES / "ndpmine-1.json").read_text()), tmp_path / "m.json"
    path.write_text("\ufeff" + json.dumps(document, indent=4, sort_keys=True), newline="\r\n")
    assert load_model(path).classes_.tolist() == ["fail", "pass"]
    path.write_text(json.dumps(document | {"version": 2}))
    with pytest.raises(DataError, match=r"format version 2.*Upgrade"):
        load_model(path)


@pytest.mark.parametrize("name", ["ndpmine-1.json", "gaknn-1.json"])
def test_damage_is_refused_or_changes_nothing(tmp_path, name):
    whole, path, rng = (SAMPLES / name).read_bytes(), tmp_path / "m.json", random.Random(0)
    state, refusals = str(load_model(SAMPLES / name).get_state()), []
    for round_ in range(300):
        at = rng.randrange(len(whole))
        tail = bytes([rng.choice(b'0179"{[,-e\xff')]) + whole[at + 1 :] if round_ % 4 else b""
        path.write_bytes(whole[:at] + tail)
        try:
            assert str(load_model(path).get_state()) == state
        except DataError as error:
            refusals.append(str(error))
    assert len(refusals) > 250
    assert all(message.startswith(str(path)) for message in refusals)
