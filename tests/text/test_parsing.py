import json
import random
import re
import string
import subprocess
import sys
from collections import Counter
from pathlib import Path

import nltk
import pandas as pd
import pytest

from discrimine import DataError, read_dataset
from discrimine.io import parsing
from discrimine.io.datasets import Dataset
from discrimine.io.source import DataWarning
from discrimine.io.texts import assemble, parse_dataset
from discrimine.study.text.addresses import cut_passages
from discrimine.study.text.corpus import cut_shards

ROOT = Path(__file__).parents[2]
BARKS = "(S (NP (DT) (NN)) (VP (VBD)) (.))"


def texts(*given):
    return Dataset(list(given), ["a"] * len(given), [f"text-{k}" for k in range(len(given))], kind="text")


def test_words_are_dropped_and_function_words_can_stay():
    tree = "(S (NP (DT The) (NN dog)) (VP (VBZ is) (-LRB- -LRB-) (VBG barking)) (. .))"
    assert parsing.drop_words(tree) == "(S (NP (DT) (NN)) (VP (VBZ) (-LRB-) (VBG)) (.))"
    assert parsing.drop_words(tree, True) == "(S (NP (DT (the)) (NN)) (VP (VBZ (is)) (-LRB-) (VBG)) (.))"


def test_lost_sentences_are_counted_and_their_documents_kept():
    documents, parsed = [["good", "long", "bad", "long"], ["bad"]], {"good": "(NN good)", "bad": None}
    with pytest.warns(DataWarning) as warned:
        data, counts = assemble(texts("", ""), documents, parsed, False, None)
    assert (data.X, counts.to_numpy().tolist()) == ([["(NN)"], []], [[4, 1, 2, 1], [1, 0, 0, 1]])
    assert "2 were too long and 2 failed" in str(warned[0].message)
    assert "text-1" in str(warned[1].message)
    with pytest.raises(DataError, match="No tree"):
        assemble(texts(""), [["bad"]], parsed, False, None)


def test_a_missing_parser_or_model_gives_the_command(monkeypatch):
    monkeypatch.setattr(parsing, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match="-m pip install bllipparser"):
        parse_dataset(texts("It rains."))
    monkeypatch.setattr(parsing, "find_spec", lambda name: name)
    monkeypatch.setattr(nltk.data, "path", [])
    with pytest.raises(FileNotFoundError, match=r"-m nltk\.downloader punkt_tab bllip_wsj_no_aux"):
        parse_dataset(texts("It rains."))


def test_an_edit_leaves_most_shards_as_they_were():
    sentences = [f"Sentence {number} ." for number in range(5000)]
    before, after = (list(cut_shards(given, 100)) for given in (sentences, ["A new one .", *sentences]))
    assert [sentence for shard in before for sentence in shard] == sentences
    assert 35 < len(before) < 65
    assert sum(shard not in before for shard in after) <= 2


def test_passages_hold_only_prose(punkt):
    speech = (
        "I. THE BUDGET.\nForeign Policy\n" + "We must act. [Applause] Yes. We shall win.So it goes.\n" * 15
    )
    passages = cut_passages(speech)
    assert [passage.count("\n\n") for passage in passages] == [19, 19]
    assert set(passages[0].split("\n\n")) == {"We must act.", "We shall win.", "So it goes."}


def test_the_embedded_trees_have_the_stated_shape():
    data = read_dataset(ROOT / "resources/sotu.jsonl.gz")
    assert Counter(data.y) == dict.fromkeys(["clinton", "eisenhower", "obama", "truman"], 100)
    assert ({len(trees) for trees in data.X}, len(set(data.groups))) == ({20}, 31)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_the_real_parser(parser, n_jobs):
    given = texts(
        "The dog\nbarked. " + "It is very " * 30 + "long.", "“Zoë’s café [the old one] closed,” he said."
    )
    with pytest.warns(DataWarning, match="Of 3 sentences, 1 were too long and 0 failed"):
        data = parse_dataset(given, n_jobs=n_jobs)
    assert (data.kind, data.X[0]) == ("trees", [BARKS])
    assert all(f"({tag})" in data.X[1][0] for tag in ("``", "POS", "-LRB-", "-RRB-", "''"))


def test_odd_tokens_do_not_crash_the_parser(parser):
    rng = random.Random(0)
    pieces = [
        *string.punctuation,
        *"aZ1   é你😀",
        " the ",
        " dog ",
        " ^^ ",
        "x" * 200,
        "<s>",
        "-LRB-",
        "-NONE-",
    ]
    data = parse_dataset(texts(*("So " + "".join(rng.choices(pieces, k=8)) for _ in range(60))))
    labels = {label for trees in data.X for tree in trees for label in re.findall(r"[^\s()]+", tree)}
    assert labels <= set((parsing.find_model() / "terms.txt").read_text().split()) | {"ROOT"}


def test_a_folder_of_text_goes_through_the_workflow_and_keeps_its_shards(parser, tmp_path):
    story = "The company said that it would build a new plant."
    files = {
        "ann/1": "The dog barked.",
        "ann/2": "The dog barked. " + "Very " * 90,
        "bob/1": story,
        "bob/2": story,
    }
    for name, text in files.items():
        (tmp_path / "my texts" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "my texts" / f"{name}.txt").write_text(text)
    config = {"datasets": {"mine": {"path": "my texts", "kind": "text", "near_duplicates": 0.3}}}
    parsed = tmp_path / "results/parsed/mine"

    def run():
        (tmp_path / "mine.json").write_text(json.dumps(config))
        command = [sys.executable, "-m", "snakemake", "results/sections/parsing.json", "--cores", "1"]
        command += ["--snakefile", ROOT / "Snakefile", "--configfile", "mine.json"]
        subprocess.run(command, cwd=tmp_path, check=True)
        return read_dataset(parsed / "trees.parquet"), {
            p: p.stat().st_mtime_ns for p in parsed.glob("shards/*")
        }

    data, shards = run()
    assert (data.X[:2], list(data.ids)) == ([[BARKS], [BARKS]], list(files))
    assert list(data.groups) == ["ann/1", "ann/2", "bob/1", "bob/1"]
    assert pd.read_parquet(parsed / "counts.parquet")["too_long"].tolist() == [0, 1, 0, 0]

    (tmp_path / "my texts/bob/3.txt").write_text("The dog barked. The dog barked.")
    config["parser"] = {"function_words": True}
    data, same_shards = run()
    assert data.X[-1] == 2 * [BARKS.replace("(DT)", "(DT (the))")]
    assert shards and same_shards == shards
