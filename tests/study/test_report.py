"""Intervals, verdicts, and the forms in which tables go out."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from discrimine.study.report import bootstrap, formats
from discrimine.study.report.experiments import add_memory, add_timing
from discrimine.study.report.page import render
from discrimine.study.report.provenance import describe_run
from discrimine.study.report.section import Number, Section

HOSTILE = "=1+1 <b>|a_b & 5% $x$ \\end"


def predictions(dataset, wins, copies=1):
    """Method a is right where `wins` is 1, and b where it is -1. Each sample has `copies` in its unit."""
    wins = np.repeat(wins, copies)
    shared = {"dataset": dataset, "unit": np.arange(len(wins)) // copies, "label": True}
    right = {"a": wins == 1, "b": wins == -1}
    return pd.concat(pd.DataFrame(shared | {"method": name, "prediction": right[name]}) for name in right)


def test_the_interval_matches_theory_and_copies_do_not_narrow_it():
    wins = np.random.default_rng(0).choice([1, 0, -1], 400, p=[0.2, 0.7, 0.1])
    half = 196 * wins.std() / 20
    for copies in (1, 10):
        gain = bootstrap.accuracy_gains(predictions("d", wins, copies), "a", "b", {"d": "d"}, 4000, 0)["d"]
        assert gain.value == pytest.approx(100 * wins.mean())
        assert gain.interval == pytest.approx((gain.value - half, gain.value + half), abs=0.4)


def test_datasets_that_share_samples_are_not_independent_evidence():
    wins = np.random.default_rng(0).choice([1, -1], 200)
    both = pd.concat([predictions("d", wins), predictions("e", wins)])

    def width(sources):
        gains = bootstrap.accuracy_gains(both, "a", "b", sources, 2000, 0)
        return np.ptp(bootstrap.mean_of(list(gains.values())).interval)

    assert width({"d": "one", "e": "one"}) / width({"d": "d", "e": "e"}) == pytest.approx(2**0.5, rel=0.1)


@pytest.mark.parametrize(
    ("interval", "reported", "verdict"),
    [
        ((0.1, 0.5), 3, "reproduced"),
        ((-1, 2), 3, "not reproduced"),
        ((-1, 4), 3, "inconclusive"),
        ((-0.9, -0.1), -0.8, "reproduced"),
        ((-0.5, 0.3), -0.8, "not reproduced"),
        ((np.nan, np.nan), -0.8, "inconclusive"),
    ],
)
def test_verdicts(interval, reported, verdict):
    assert bootstrap.judge(interval, 0, reported) == verdict


def verdicts(add, simulated=False, **columns):
    section = Section("s", "S")
    shared = {"dataset": "d", "title": "d", "simulated": simulated, "nu": 0.4, "max_size": 4}
    add(section, pd.DataFrame(shared | columns))
    return [claim["verdict"] for claim in section.claims]


@pytest.mark.parametrize(
    ("seconds", "stopped", "expected"),
    [
        ([20, 1], [False, False], "reproduced"),
        ([5, 1], [False, False], "not reproduced"),
        ([5, 1], [True, False], "inconclusive"),
        ([20, 1], [True, False], "reproduced"),
        ([1, 20], [False, True], "not reproduced"),
    ],
)
def test_a_stopped_run_bounds_the_speed_up_on_one_side(seconds, stopped, expected):
    points = {
        "method": ["softmine", "ndpmine"],
        "min_support": 0.1,
        "cpu_seconds": seconds,
        "stopped": stopped,
    }
    assert verdicts(add_timing, **points) == [expected]


def test_shrinking_must_save_memory_and_keep_the_optimum_on_real_data():
    points = {
        "shrink": [False, True],
        "round": 0,
        "stopped": False,
        "tol": 1e-7,
        "objective": 0.3,
        "bytes": [100, 50],
    }
    assert verdicts(add_memory, **points) == ["reproduced"]
    assert verdicts(add_memory, **points | {"bytes": [100, 99]}) == ["not reproduced"]
    assert verdicts(add_memory, **points | {"objective": [0.3, 0.29]}) == ["not reproduced"]
    assert verdicts(add_memory, simulated=True, **points) == []


@pytest.fixture
def section():
    part = Section("s", HOSTILE)
    part.text(f"`{HOSTILE}`")
    rows = [[HOSTILE, Number(-12.345, spread=1.5, best=True, quoted=9.0)], ["b", None]]
    part.table("t", HOSTILE, ["Name", ("Score", "mine")], rows)
    part.gallery(HOSTILE, [{"text": HOSTILE, "svg": None, "notes": HOSTILE, "means": {HOSTILE: 0.0}}])
    return part


def test_csv_keeps_numbers_whole_and_runs_no_formula(section):
    assert list(csv.reader(io.StringIO(formats.to_csv(section.blocks[1])))) == [
        ["Name", "Score: mine", "Score: mine sd", "Score: mine paper"],
        [f"'{HOSTILE}", "-12.345", "1.5", "9.0"],
        ["b", "", "", ""],
    ]


def test_text_stays_text_in_markdown_latex_and_html(section):
    table = section.blocks[1]
    assert r"| =1+1 \<b\>\|a_b \& 5% \$x\$ \\end | **−12.3** ± 1.5 (9.0) |" in formats.to_markdown(table)
    assert r"a\_b \& 5\% \$x\$ \textbackslash{}end & \textbf{$-$12.3} $\pm$ 1.5 (9.0) \\" in formats.to_latex(
        table
    )
    page = render([section], describe_run({"seed": 0, "path": HOSTILE}, [], []))
    assert "<b>" not in page
    assert "&lt;b&gt;" in page
