"""The benchmark harness, with sides that stand in for miners. Nothing here asserts a speed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the harness reads /proc")

COMPARISON = """
import time
from benchmarks.harness import Case, Side

def total(data, clock):
    with clock:
        return sum(data)

def wrong(data, clock):
    return total(data, clock) + 1

def endless(data, clock):
    with clock:
        time.sleep(100 * len(data))

def broken(data, clock):
    raise KeyError("no such miner")

def cases(setup):
    ours = Side("ours", total)
    peers = [Side("peer", total), Side("slow", endless)]
    yield Case("agreeing", lambda: [1, 2], ours, peers, warm_up=lambda _: [])
    yield Case("differing", lambda: [1, 2], ours, [Side("peer", wrong)])
    yield Case("crashing", lambda: [1, 2], Side("ours", broken))
    yield Case("public", lambda: list(setup.public("cpdb").read_bytes()), ours)
"""


@pytest.fixture
def bench(tmp_path):
    """Run a copy of the harness that has the one comparison above."""
    package = tmp_path / "benchmarks"
    for source in [*ROOT.glob("benchmarks/__*.py"), *ROOT.glob("benchmarks/harness/*.py")]:
        target = package / source.relative_to(ROOT / "benchmarks")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read_bytes())
    (package / "sums.py").write_text(COMPARISON)

    def run(*arguments):
        command = [sys.executable, "-m", "benchmarks", "--quick", *map(os.fspath, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout

    return run


def test_results_of_separate_runs_gather_and_a_skip_replaces_none(bench, tmp_path):
    status, table = bench("--only", "public")
    assert (status, "Skipped: public (needs the public set `cpdb`" in table) == (0, True)

    (tmp_path / "sets/deep").mkdir(parents=True)
    (tmp_path / "sets/deep/cpdb").write_text("t")
    bench("--only", "public", "--data", tmp_path / "sets")
    bench("--only", "public")
    status, table = bench("sums", "--only", "agreeing")
    assert status == 0
    assert "| agreeing | peer |" in table
    assert "same answer; slow stopped at" in table
    assert "| public |" in table
    assert "Skipped" not in table


@pytest.mark.parametrize(
    ("case", "verdict"), [("differing", "DIFFERENT ANSWER from peer"), ("crashing", "FAILED: KeyError")]
)
def test_a_wrong_or_crashed_side_fails_the_run(bench, case, verdict):
    status, table = bench("--only", case)
    assert status == 1
    assert verdict in table
