"""Files with one sample per row, however they were saved."""

import gzip
import json
import re

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from discrimine import DataError, read_dataset
from discrimine.io.datasets import Dataset, write_dataset
from discrimine.io.source import DataWarning

IDS = ["007", "NA", "r3"]
LABELS = ["pass", "fail", "pass"]
EVENTS = [["open", "null", "007"], ["café", "NA"], []]
RECORDS = [{"id": i, "label": y, "events": x} for i, y, x in zip(IDS, LABELS, EVENTS, strict=True)]
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)
CSV = "id,label,events\n007,pass,open null 007\nNA,fail,café NA\nr3,pass,\n"

SAME = {
    "clean.jsonl": JSONL,
    "windows.JSONL": "\ufeff" + JSONL.replace("\n", "\r\n\r\n"),
    "packed.jsonl.gz": gzip.compress(JSONL.encode()),
    "array.json": json.dumps(RECORDS, indent=2),
    "array.jsonl": json.dumps(RECORDS),
    "capitals.txt": JSONL.replace('"id"', '"ID"').replace('"events"', '"Events"'),
    "clean.csv": CSV,
    "semicolons.csv": "\ufeff" + CSV.replace(",", ";").replace("\n", "\r\n"),
    "excel-unicode.txt": CSV.replace(",", "\t").encode("utf-16"),
    "tabs.tsv": CSV.replace(",", "\t"),
    "title.csv": "Nightly runs, by id\nExported,today,\n,,\n" + CSV,
    "sep.csv": "sep=;\n" + CSV.replace(",", ";"),
    "header.csv": CSV.replace("id,label,events", " ID , Label ,EVENTS"),
    "gaps.csv": CSV.replace("\n", "\n,,\n\n"),
    "trailing.csv": CSV.replace("\n", ",,\n"),
    "joined.csv": CSV.replace("NA,fail", "id,label,events\nNA,fail"),
    "macos.csv": CSV.replace("é", "e\u0301").replace("\n", "\r"),
    "pandas.csv": pd.DataFrame(RECORDS).to_csv(),
    "no-suffix": CSV,
}


def assert_clean(data):
    assert (data.kind, list(data.ids), list(data.y), data.X) == ("events", IDS, LABELS, EVENTS)


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_reads_the_same(save, name):
    assert_clean(read_dataset(save(name, SAME[name])))


def test_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["See the next sheet"])
    page = book.create_sheet("Runs")
    for row in (["Nightly"], [], [None, "ID", "Label", "Events"], [None, 7, "pass", "open null 007"]):
        page.append(row)
    page["B4"].number_format = "000"
    page.append([None, "NA", "fail", "café NA"])
    page.append([None, "r3", "pass"])
    book.save(tmp_path / "runs.xlsx")
    assert_clean(read_dataset(tmp_path / "runs.xlsx"))


def test_parquet_written_by_pandas(tmp_path):
    pd.DataFrame(RECORDS, index=[5, 3, 9]).to_parquet(tmp_path / "runs.parquet")
    assert_clean(read_dataset(tmp_path / "runs.parquet"))


def test_options_name_columns_separator_and_encoding(save):
    text = "name|verdict|calls\n007|pass|open, null, 007\nNA|fail|café, NA\nr3|pass|\n"
    path = save("runs.txt", text.encode("cp1252"))
    columns = {"id_column": "name", "label_column": 2, "sample_column": "Calls"}
    assert_clean(read_dataset(path, encoding="cp1252", separator=",", **columns))


@pytest.mark.parametrize("name", ["clean.jsonl", "clean.csv"])
def test_equal_events_share_one_string(save, name):
    text = SAME[name].replace('"NA"]', '"open"]').replace("café NA", "café open")
    X = read_dataset(save(name, text)).X
    assert X[0][0] is X[1][1]


def test_numbers_in_json_are_the_events_that_text_gives(save):
    data = read_dataset(save("a.jsonl", '{"label": 1, "events": [5, 22]}\n{"label": 0.0, "events": ["5"]}'))
    assert (data.X, list(data.y), list(data.ids)) == ([["5", "22"], ["5"]], ["1", "0"], ["1", "2"])


