"""Runs under `make test-slurm`, which starts the cluster."""

import os
import subprocess

import pytest
from study.driver import ROOT, assert_same_artifacts, command, set_up, snakemake

pytestmark = pytest.mark.skipif("STUDY_CLUSTER_HOME" not in os.environ, reason="needs `make test-slurm`")


def test_a_study_on_slurm_gives_the_local_results(tmp_path):
    local, cluster = set_up(tmp_path / "local"), set_up(tmp_path / "cluster")
    options = ["--profile", ROOT / "workflow/profiles/slurm", "--retries", 0]
    options += ["--slurm-init-seconds-before-status-checks", 1, "--seconds-between-status-checks", 1]
    # Snakemake's SLURM executor does not end on SIGTERM while it waits for a job.
    with subprocess.Popen(["timeout", "--kill-after=10", "420", *command(cluster, *options)]) as submitted:
        snakemake(local, "--cores", 1)
    assert submitted.returncode == 0
    assert_same_artifacts(local, cluster)
    states = subprocess.check_output(
        ["squeue", "--noheader", "--states=all", "--format=%T"], text=True
    ).split()
    # Nine jobs went out as four: the data, the kernels, the methods and the report.
    assert states == ["COMPLETED"] * 4
