"""Languages written in plain Python, against the compiled ones and against their own rules."""

import pickle
import random
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import discrimine
from discrimine import CustomLanguage, DataError, check_language, load_model, mine, save_model
from discrimine.languages.custom import LanguageError


class Runs(CustomLanguage):
    """The built-in n-grams over again."""

    def children(self, pattern, sample):
        return [(*pattern, event) for event in sample]

    def count(self, pattern, sample):
        return len(self.locate(sample, pattern))

    def locate(self, sample, pattern):
        starts = [i for i in range(len(sample)) if tuple(sample[i : i + len(pattern)]) == pattern]
        return [tuple(range(i, i + len(pattern))) for i in starts]

    def parts(self, pattern):
        return [pattern[1:]]


@dataclass(frozen=True)
class Above(CustomLanguage):
    """Rows of a table whose named columns all pass a threshold."""

    cuts: tuple[float, ...] = (0.5,)

    def children(self, pattern, sample):
        later = [column for column in sample if not pattern or column > pattern[-1][0]]
        return [(*pattern, (column, cut)) for column in later for cut in self.cuts]

    def count(self, pattern, sample):
        return all(sample[column] > cut for column, cut in pattern)


def traces(seed, n=30):
    rng = random.Random(seed)
    X = [rng.choices("abc", k=rng.randint(0, 9)) for _ in range(n)]
    return X, ["fail" if "ab" in "".join(events) else "pass" for events in X]


def listed(table):
    return sorted(table.itertuples(index=False, name=None))


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize(("seed", "min_support", "max_size"), [(0, 1, None), (1, 3, 3), (2, 0.2, None)])
def test_mining_equals_the_compiled_language(seed, min_support, max_size, closed, binary):
    X, _ = traces(seed)
    settings = min_support, max_size, closed, binary
    assert listed(mine(X, Runs(), *settings, n_jobs=2)) == listed(mine(X, "ngram", *settings))


def test_the_optimum_equals_that_of_the_compiled_language():
    X, y = traces(3, 60)
    settings = {"min_support": 2, "max_size": 4, "nu": 0.6, "scale": "linear", "tol": 1e-8}
    own, compiled = (discrimine.NDPMine(patterns, **settings).fit(X, y) for patterns in (Runs(), "ngram"))
    assert own.objective_ == pytest.approx(compiled.objective_, abs=1e-7)


@pytest.mark.parametrize("name", ["NDPMine", "SoftMine", "DDPMine", "MMRFS"])
def test_every_estimator_fits_explains_and_reloads(name, tmp_path):
    X, y = traces(4, 60)
    model = clone(getattr(discrimine, name)(patterns=Runs(), max_size=3)).fit(X, y)
    assert np.mean(model.predict(X) == np.array(y)) > 0.9
    assert model.explain(list("cabc")).set_index("text").loc["a b", "matches"] == [(1, 2)]

    save_model(model, tmp_path / "model.json")
    new, _ = traces(5)
    for copy in (load_model(tmp_path / "model.json", language=Runs()), pickle.loads(pickle.dumps(model))):
        assert copy.decision_function(new).tolist() == model.decision_function(new).tolist()
    with pytest.raises(DataError, match="Runs"):
        load_model(tmp_path / "model.json")


def test_rows_of_a_table_are_samples_and_options_are_kept(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).random((80, 3)), columns=list("xyz"))
    y, language = (table["x"] > 0.25) & (table["z"] > 0.5), Above(cuts=(0.25, 0.5))
    assert check_language(language, table) == 3**3 - 1
    save_model(discrimine.NDPMine(language).fit(table, y), tmp_path / "model.json")
    model = load_model(tmp_path / "model.json", language=language)
    assert model.patterns_["pattern"][0] == (("x", 0.25), ("z", 0.5))
    assert model.explain(table[y].iloc[0])["count"].max() == 1
    with pytest.raises(DataError, match="cuts"):
        load_model(tmp_path / "model.json", language=Above())


class Growing(Runs):
    def count(self, pattern, sample):
        return sum(map(sample.count, pattern))


class Repeating(Runs):
    def children(self, pattern, sample):
        return [tuple(sorted((*pattern, event))) for event in sample if event not in pattern]

    def count(self, pattern, sample):
        return set(pattern) <= set(sample)


class Fractional(Runs):
    def count(self, pattern, sample):
        return 0.5


class Unstorable(Runs):
    def children(self, pattern, sample):
        return [frozenset(sample)]


@pytest.mark.parametrize(
    ("language", "cause"),
    [
        (Growing(), r"grows: in sample 0 .*\('a', '.'\) counts 2 but \('a',\) only 1"),
        (Repeating(), r"duplicate pattern: \('a', 'b'\) is a child of both \('a',\) and \('b',\)"),
        (Fractional(), "whole number.* gave 0.5"),
        (Unstorable(), "must be text.* not frozenset"),
    ],
)
def test_the_check_and_the_search_name_a_broken_rule(language, cause):
    X = [list("ab"), list("ba")]
    with pytest.raises(LanguageError, match=cause):
        check_language(language, X)
    with pytest.raises(LanguageError, match=cause):
        mine(X, language, min_support=1)


class Forgetful(Runs):
    def children(self, pattern, sample):
        return super().children(pattern, sample[:1])


class WrongParts(Runs):
    def parts(self, pattern):
        return [("z",)]


@pytest.mark.parametrize(
    ("language", "X", "cause"),
    [
        (Forgetful(), ["ab", "ba"], r"\('a',\) counts 1 in sample 1 .* missed it"),
        (WrongParts(), ["ab"], r"\('a', 'b'\) counts 1 but \('z',\) only 0"),
        (Runs(), [""], "nothing was checked"),
        (Above(cuts=frozenset({0.5})), [{"x": 1}], "model file"),
    ],
)
def test_the_check_finds_what_the_search_cannot(language, X, cause):
    with pytest.raises(LanguageError, match=cause):
        check_language(language, X)


def test_the_check_counts_the_patterns_of_a_sound_language():
    X, _ = traces(6)
    assert check_language(Runs(), X) == len(mine(X, "ngram", min_support=1, max_size=3))
    assert check_language(Runs(), X, max_patterns=5) == 5


@pytest.mark.parametrize(
    ("body", "cause"), [({"name": "ngram"}, "built-in"), ({"__init__": print}, "dataclass")]
)
def test_a_class_that_a_model_file_would_mistake_is_refused(body, cause):
    with pytest.raises(LanguageError, match=cause):
        type("Mine", (Runs,), body)


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/languages.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    for example in examples:
        exec(example, {"__name__": "__main__"})
    assert (tmp_path / "nearby.json").exists()
