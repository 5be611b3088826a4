"""Files that resemble another format, and would be misread as it without a word."""

import pytest

from discrimine import DataError, read_dataset
from discrimine.io.source import DataWarning

RUNS = [["open", "read", "close"], ["open", "close"], ["read"]]
LABELS = ["pass", "fail", "pass"]


def contents(path, **options):
    data = read_dataset(path, **options)
    return data.X, list(data.y)


@pytest.mark.parametrize(
    "text", ["a b\tpass\nb a\tfail\n", "a b c\tall ok\nb a c\tnot ok\nc c\tall ok\n", "AC\t1\nGT\t0\nCC\t1\n"]
)
def test_events_before_the_label_are_refused(save, text):
    with pytest.raises(DataError, match="line 1: the label should come first"):
        read_dataset(save("runs.txt", text))


def test_the_advice_on_swapped_columns_works(save):
    path = save("runs.txt", "open read close\tpass\nopen close\tfail\nread\tpass\n")
    assert contents(path, header=False, sample_column=1, label_column=2) == (RUNS, LABELS)
    path = save("short.txt", "all ok\ta\nnot ok\tb\n")
    assert contents(path, format="tabbed") == ([["a"], ["b"]], ["all ok", "not ok"])


@pytest.mark.parametrize("name", ["label", "verdict"])
def test_a_header_does_not_become_a_sample(save, name):
    path = save("runs.tsv", f"{name}\tcalls\npass\topen read close\nfail\topen close\npass\tread\n")
    with pytest.raises(DataError, match=r"line 1: .* If it is a header"):
        read_dataset(path)
    assert contents(path, label_column=name, sample_column="calls") == (RUNS, LABELS)


def test_tabs_may_separate_the_events_too(save):
    text = "pass\topen\tread\tclose\nfail\topen\tclose\npass\tread\n"
    assert contents(save("runs.txt", text)) == (RUNS, LABELS)


def test_ids_in_place_of_labels_are_reported(save):
    with pytest.warns(DataWarning, match="no two lines have the same label"):
        read_dataset(save("runs.txt", "r1\ta b\nr2\tb a\nr3\ta a\n"))


def test_traces_read_as_categories_are_reported(save):
    with pytest.warns(DataWarning, match="sample_column='calls'"):
        read_dataset(save("runs.csv", "label,calls\npass,a b c\nfail,c b a\n"))


def test_a_log_that_contradicts_its_steps_is_refused(save):
    path = save("log.csv", "case,step,event,label\n1,2,b,x\n2,1,a,y\n1,1,a,x\n")
    with pytest.raises(DataError, match="line 4: the rows are not in the order of 'step'"):
        read_dataset(path)
    assert read_dataset(path, time_column="step").X == [["a", "b"], ["a"]]
    assert read_dataset(path, time_column="").X == [["b", "a"], ["a"]]
    assert read_dataset(save("sorted.csv", "case,step,event\n1,9,a\n1,10,b\n2,1,a\n")).X[0] == ["a", "b"]


@pytest.mark.parametrize("mark", " ,")
def test_a_run_on_one_line_is_neither_an_event_nor_prose(save, tmp_path, mark):
    runs = [RUNS[0] * 3, RUNS[1] * 3]
    for label, events in zip("ab", runs, strict=True):
        save(f"runs/{label}/1.txt", mark.join(events) + "\n")
    with pytest.raises(DataError, match=f"separator='{mark}'"):
        read_dataset(tmp_path / "runs")
    assert runs == read_dataset(tmp_path / "runs", separator=mark).X


def test_treebank_files_are_trees(save, tmp_path):
    path = save("bank/a/1.mrg", "( (S\r\n  (NP (DT a))))\r\n\r\n(S (VP (V b)))\r\n")
    save("bank/b/1.mrg", "(S (NP (DT a)))\n")
    data = read_dataset(tmp_path / "bank")
    assert data.kind == "trees"
    assert [" ".join(tree.split()) for tree in data.X[0]] == ["( (S (NP (DT a))))", "(S (VP (V b)))"]
    assert data.X[:1] == read_dataset(path).X


def test_lines_with_empty_labels_are_still_a_sample_each(save):
    data = read_dataset(save("new.txt", "\topen read close\n\topen close\n\tread\n"))
    assert (data.X, data.y) == (RUNS, None)
