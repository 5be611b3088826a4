"""The NDPMine paper's Figures 2 and 3, and its claims on time, memory and hardness."""

from typing import Any

import numpy as np
import pandas as pd

from discrimine.study.methods import METHODS
from discrimine.study.report import bootstrap, plots, published
from discrimine.study.report.formats import figure
from discrimine.study.report.scoreboard import colour
from discrimine.study.report.section import Claim, Section, Verdict

PAPER = "NDPMine"
COMPARED = ("softmine", "ndpmine")
LEAST_SAVING = 0.1
FEWEST_DATASETS = 3
"""With fewer, resampling datasets gives no interval worth the name."""


def _panel_title(rows: pd.DataFrame) -> str:
    first = rows.iloc[0]
    size = "any size" if pd.isna(first["max_size"]) else f"size ≤ {first['max_size']:.0f}"
    return f"{first['title']}, {size}, ν = {first['nu']}"


def _mark_stopped(axes: Any, x: Any, y: Any, shade: str) -> None:
    if len(x):
        axes.plot(x, y, "^", color=shade, markersize=10, markerfacecolor="white", label="stopped at a limit")


def add_timing(part: Section, points: pd.DataFrame) -> None:
    part.heading("Time: the paper's Figure 2, left")
    part.text(
        "One fit of each method on a whole dataset, with ν fixed, as the support threshold θ falls. Both "
        "run on the same compiled search, so only the strategy differs. Of several datasets, such as the "
        "pairs of authors, the hardest is taken: the one with the smallest SVM margin."
    )
    subjects = [rows for _, rows in points.groupby("dataset", sort=False)]
    drawing, panels = plots.panels(1, len(subjects), height=3.2)
    for axes, rows in zip(panels, subjects, strict=True):
        for method in COMPARED:
            runs = rows[rows["method"] == method].groupby("min_support")
            seconds, stopped = runs["cpu_seconds"].median(), runs["stopped"].any()
            axes.plot(seconds.index, seconds, "o-", color=colour(method), label=METHODS[method].title)
            _mark_stopped(axes, seconds.index[stopped], seconds[stopped], colour(method))
        plots.log_scale(axes, "x")
        axes.set_xticks(rows["min_support"].unique())
        axes.set(title=_panel_title(rows), xlabel="θ", ylabel="CPU seconds", ylim=(0, None))
        axes.minorticks_off()
        axes.invert_xaxis()
        axes.legend()
        if not rows["simulated"].any():
            part.claim(_speed_claim(rows))
    caption = (
        "Median CPU time without compilation. A triangle is a run that was stopped, and needs more than it "
        "shows."
    )
    part.figure("figure2_time", caption, plots.to_svg(drawing))


def _speed_claim(rows: pd.DataFrame) -> Claim:
    """Compare at the lowest θ that both methods ran at. A stopped run bounds the ratio on one side only."""
    support = rows.groupby("method")["min_support"].min().max()
    two_step, direct = (
        rows[(rows["min_support"] == support) & (rows["method"] == name)] for name in COMPARED
    )
    ratios = np.divide.outer(two_step["cpu_seconds"].to_numpy(), direct["cpu_seconds"].to_numpy())
    low = 0.0 if direct["stopped"].any() else ratios.min()
    high = np.inf if two_step["stopped"].any() else ratios.max()
    if low > 0 and high < np.inf:
        measured = f"{figure(np.median(ratios), 2)}× [{figure(low, 2)}, {figure(high, 2)}]"
    elif low > 0 or high < np.inf:
        measured = f"over {figure(low, 2)}×" if low > 0 else f"under {figure(high, 2)}×"
    else:
        measured = "both were stopped"
    verdict: Verdict = "not reproduced" if high < published.SPEED_UP else "inconclusive"
    return Claim(
        PAPER,
        f"Direct mining is an order of magnitude faster than two steps: {rows['title'].iloc[0]}",
        f"{published.SPEED_UP}×",
        f"{measured} at θ = {support:g}",
        "reproduced" if low >= published.SPEED_UP else verdict,
        "SoftMine's CPU time over NDPMine's at the lowest θ, with its range over the repeats. Reproduced "
        f"if the range is at least {published.SPEED_UP}; not reproduced if it lies below.",
    )


