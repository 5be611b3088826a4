"""Logs with one event per row, labels in a second file, folders, and the options that clean traces."""

import pytest

from discrimine import DataError, read_dataset
from discrimine.io.source import DataWarning

LOG = (
    "Case ID,Timestamp,Activity,Label\nc1,{2},close,pass\nc2,{1},open,\nc1,{0},open,pass\nc2,{1},abort,fail\n"
)


@pytest.mark.parametrize(
    "times",
    [
        ("9", "10", "100"),
        ("1700000000000000001", "1700000000000000002", "1700000000000000003"),
        ("9.5", "10", "1e2"),
        ("9:00:00", "10:00:00", "10:00:00.5"),
        ("2024-03-01T10:00:00+02:00", "2024-03-01 09:00:00Z", "2024-03-01T09:30:00.5Z"),
        ("28/02/2024 09:00", "01/03/2024 09:00", "02/03/2024 09:00"),
        ("02/28/2024", "03/01/2024", "03/02/2024"),
    ],
)
def test_events_are_ordered_by_time_and_then_as_in_the_file(save, times):
    data = read_dataset(save("log.csv", LOG.format(*times)))
    assert (list(data.ids), list(data.y)) == (["c1", "c2"], ["pass", "fail"])
    assert data.X == [["open", "close"], ["open", "abort"]]
    assert data.times[0] < data.times[1]


def test_day_or_month_first_is_not_guessed(save):
    path = save("log.csv", LOG.format("02/01/2024", "01/02/2024", "01/03/2024"))
    with pytest.raises(DataError, match=r"line 2: '01/03/2024' may have the day or the month first"):
        read_dataset(path)
    assert read_dataset(path, time_format="%d/%m/%Y").X[0] == ["open", "close"]


def test_a_case_with_two_labels_is_refused(save):
    with pytest.raises(DataError, match="line 5: case 'c2' has 'fail' in 'Label' here, but 'pass' above"):
        read_dataset(save("log.csv", LOG.format(1, 2, 3).replace("open,\n", "open,pass\n")))


def test_labels_from_a_second_file(save):
    log = save("log.jsonl", '{"case": "a", "event": "x"}\n{"case": "b", "event": "y"}\n')
    labels = save("labels.csv", "Case;Outcome;Group\nb;fail;g\na;pass;h\nc;pass;h\n")
    with pytest.warns(DataWarning, match="line 4: 'c' has a label but is not in"):
        data = read_dataset(log, labels=labels)
    assert (list(data.y), list(data.groups)) == (["pass", "fail"], ["h", "g"])
    with pytest.raises(DataError, match=r"line 2: .*has no label for 'b'"):
        read_dataset(log, labels=save("few.csv", "id,label\na,pass\n"))


def test_folder_per_class(save, tmp_path):
    save("runs/pass/run.1", "open\r\n\r\nread file\r\n")
    save("runs/pass/.DS_Store", b"\0\1")
    save("runs/fail/run.txt", "")
    save("runs/README", "notes")
    with pytest.warns(DataWarning, match="passed over: README"):
        data = read_dataset(tmp_path / "runs")
    assert (list(data.ids), list(data.y)) == (["fail/run", "pass/run.1"], ["fail", "pass"])
    assert data.X == [[], ["open", "read file"]]


def test_flat_folder_with_labels_by_file_name(save, tmp_path):
    save("runs/a.log", "open\n")
    save("runs/b.log", "close\n")
    labels = save("runs/labels.csv", "file,label\na.log,pass\nb.log,fail\n")
    data = read_dataset(tmp_path / "runs", labels=labels)
    assert (data.X, list(data.y)) == ([["open"], ["close"]], ["pass", "fail"])


def test_prose_is_text_and_recurring_messages_are_events(save, tmp_path):
    prose = "It was late when we came to the river, and nobody spoke."
    save("books/ann/1.txt", prose)
    save("books/bob/1.txt", "Shares fell sharply on Monday after the company warned of losses.")
    assert (read_dataset(tmp_path / "books").kind, read_dataset(tmp_path / "books").X[0]) == ("text", prose)
    assert read_dataset(tmp_path / "books", format="lines").X[0] == [prose]
    save("logs/pass/1.txt", "The connection to the server was opened.\n" * 3)
    assert read_dataset(tmp_path / "logs").kind == "events"


def test_last_events_go_first_then_ignored_ones_and_threads_stay_apart(save):
    rows = ["a,1,open", "a,2,log_x", "a,2,lock", "a,1,close", "a,2,unlock", "a,1,log_y", "b,1,abort"]
    path = save("log.csv", "\n".join(["case,tid,event", *rows]))
    assert read_dataset(path, drop_last=2, ignore="^log_").X == [["open", "lock", "close"], []]
    apart = read_dataset(path, ignore=["^log_", "abort"], split_threads=True).X
    assert apart == [["open", "close", "<next-thread>", "lock", "unlock"], []]


def test_options_that_would_do_nothing_say_so(save):
    path = save("a.csv", "label,events\npass,a b\n")
    with pytest.warns(DataWarning, match="no event matches 'abrot'"):
        read_dataset(path, ignore="abrot")
    with pytest.raises(DataError, match="needs strace output"):
        read_dataset(path, split_threads=True)
    with pytest.raises(ValueError, match="not a regular expression"):
        read_dataset(path, ignore="(")


def test_a_day_and_a_time_of_day_in_two_columns(save):
    path = save("log.csv", "case,date,time,event\na,2024-03-02,08:00,close\na,2024-03-01,09:30,open\n")
    assert read_dataset(path).X == [["open", "close"]]


def test_folders_that_may_not_be_classes_or_runs(save, tmp_path):
    save("split/train/pass/1.txt", "open\n")
    with pytest.warns(DataWarning, match="labelled by their top folder, 'train'"):
        read_dataset(tmp_path / "split")
    save("lists/pass/1.json", '["open", "close"]')
    with pytest.raises(DataError, match="a Chrome trace is a list of events"):
        read_dataset(tmp_path / "lists")