BROKEN = [
    ("a.jsonl", JSONL[:-9], "line 3: not valid JSON"),
    ("a.jsonl", JSONL + "[1]\n", "line 4: expected an object"),
    ("a.jsonl", JSONL.replace("r3", "007"), "line 3: the id '007' was already used on line 1"),
    ("a.jsonl", JSONL.replace('"fail"', "null"), "line 2: sample 'NA' has no label"),
    ("a.jsonl", JSONL.replace('"null"', "null"), "line 1: in 'events', each entry must be text or a number"),
    ("a.jsonl", JSONL.replace(', "events": []', ""), "line 3: in 'events', there is no value"),
    (
        "a.jsonl",
        JSONL.replace('"id": "r3"', '"label": "x"'),
        "line 3: not valid JSON (an object has the same",
    ),
    ("a.jsonl", JSONL.replace("events", "calls"), "`sample_column='calls'`"),
    ("a.jsonl", '{"events": ' + "[" * 100_000 + "]" * 100_000 + "}", "line 1: the JSON is nested too deeply"),
    ("a.jsonl.gz", gzip.compress(JSONL.encode())[:-12], "damaged or cut short"),
    ("a.jsonl", "", "the file is empty"),
    ("a.csv", CSV + "r4,fail", "line 5: this row has 2 cells, but there are 3 columns"),
    ("a.csv", CSV + "r4,fail,a,b", "line 5: this row has 4 cells"),
    ("a.csv", CSV.replace("café", '"café'), "line 3: a quote in this row is not closed"),
    ("a.csv", CSV.encode("cp1252"), "line 3: this is not utf-8 text"),
    ("a.csv", "label;events\npass;a,b,c\nfail;a,b\n", "line 2: 'a,b,c' seems to be separated by ','"),
    ("a.csv", "class,target,events\na,b,c\n", "'class' and 'target' could each hold the label"),
    ("a.csv", "p,x,x\ne,y,x\n", "line 1: two columns are named 'x'"),
    (
        "a.csv",
        "size,label\n1.5,a\n2.5,b\nNA,a\n",
        "line 4: column 'size' holds numbers, but here it has 'NA'",
    ),
    ("a.csv", "size;label\n1,500;a\n2,250;b\n", "line 2: in 'size', the comma of '1,500' may mark"),
    ("a.parquet", b"PAR1" + bytes(40), "not a whole, readable parquet file"),
    ("a.xlsx", b"PK\x03\x04" + bytes(40), "not a readable xlsx workbook"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BROKEN, ids=[case[2] for case in BROKEN])
def test_a_broken_file_gets_its_name_line_and_cause(save, name, content, cause):
    with pytest.raises(DataError, match=f"{name}.*{re.escape(cause)}"):
        read_dataset(save(name, content))


def test_a_first_row_that_is_a_sample_is_not_taken_for_the_header(save):
    path = save("iris.data", "5.1,3.5,setosa\n4.9,3.0,setosa\n7.0,3.2,versicolor\n")
    with pytest.raises(DataError, match="header=False"):
        read_dataset(path, label_column=3)
    with pytest.warns(DataWarning, match="header=False"):
        read_dataset(path)
    assert read_dataset(path, label_column=3, header=False).X["column1"].tolist() == [5.1, 4.9, 7.0]


def test_unknown_option_gets_a_suggestion(save):
    with pytest.raises(ValueError, match="Did you mean: label_column"):
        read_dataset(save("a.csv", CSV), label_col="x")


@pytest.mark.parametrize(
    ("rows", "remark"),
    [
        (
            "pass,a b\nfail,c\nfail,a b\n",
            "line 4: identical samples have different labels.*'1' is 'pass' and '3'",
        ),
        ("pass,a\nfail,b\nPass,c\n", "line 4: 'Pass' and 'pass' are read as two classes"),
    ],
)
def test_suspicious_labels_are_reported_and_kept(save, rows, remark):
    with pytest.warns(DataWarning, match=remark):
        assert len(read_dataset(save("a.csv", "label,events\n" + rows))) == 3


@pytest.mark.parametrize(
    "text",
    [
        "code,size,land,label\n007,1234.5,NA,a\n12,-2.25,null,b\n13,,NA,a\n",
        "code;size;land;label\n007;1.234,5;NA;a\n12;-2,25;null;b\n13;;NA;a\n",
        'code,size,land,label\n007,"1,234.5",NA,a\n12,−2.25,null,b\n13,,NA,a\n',
    ],
)
def test_table_has_numbers_where_every_value_is_one(save, text):
    expected = {"code": ["007", "12", "13"], "size": [1234.5, -2.25, np.nan], "land": ["NA", "null", "NA"]}
    pd.testing.assert_frame_equal(read_dataset(save("t.csv", text)).X, pd.DataFrame(expected))


def test_table_options_settle_what_is_ambiguous(save):
    path = save("t.csv", "zip;size;label\n1;1,500;a\n2;?;b\n3;2,250;a\n")
    X = read_dataset(path, missing="?", decimal=",", categorical="zip").X
    pd.testing.assert_frame_equal(X, pd.DataFrame({"zip": ["1", "2", "3"], "size": [1.5, np.nan, 2.25]}))


def test_trees_in_one_cell_are_cut_apart(save):
    data = read_dataset(save("t.csv", "label,trees\na,(S (NP) (VP)) (S (VP))\n"))
    assert (data.kind, data.X) == ("trees", [["(S (NP) (VP))", "(S (VP))"]])


def molecule(*atoms):
    graph = nx.path_graph(len(atoms))
    nx.set_node_attributes(graph, dict(enumerate(atoms)), "label")
    graph.edges[0, 1]["label"] = "double"
    return graph


KINDS = {
    "events": [["a", "b"], []],
    "items": [{"a", "b"}, set()],
    "trees": [["(S (NP))"], []],
    "text": ["One.\n\nTwo.", ""],
    "graphs": [molecule("C", "O", "H"), molecule("N", "N")],
    "table": pd.DataFrame({"size": [1.5, np.nan], "code": ["1", "2"], "n": [1, 2]}),
}


@pytest.mark.parametrize("suffix", [".parquet", ".jsonl", ".jsonl.gz"])
@pytest.mark.parametrize("kind", KINDS)
def test_what_is_written_reads_back(tmp_path, kind, suffix):
    data = Dataset(KINDS[kind], ["x", "y"], ["007", "NA"], ["g", "h"], kind)
    write_dataset(data, tmp_path / f"first{suffix}")
    back = read_dataset(tmp_path / f"first{suffix}")
    assert (back.kind, list(back.y), list(back.ids), list(back.groups)) == (
        kind,
        ["x", "y"],
        ["007", "NA"],
        ["g", "h"],
    )
    if kind == "table":
        pd.testing.assert_frame_equal(back.X, data.X)
    else:
        assert all(map(nx.utils.graphs_equal if kind == "graphs" else lambda a, b: a == b, back.X, data.X))
    write_dataset(back, tmp_path / f"second{suffix}")
    assert (tmp_path / f"first{suffix}").read_bytes() == (tmp_path / f"second{suffix}").read_bytes()


def test_parquet_keeps_features_that_are_named_like_roles(tmp_path):
    X = pd.DataFrame({"label": [1, 2], "text": ["a", "b"], "group": [3, 4]})
    write_dataset(Dataset(X, ["x", "y"], ["1", "2"], kind="table"), tmp_path / "t.parquet")
    back = read_dataset(tmp_path / "t.parquet")
    pd.testing.assert_frame_equal(back.X, X)
    assert (list(back.y), back.groups) == (["x", "y"], None)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("last", ["z", '"z"', "é"])
def test_long_files_read_alike_whether_or_not_the_fast_parser_takes_them(save, end, last):
    rows = [f" r{k} ;c{k % 2};a{k} b" for k in range(300)]
    lines = ["\ufeffTitle", "", "id;label;events", *rows[:150], "", ";;", "id;label;events", *rows[150:]]
    data = read_dataset(save("a.csv", end.join([*lines, f"z;c0;{last}"])))
    assert list(data.ids) == [*(f"r{k}" for k in range(300)), "z"]
    assert [*([f"a{k}", "b"] for k in range(300)), [last.strip('"')]] == data.X
    with pytest.raises(DataError, match="line 307: the id 'r0' was already used on line 4"):
        read_dataset(save("b.csv", end.join([*lines, f"r0;c0;{last}"])))
    with pytest.raises(DataError, match="line 307: this row has 2 cells"):
        read_dataset(save("c.csv", end.join([*lines, f"z;{last}"])))


def test_a_count_named_items_is_a_feature(save):
    data = read_dataset(save("orders.csv", "id,items,price,label\na,3,9.5,x\nb,1,2.5,y\n"))
    assert (data.kind, data.X["items"].tolist()) == ("table", [3, 1])


def test_strings_of_characters_get_a_hint(save):
    path = save("dna.csv", "label,sequence\n" + "".join(f"x,AC{'G' * k}\n" for k in range(12)))
    with pytest.warns(DataWarning, match="each sample is read as one event"):
        read_dataset(path)
    assert read_dataset(path, separator="").X[1] == ["A", "C", "G"]
