"""The quick config, end to end, and the results page that is made from it."""

import re

import pandas as pd
import pytest
import yaml
from study.driver import ROOT, snakemake

from discrimine.study.report.manual import write_manual


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quick")
    snakemake(folder, "--cores", 2, settings=yaml.safe_load((ROOT / "config/quick.yaml").read_bytes()))
    return folder / "results"


def test_every_claim_gets_a_verdict(results):
    claims = pd.read_csv(results / "tables/claims.csv")
    assert set(claims["Paper"]) == {"NDPMine", "GA/KNN"}
    assert set(claims["Verdict"]) <= {"reproduced", "not reproduced", "inconclusive"}
    for topic in ("binary features", "covering", "fewer patterns", "faster", "Shrinking", "harder"):
        assert claims["Claim"].str.contains(topic).any()


def test_shrinking_holds_less_and_reaches_the_same_optimum(results):
    runs = pd.read_parquet(results / "experiments/memory/authors.parquet").groupby("shrink").last()
    assert runs["objective"][True] == pytest.approx(runs["objective"][False], abs=1e-7)
    assert runs["bytes"][True] < runs["bytes"][False]


def test_the_page_stands_alone_and_marks_simulated_data(results):
    page = (results / "report.html").read_text()
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)"', page))
    assert "<script" not in page
    assert "<td>cvs_ordering (simulated)</td>" in page
    assert "<td>cvs_ordering</td>" not in page
    assert {"figure2_time", "figure2_memory", "figure3"} <= {
        path.stem for path in results.glob("figures/*.svg")
    }


def test_the_results_page_links_to_figures_that_exist(results, tmp_path):
    write_manual(tmp_path / "results.md", [results, results])
    text = (tmp_path / "results.md").read_text()
    figures = re.findall(r"!\[.*\]\((.*)\)", text)
    assert "figures/figure3.svg" in figures
    assert all((tmp_path / name).exists() for name in figures)
    assert text.count("## Program traces") == text.count("Does a run fail?") == 1
    assert text.count("protocol has plain stratified folds") == 1
    assert str(results.parent) not in text
