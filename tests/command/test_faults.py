"""A fault in mid-command loses nothing and leaves nothing that passes for a result."""

import errno
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "discrimine"]
FIT = ["fit", "runs.jsonl", "--nu", "0.3", "--max-size", "2", "-o", "model.json"]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these faults are made by Linux's means")


def snapshot():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_a_write_that_fails_halfway_keeps_the_old_model(runs, run):
    import resource

    run(*FIT)
    before = snapshot()
    done = subprocess.run(
        [*COMMAND, *FIT],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)),
    )
    assert (done.returncode, done.stderr.splitlines()[-1]) == (
        1,
        "Error: Cannot write model.json: File too large.",
    )
    assert snapshot() == before


def test_a_full_disk_behind_standard_output_is_an_error(runs, run):
    run(*FIT)
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*COMMAND, "predict", "model.json", "new.jsonl"],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONUNBUFFERED": ""},
        )
    assert (done.returncode, done.stderr) == (1, "Error: No space left on device.\n")


def test_a_read_only_folder_is_reported_before_any_work(runs, run, monkeypatch):
    def refuse(**_):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    Path("locked").mkdir(mode=0o555)
    if os.access("locked", os.W_OK):  # root may write anywhere
        monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    result = run(*FIT[:-1], "locked/model.json", fails=True)
    assert result.stderr == "Error: Cannot write locked/model.json: Permission denied.\n"


def test_ctrl_c_ends_a_long_fit_and_keeps_the_old_model(runs, run):
    run(*FIT)
    rng = random.Random(0)
    records = ({"label": k % 2, "events": rng.choices(range(25), k=300)} for k in range(1500))
    Path("long.jsonl").write_text("\n".join(map(json.dumps, records)))
    before = snapshot()
    endless = ["fit", "long.jsonl", "--max-size", "9", "--min-support", "2", "-o", "model.json"]
    with subprocess.Popen(
        [*COMMAND, *endless],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        try:
            assert process.stderr.readline().startswith("Read 1,500 traces")
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(2)
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, errors.splitlines()[-1]) == (130, "Interrupted.")
    assert "Traceback" not in errors
    assert snapshot() == before
