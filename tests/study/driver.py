"""Small datasets, and running Snakemake on them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

from discrimine.study.simulators import simulate

ROOT = Path(__file__).parents[2]
SMALL = {
    "folds": 2,
    "only_datasets": ["mine"],
    "only_methods": ["softmine", "ndpmine"],
    "datasets": {"mine": {"path": "my runs.jsonl"}},
    "spaces": {"events": {"max_size": 2}},
}


def write_runs(path, size=60):
    """Simulated runs, of which the failing ones mostly end in a retry."""
    rows = (
        {
            "id": f"run-{number}",
            "label": label,
            "events": events + ["retry"] * (label == "fail" and number % 7 > 0),
        }
        for number, (events, label) in enumerate(simulate("cvs_omission", 1)[:size])
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def set_up(folder):
    folder.mkdir(parents=True, exist_ok=True)
    write_runs(folder / "my runs.jsonl")
    return folder


def command(folder, *arguments, settings=SMALL, snakefile=ROOT / "Snakefile"):
    (folder / "mine.yaml").write_text(yaml.safe_dump(settings))
    options = ["--snakefile", snakefile, "--directory", folder, "--configfile", folder / "mine.yaml"]
    return [sys.executable, "-m", "snakemake", *map(str, [*arguments, *options])]


def snakemake(folder, *arguments, fails=False, env=None, **options):
    """Run it to its end, and return all that it printed."""
    done = subprocess.run(
        command(folder, *arguments, **options),
        cwd=folder.parent,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert bool(done.returncode) == fails, done.stdout
    return done.stdout


def planned(folder, *arguments, **options):
    """The jobs of a dry run, each named as its log is: "evaluate/mine/softmine"."""
    printed = snakemake(folder, *arguments, "--dry-run", **options)
    return set(re.findall(r"^ +log: results/logs/(.*)\.log$", printed, re.MULTILINE))


def without_timings(path):
    table = pd.read_parquet(path)
    return table.drop(columns=[name for name in table if name.endswith("seconds")])


def assert_same_artifacts(one, other):
    names = sorted(path.relative_to(one) for path in one.glob("results/**/*.parquet"))
    assert Path("results/scores.parquet") in names
    assert names == sorted(path.relative_to(other) for path in other.glob("results/**/*.parquet"))
    for name in names:
        pd.testing.assert_frame_equal(
            without_timings(one / name), without_timings(other / name), check_exact=True, obj=str(name)
        )
