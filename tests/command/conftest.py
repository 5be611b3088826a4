import json
import random

import pytest
from click.testing import CliRunner

from discrimine.cli import main


def make_runs(n, seed):
    """Failing runs write after they close. Every run has the same events, so only their order tells."""
    rng = random.Random(seed)
    for k in range(n):
        failing = k % 3 == 0
        core = ["open", "close", "write"] if failing else ["open", "write", "close"]
        noise = [rng.choices(["stat", "poll", "log"], k=rng.randint(2, 5)) for _ in range(2)]
        yield {"id": f"run-{k}", "label": "fail" if failing else "pass", "events": noise[0] + core + noise[1]}


@pytest.fixture
def runs(tmp_path, monkeypatch):
    """The records of runs.jsonl, in a fresh current folder that also holds new.jsonl without labels."""
    monkeypatch.chdir(tmp_path)
    records = list(make_runs(60, seed=0))
    unlabelled = [{"id": record["id"], "events": record["events"]} for record in make_runs(18, seed=1)]
    for name, rows in {"runs.jsonl": records, "new.jsonl": unlabelled}.items():
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return records


@pytest.fixture
def run():
    """Run the command in this process, and demand success or failure. A traceback fails the test."""

    def invoke(*arguments, fails=False, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result

    return invoke