def add_memory(part: Section, points: pd.DataFrame) -> None:
    part.heading("Memory: the paper's Figure 2, right")
    part.text(
        "Here every pattern that occurs at all is allowed, up to the stated size. The bytes are those of the "
        "arrays that the search tree holds, measured in each round of column generation."
    )
    subjects = [rows for _, rows in points.groupby("dataset", sort=False)]
    drawing, panels = plots.panels(1, len(subjects), height=3.2)
    for axes, rows in zip(panels, subjects, strict=True):
        runs = [rows[rows["shrink"] == shrink] for shrink in (False, True)]
        for run, label, shade in zip(
            runs, ("without shrinking", "with shrinking"), ("#999999", colour("ndpmine")), strict=True
        ):
            axes.plot(run["round"], run["bytes"] / 1e6, "o-", color=shade, label=label, markersize=2.5)
            last = run[run["stopped"]].tail(1)
            _mark_stopped(axes, last["round"], last["bytes"] / 1e6, shade)
        axes.set(title=_panel_title(rows), xlabel="Round", ylabel="MB held", ylim=(0, None))
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.legend()
        if not rows["simulated"].any():
            part.claim(_memory_claim(*runs))
    part.figure("figure2_memory", "Memory held by the search, round by round.", plots.to_svg(drawing))


def _memory_claim(plain: pd.DataFrame, shrunk: pd.DataFrame) -> Claim:
    saving = 1 - shrunk["bytes"].max() / plain["bytes"].max()
    measured = (
        f"peak {figure(plain['bytes'].max() / 1e6, 1)} → {figure(shrunk['bytes'].max() / 1e6, 1)} MB, "
        f"{figure(100 * saving, 0)}% less"
    )
    verdict: Verdict = "reproduced" if saving >= LEAST_SAVING else "not reproduced"
    if plain["stopped"].any() or shrunk["stopped"].any():
        measured += "; a run was stopped"
        verdict = "inconclusive" if shrunk["stopped"].any() or saving < LEAST_SAVING else verdict
    elif np.isclose(
        plain["objective"].iloc[0], shrunk["objective"].iloc[0], rtol=0, atol=2 * plain["tol"].iloc[0]
    ):
        measured += f"; γ = {shrunk['objective'].iloc[0]:.5f} in both"
    else:
        measured, verdict = measured + "; the optima differ", "not reproduced"
    return Claim(
        PAPER,
        f"Shrinking saves memory and changes no result: {plain['title'].iloc[0]}",
        "less memory; only a plot",
        measured,
        verdict,
        f"Reproduced if the peak falls by at least {LEAST_SAVING:.0%} and the optimum is the same. The "
        "bytes are exact, so there is no interval.",
    )


def add_hardness(
    part: Section, points: pd.DataFrame, scores: pd.DataFrame, resamples: int, seed: int
) -> None:
    sizes = scores[scores["method"] == "softmine"].rename(columns={"n_patterns": "softmine"})
    points = points.merge(sizes[["dataset", "fold", "softmine"]], how="left")
    methods = [name for name in published.CORRELATIONS if points[name].notna().all()]
    if not methods:
        return
    part.heading("Hardness: the paper's Figure 3")
    part.text(
        "Each point is one training fold. Its margin is that of a linear SVM on the counts of all frequent "
        "patterns: the smaller, the harder. As in the paper, NDPMine has one ν for all points, here "
        f"{points['nu'].iloc[0]}."
    )
    drawing, panels = plots.panels(1, len(methods), height=3.6)
    estimates = {
        method: bootstrap.correlation(points, "margin", method, resamples, seed) for method in methods
    }
    for axes, (method, r) in zip(panels, estimates.items(), strict=True):
        for name, rows in points.groupby("title", sort=False):
            axes.plot(rows["margin"], rows[method], "o", markersize=5, label=name)
        title = (
            f"{METHODS[method].title}: r = {figure(r.value, 3)} (paper: "
            f"{figure(published.CORRELATIONS[method], 3)})"
        )
        axes.set(title=title, xlabel="SVM margin", ylabel="Patterns chosen")
    drawing.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    part.figure(
        "figure3",
        f"Patterns chosen against the margin, for {len(points)} training folds.",
        plots.to_svg(drawing),
    )
    if "ndpmine" in estimates and not points["simulated"].any():
        part.claim(_hardness_claim(estimates, points["dataset"].nunique()))


def _hardness_claim(estimates: dict[str, bootstrap.Estimate], n_datasets: int) -> Claim:
    enough = n_datasets >= FEWEST_DATASETS
    measured = [
        f"{METHODS[name].title} r = {r.show(2) if enough else figure(r.value, 2)}"
        for name, r in estimates.items()
    ]
    verdict = bootstrap.judge(estimates["ndpmine"].interval, 0, published.CORRELATIONS["ndpmine"])
    return Claim(
        PAPER,
        "NDPMine chooses more patterns when the task is harder",
        "; ".join(f"{METHODS[name].title} r = {figure(r, 3)}" for name, r in published.CORRELATIONS.items()),
        "; ".join(measured),
        verdict if enough else "inconclusive",
        "Pearson's r of margin and patterns, with whole datasets resampled. Reproduced if NDPMine's 95% "
        "interval lies below 0; otherwise not reproduced if it lies above the paper's figure. It takes at "
        f"least {FEWEST_DATASETS} datasets.",
    )
