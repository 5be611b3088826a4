"""The process in which one side runs. Its working folder holds job.pickle and gets result.json."""

import gc
import json
import os
import pickle
from pathlib import Path
from typing import Any

from benchmarks.harness import Clock, SkipError

MOST_RUNS, ENOUGH_SECONDS = 5, 2.0


def measure(job: dict[str, Any]) -> dict[str, Any]:
    """The best of several runs. Short ones are repeated, because they are the noisiest."""
    work, data = job["work"], job["data"]
    if "warm_up" in job:
        work(job["warm_up"], Clock(job["limit"] + 120))
    runs: list[Clock] = []
    while not runs or (len(runs) < job["most_runs"] and sum(run.wall for run in runs) < ENOUGH_SECONDS):
        gc.collect()
        runs.append(Clock(job["limit"]))
        answer = work(data, runs[-1])
    best = min(runs, key=lambda run: run.wall)
    return {"cpu": best.cpu, "wall": best.wall, "peak": runs[0].peak, "note": best.note, "answer": answer}


def main() -> None:
    with Path("job.pickle").open("rb") as file:
        os.sched_setaffinity(0, pickle.load(file))  # before any library counts the cores
        job = pickle.load(file)
    try:
        result = measure(job)
    except SkipError as reason:
        result = {"skipped": str(reason)}
    Path("result.json").write_text(json.dumps(result), encoding="utf-8")


if __name__ == "__main__":
    main()
