"""Whatever happens to a file, reading it gives a dataset or an error that names the file."""

import gzip
import io
import os
import random
import re
import subprocess
import sys

import pandas as pd
import pytest

from discrimine import DataError, LimitError, read_dataset
from discrimine.io import source
from discrimine.io.datasets import Dataset, write_dataset

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
FRAME = pd.DataFrame({"id": ["a", "b"], "label": ["x", "y"], "events": ["p q", "q"]})
JSONL = b'{"id":"a","label":1,"time":3,"events":["p",2]}\n{"id":"b","label":0,"time":1,"events":[]}\n'


def saved_by(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


SEEDS = {
    "a.jsonl": JSONL,
    "a.jsonl.gz": gzip.compress(JSONL, mtime=0),
    "table.jsonl": b'{"label": "a", "x": 1.5, "y": "p"}\n{"label": "b", "x": 2, "y": true}\n',
    "graphs.jsonl": b'{"label": "a", "graph": {"nodes": ["C", 1], "edges": [[0, 1, "x"]]}}\n',
    "a.csv": b"id,label,events\na,x,\"['p', 'q']\"\nb,y,p q\n",
    "trees.csv": b"label,trees\na,(S (NP)) (S)\nb,(S)\n",
    "table.csv": b"Title\nsize;n;label\n1,5;1 200;x\n-2e3;7;y\n",
    "log.csv": b"case,time,event,label\na,2024-01-02 10:00,p,x\na,2024-01-01 09:00,q,x\nb,2024-01-03,p,y\n",
    "dates.csv": b"case,time,event\na,13/01/2024 10:00:00,p\na,02/01/2024 9:00:00,q\n",
    "clock.csv": b"case,time,event\na,10:00:00.5,p\na,9:00:00,q\n",
    "a.parquet": saved_by(FRAME.assign(events=[["p", "q"], []]).to_parquet),
    "a.xlsx": saved_by(lambda stream: FRAME.to_excel(stream, index=False)),
    "tabbed.txt": b"x\tp q\ny\tq\n",
    "spmf.txt": b"@ITEM=1=p\n1 -1 2 -1 -2\n<1> 2 -1 -2\n",
    "gspan.txt": b"t # 0 1\nv 0 a\nv 1 b\ne 0 1 c\nt # 1 -1\nv 0 a\n",
    "zaki.asc": b"1 1 1 4 0 5 -1 6\n0 2 2 2 0 7\n",
    "strace.log": b"7 1700000000.1 read(3, <unfinished ...>\n8 f() = 0\n7 <... read resumed>) = -1 EIO\n",
    "chrome.json": b'{"traceEvents": [{"ph": "X", "name": "a", "ts": 1, "dur": 2, "tid": 1}]}',
    "tu/X_A.txt": b"1, 2\n2, 1\n",
    "tu/X_graph_indicator.txt": b"1\n1\n2\n",
    "labels.csv": b"id,label\n1,x\n2,y\n",
}
PIECES = [
    *b'" , ; \t \n \r [ ] { } ( ) : - . \\ \0 \xff \xff\xfe'.split(b" "),
    *b'-1 -2 0 [] {} [[1]] null true NaN 1e999 "\\ud800" "label" id'.split(b" "),
    *(b" ", b"9" * 30, b"9" * 5000, "²٣".encode()),
]


def damaged(content, rng):
    for _ in range(rng.randint(1, 3)):
        spans = [found.span() for found in re.finditer(rb'"[^"\n]*"|[\w.-]+|[\s\S]', content)] or [(0, 0)]
        start, end = rng.choice(spans)
        piece = rng.choice(
            [b"", rng.choice(PIECES), rng.choice(PIECES), content[start:end] * 2, rng.randbytes(end - start)]
        )
        content = content[:start] + piece + content[end:] * (rng.random() > 0.1)
    return content


@pytest.mark.filterwarnings("ignore::discrimine.io.source.DataWarning")
@pytest.mark.parametrize("name", SEEDS)
def test_any_damage_gives_a_dataset_or_a_clear_error(save, tmp_path, name):
    for other, content in SEEDS.items():
        save(other, content)
    path = tmp_path / {"labels.csv": "tabbed.txt"}.get(name, name.split("/")[0])
    options = {"labels": tmp_path / name} if name == "labels.csv" else {"errno": True}
    assert len(read_dataset(path, **options)) > 0
    rng, refusals = random.Random(name), []
    for _ in range(ROUNDS):
        save(name, damaged(SEEDS[name], rng))
        try:
            data = read_dataset(path, **options)
        except (DataError, LimitError) as error:
            refusals.append(str(error))
        else:
            assert len(data.ids) == len(data.X) > 0
    assert all(message.startswith(str(tmp_path)) for message in refusals)


def test_a_changed_byte_in_our_parquet_never_changes_the_samples(tmp_path):
    data, path = Dataset([["open", "close"], ["read"]], ["x", "y"], ["a", "b"]), tmp_path / "a.parquet"
    write_dataset(data, path)
    whole = path.read_bytes()
    path.write_bytes(whole.replace(b"\x04\x00\x00\x00open", b"\x04\x00\x00\x00oven", 1))
    assert path.read_bytes() != whole
    with pytest.raises(DataError, match="checksum"):
        read_dataset(path)


def test_documents_and_rows_past_their_limits_are_refused(save, monkeypatch):
    with pytest.raises(LimitError, match="100,001 columns"):
        read_dataset(save("wide.csv", "label" + ",x" * 100_000))
    with pytest.raises(LimitError, match="different keys"):
        read_dataset(save("keys.jsonl", "".join(f'{{"k{k}": 1}}\n' for k in range(5000))))
    monkeypatch.setattr(source, "MAX_DOCUMENT", 50)
    with pytest.raises(LimitError, match="longer than 50 characters"):
        read_dataset(save("chrome.json", SEEDS["chrome.json"]))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_an_endless_line_is_refused_under_a_cap_on_memory_and_time(save):
    path = save("bomb.jsonl.gz", gzip.compress(b"a" * 2**24) * 512)  # 8 GB once unpacked
    script = (
        "import resource, sys, discrimine\n"
        "read = discrimine.read_dataset\n"
        "resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))\n"
        "resource.setrlimit(resource.RLIMIT_CPU, (60, 60))\n"
        "read(sys.argv[1])"
    )
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert "LimitError" in done.stderr
    assert "a line is longer than" in done.stderr
