"""Running the sides of a case, one after the other."""

import json
import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.harness import ROOT, Case, Side, SkipError
from benchmarks.harness.side import MOST_RUNS

Result = dict[str, Any]
"""A side's name with cpu, wall, peak and note; or with one of stopped (seconds), skipped and failed."""
THREAD_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@dataclass
class Row:
    title: str
    goal: str
    machine: str
    skipped: str = ""
    ours: Result = field(default_factory=dict)
    peers: list[Result] = field(default_factory=list)

    @property
    def sound(self) -> bool:
        return not any("failed" in side or side.get("agrees") is False for side in [self.ours, *self.peers])


def run_case(case: Case, row: Row, peers: Path, once: bool) -> None:
    """Fill in the row."""
    data = case.data()
    job = {"data": data, "limit": case.limit, "most_runs": 1 if once else MOST_RUNS}
    warm = {"warm_up": case.warm_up(data) if case.warm_up else data}
    row.ours = _run(case.ours, job | warm, peers)
    if "skipped" in row.ours:
        raise SkipError(row.ours["skipped"])
    if case.for_peers:
        job["data"] = case.for_peers(data)
        warm = {}
    for side in case.peers:
        result = _run(side, job if side.peer_environment else job | warm, peers)
        if "wall" in result:
            job["limit"] = min(job["limit"], 1.25 * result["wall"] + 0.5)
            if case.same and "answer" in row.ours:
                result["agrees"] = bool(case.same(row.ours["answer"], result["answer"]))
        row.peers.append(result)


def _run(side: Side, job: dict[str, Any], peers: Path) -> Result:
    python = peers / "bin/python" if side.peer_environment else Path(sys.executable)
    cores = sorted(os.sched_getaffinity(0))
    if not python.exists():
        result = {"skipped": "the peers are not installed: run `make bench`"}
    elif len(cores) < side.cores:
        result = {"skipped": f"needs {side.cores} cores"}
    else:
        with TemporaryDirectory(prefix="discrimine-bench-") as folder:
            with Path(folder, "job.pickle").open("wb") as file:
                pickle.dump(cores[-side.cores :], file)
                pickle.dump(job | {"work": side.work}, file)
            result = _launch(python, Path(folder), side.cores, job["limit"])
    shown = {key: round(value, 3) if isinstance(value, float) else value for key, value in result.items()}
    print(f"  {side.name}: {shown!s:.400}", file=sys.stderr)
    return {"name": side.name, **result}


def _launch(python: Path, folder: Path, cores: int, limit: float) -> Result:
    environment = os.environ | dict.fromkeys(THREAD_POOLS, str(cores)) | {"PYTHONPATH": str(ROOT)}
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [python, "-m", "benchmarks.harness.side"],
            cwd=folder,
            env=environment,
            stdout=log,
            stderr=log,
            process_group=0,
        )
        try:
            status = process.wait()
        finally:
            with suppress(ProcessLookupError):  # a side that was stopped may leave a program running
                os.killpg(process.pid, signal.SIGKILL)
    if status == -signal.SIGALRM:
        return {"stopped": limit}
    if status:
        output = (folder / "log").read_text(errors="replace").strip()
        print(output[-3000:], file=sys.stderr)
        return {"failed": output.splitlines()[-1][:200] if output else f"exit status {status}"}
    return json.loads((folder / "result.json").read_text(encoding="utf-8"))
