"""The wheel works on its own: installed outside the checkout, under a path with a space."""

import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pandas as pd
import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """An environment with the wheel alone. It borrows the dependencies, but not our editable install."""
    home = tmp_path_factory.mktemp("wheel") / "my tools"
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(home.parent), versions=["standard"])
    venv.create(home, symlinks=True)
    install = ["--python", home / "bin" / "python", "install", "--quiet", "--no-index", "--no-deps", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    (packages,) = home.glob("lib/python*/site-packages")
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    # numba takes its cache for valid where the source has the same time stamp, which saves compiling again.
    for source in (ROOT / "src").rglob("*"):
        target = packages / source.relative_to(ROOT / "src")
        if source.suffix in (".nbi", ".nbc"):
            target.parent.mkdir(exist_ok=True)
            shutil.copy(source, target)
        elif source.suffix == ".py":
            shutil.copystat(source, target)
    return home


def output_of(*command):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_command_runs(home, runs):
    where = output_of(
        home / "bin" / "python", "-c", "from discrimine.cli.workflow import bundle; print(bundle())"
    )
    assert Path(where.strip()).is_relative_to(home)
    command, small = home / "bin" / "discrimine", ["--nu", "0.3", "--max-size", "2"]
    assert "close" in output_of(command, "fit", "runs.jsonl", "-o", "my model.json", *small)
    assert "balanced accuracy" in output_of(command, "evaluate", "runs.jsonl", *small)
    assert "run-0,fail," in output_of(command, "predict", "my model.json", "new.jsonl")
    assert "open,1,60" in output_of(command, "mine", "runs.jsonl")
    output_of(command, "explain", "my model.json", "new.jsonl", "--id", "run-0", "--html", "why.html")
    assert "classed as fail" in Path("why.html").read_text()


def test_the_study_runs_on_the_data_that_the_wheel_carries(home, tmp_path, monkeypatch):
    (tmp_path / "my study").mkdir()
    monkeypatch.chdir(tmp_path / "my study")
    command = home / "bin" / "discrimine"
    output_of(command, "study", "--dry-run")  # finds every input of the whole study
    output_of(
        command,
        "study",
        "--quick",
        "--cores",
        "2",
        "--config",
        "only_datasets=tot_info",
        "only_methods=ndpmine",
    )
    assert set(pd.read_parquet("results/scores.parquet")["dataset"]) == {"tot_info"}
    assert "tot_info" in Path("results/report.html").read_text()
