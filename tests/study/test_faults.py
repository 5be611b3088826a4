"""A job that meets a fault says why, and leaves nothing that passes for a result."""

import json
import os
import resource
import subprocess
import sys

import pytest
from study.driver import write_runs


def job(stage, settings, inputs, outputs):
    call = {"stage": f"discrimine.study.{stage}", "settings": settings}
    files = {"input": inputs, "output": outputs, "folders": [], "threads": 1, "hints": {}}
    return [sys.executable, "-m", "discrimine.study", json.dumps(call), json.dumps(files, default=str)]


@pytest.fixture
def prepare(tmp_path):
    origin = {"path": str(write_runs(tmp_path / "runs.jsonl")), "read": {}}
    settings = {"origins": [origin], "kind": "events", "classes": None, "max_samples": None, "seed": 0}
    (tmp_path / "out").mkdir()
    outputs = {"data": tmp_path / "out/data.parquet", "summary": tmp_path / "out/summary.json"}
    return job("prepare:prepare", settings, {}, outputs)


def assert_fails_cleanly(command, cause, folder, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 1
    assert cause in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert not list(folder.iterdir())


def test_a_full_disk(prepare, tmp_path):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    assert_fails_cleanly(prepare, "too large", tmp_path / "out", preexec_fn=fill)


def test_a_read_only_folder(prepare, tmp_path):
    (tmp_path / "out").chmod(0o555)
    # Root may write anywhere, unless it gives up that right.
    as_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
    assert_fails_cleanly([*as_user, *prepare], "Permission denied", tmp_path / "out")


def test_a_truncated_artifact(tmp_path):
    (tmp_path / "cut.parquet").write_bytes(b"PAR1\x15\x04\x15")
    (tmp_path / "out").mkdir()
    names = ["scores", "predictions", "patterns"]
    inputs = {f"run_{name}": [tmp_path / "cut.parquet"] for name in names}
    outputs = {name: tmp_path / f"out/{name}.parquet" for name in names}
    gather = job("gather:gather", {"runs": [{"dataset": "a", "method": "b"}]}, inputs, outputs)
    assert_fails_cleanly(gather, "cut.parquet is damaged", tmp_path / "out")


def test_jobs_that_start_together_on_a_cold_cache_agree_and_leave_it_usable(tmp_path):
    listing = (
        "from discrimine import mine; print(mine([list('abab'), list('abc')], 'ngram', 2).support.tolist())"
    )
    options = {
        "env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
        "stdout": subprocess.PIPE,
        "text": True,
    }
    together = [subprocess.Popen([sys.executable, "-c", listing], **options) for _ in range(2)]
    printed = [process.communicate()[0] for process in together]
    assert list(tmp_path.rglob("*.nbc"))
    printed.append(subprocess.run([sys.executable, "-c", listing], **options).stdout)
    assert printed == ["[3, 3, 3]\n"] * 3
