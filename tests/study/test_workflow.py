"""A user's dataset through the workflow, under a path with spaces, and what reruns after each change."""

import os
import shutil
import signal
import subprocess
import time

import pandas as pd
import pytest
from study.driver import ROOT, SMALL, assert_same_artifacts, command, planned, set_up, snakemake, write_runs

REPORT = {"collection_section/mine", "export", "report_page"}
AFTER_RUNS = {"gather_scores", *REPORT}
RUNS = {"evaluate/mine/softmine", "evaluate/mine/ndpmine"}
EVERYTHING = {"prepare/mine", "split/mine", *RUNS, *AFTER_RUNS}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = set_up(tmp_path_factory.mktemp("study") / "my study")
    snakemake(folder, "--cores", 2)
    return folder


def test_a_users_dataset_gets_scores_tables_and_a_section(study):
    scores = pd.read_parquet(study / "results/scores.parquet")
    assert len(scores) == len(scores.drop_duplicates(["dataset", "method", "protocol", "fold"])) == 8
    assert set(scores["dataset"]) == {"mine"}
    assert scores["balanced_accuracy"].between(0, 1).all()
    assert scores.query("method == 'ndpmine'")["balanced_accuracy"].mean() > 0.7
    assert {"mine_strict.csv", "mine_strict.md", "mine_strict.tex"} <= {
        path.name for path in study.glob("results/tables/*")
    }
    page = (study / "results/report.html").read_text()
    assert "<h2>mine</h2>" in page
    assert "my runs.jsonl" in page


def test_a_finished_study_has_nothing_to_do_on_any_number_of_cores(study):
    assert planned(study, "--cores", 1) == set()


def test_a_methods_parameter_reruns_that_method_only(study):
    changed = planned(study, "--config", "methods={softmine: {coverage: 7}}")
    assert changed == {"evaluate/mine/softmine", *AFTER_RUNS}


def test_a_sweep_adds_only_its_new_values(study):
    changed = planned(study, settings=SMALL | {"methods": {"softmine": {"coverage": [10, 2]}}})
    assert changed == {"evaluate/mine/softmine/coverage=2", *AFTER_RUNS}


def test_the_number_of_folds_reruns_all_but_the_reading(study):
    assert planned(study, settings=SMALL | {"folds": 3}) == EVERYTHING - {"prepare/mine"}


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        ("estimators/softmine.py", {"evaluate/mine/softmine", *AFTER_RUNS}),
        ("study/report/page.css", {"report_page"}),
    ],
)
def test_an_edited_source_file_reruns_the_jobs_that_use_it(study, tmp_path, edited, expected):
    copy = shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    with (copy / "discrimine" / edited).open("a") as source:
        source.write("\n")
    assert planned(study, env={"PYTHONPATH": str(copy)}) == expected


def test_a_changed_data_file_reruns_everything_even_with_an_old_time_stamp(study, tmp_path):
    path = study / "my runs.jsonl"
    original = shutil.copy2(path, tmp_path / "original")
    try:
        os.utime(write_runs(path, size=50), (0, 0))
        assert planned(study) == EVERYTHING
    finally:
        shutil.copy2(original, path)


def test_snakemakes_own_report_has_captions(study):
    snakemake(study, "--report", study / "snakemake.html")
    page = (study / "snakemake.html").read_text()
    assert "The whole study on one page" in page
    assert "mine_strict" in page


def test_a_killed_study_resumes_on_one_core_to_the_same_artifacts(study, tmp_path):
    folder = set_up(tmp_path / "killed")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command(folder, "--cores", 1), start_new_session=True, **quiet) as running:
        while not list(folder.glob("results/logs/evaluate/mine/*.log")):
            assert running.poll() is None
            time.sleep(0.05)
        os.killpg(running.pid, signal.SIGKILL)
    assert not (folder / "results/scores.parquet").exists()
    snakemake(folder, "--unlock")
    snakemake(folder, "--cores", 1)
    assert_same_artifacts(study, folder)
    assert not list(folder.glob("results/**/.partial-*"))
