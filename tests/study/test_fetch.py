import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from discrimine.errors import DataError
from discrimine.study.fetch import fetch

CONTENT = b"fail\ta b\npass\tb a\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The address of a folder on loopback, and an empty folder to fetch into."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("site", "target", "mirror/deep"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "site/runs.txt").write_bytes(CONTENT)
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/", tmp_path / "target"
        server.shutdown()


def test_what_the_mirror_lacks_is_downloaded(served, tmp_path):
    url, target = served
    (tmp_path / "mirror/deep/local.txt").write_bytes(CONTENT)
    fetch(target, url, {"runs.txt": SHA256, "local.txt": SHA256}, str(tmp_path / "mirror"))
    assert {path.name: path.read_bytes() for path in target.iterdir()} == {
        "runs.txt": CONTENT,
        "local.txt": CONTENT,
    }


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"runs.txt": "0" * 64}, "is not the file that the config describes"),
        ({"gone.txt": SHA256}, "404.*`mirror`"),
    ],
)
def test_a_wrong_checksum_or_a_dead_address_leaves_nothing(served, files, message):
    url, target = served
    with pytest.raises(DataError, match=message):
        fetch(target, url, files, None)
    assert not list(target.iterdir())


def test_a_damaged_or_missing_mirror_is_named(served, tmp_path):
    url, target = served
    (tmp_path / "mirror/runs.txt").write_bytes(CONTENT[:-1])
    with pytest.raises(DataError, match="has the sha256"):
        fetch(target, url, {"runs.txt": SHA256}, str(tmp_path / "mirror"))
    with pytest.raises(DataError, match="is not a folder"):
        fetch(target, url, {"runs.txt": SHA256}, str(tmp_path / "mirorr"))
