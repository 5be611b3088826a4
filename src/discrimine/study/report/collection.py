"""The report's section on one collection of datasets: the data, the scores, any sweeps, and the patterns."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from discrimine.study.artifacts import read_table
from discrimine.study.methods import METHODS
from discrimine.study.report import published
from discrimine.study.report.gallery import PREFERRED, top_cards
from discrimine.study.report.scoreboard import Scoreboard, plot_sweep
from discrimine.study.report.section import Section

INTRODUCTIONS = {
    "traces": (
        "Program traces",
        "Does a run fail? A sample is the list of functions that one run entered. The real sets were "
        "recorded from the Siemens programs with three seeded faults each, and the simulated ones stand in "
        "for sets that are not available. None is the paper's own file, so its figures do not compare one "
        "to one.",
    ),
    "public_sequences": (
        "Public sequences",
        "HDFS log blocks (Xu et al.), context (Mörchen and Fradkin), UCI's UNIX user data, and question "
        "(Li and Roth).",
    ),
    "public_trees": (
        "Public trees",
        "Visits to a web site (Zaki and Aggarwal), trained on us1924 and tested on us2430. On this split "
        "their XRules has an accuracy of 83.1%; that figure is quoted, not measured here.",
    ),
    "public_graphs": (
        "Public graphs",
        "Molecules: CPDB (Helma et al.), MUTAG (Debnath et al.), and male rats from the Predictive "
        "Toxicology Challenge.",
    ),
    "authors": (
        "Authorship",
        "Whose text is this? A sample is 20 sentences of a State of the Union address, as parse trees "
        "without their words. They replace the paper's New York Times articles, which are not available. A "
        "president's era and speechwriters are part of what is told apart.",
    ),
}
SPREAD = "Means over the folds in %, ± their standard deviation; the best of a row is bold."
OPEN_GALLERIES = 4


def write_collection(
    scores: Path,
    predictions: Path,
    patterns: Path,
    summaries: list[Path],
    section: Path,
    name: str,
    tasks: list[dict[str, Any]],
    top_patterns: int,
) -> None:
    title, introduction = INTRODUCTIONS.get(name, (name.replace("_", " "), ""))
    titles = {task["dataset"]: task["title"] for task in tasks}
    simulated = {task["dataset"] for task in tasks if task["simulated"]}
    table = read_table(scores)
    table = table[table["dataset"].isin(titles)]
    part = Section(name, title)
    if introduction:
        part.text(introduction)
    _describe_data(part, tasks, [json.loads(path.read_bytes()) for path in summaries])
    for protocol, add in {"published": _add_published, "strict": _add_strict}.items():
        rows = table[(table["protocol"] == protocol) & (table["method"] == table["family"])]
        if len(rows):
            add(part, Scoreboard(name, rows, titles, simulated))
    _mention_large_groups(part, read_table(predictions), titles)
    _add_notes(part, table, titles)
    _add_sweeps(part, table[table["setting"] != ""], titles)
    found = read_table(patterns)
    found = found[found["dataset"].isin(titles) & found["method"].isin(PREFERRED)]
    _add_patterns(part, found, titles, simulated, top_patterns)
    part.write(section)


def _describe_data(part: Section, tasks: list[dict[str, Any]], summaries: list[dict[str, Any]]) -> None:
    rows: list[list[Any]] = []
    for task, summary in zip(tasks, summaries, strict=True):
        classes = ", ".join(f"{label} {size:,}" for label, size in summary["classes"].items())
        space = task["space"]
        size = f"size ≤ {space['max_size']}" if space["max_size"] else "any size"
        limits = f"{space['patterns']}, θ = {space['min_support']}, δ = {space['coverage']}, {size}"
        rows.append([task["title"], summary["samples"], classes, limits])
        if summary["samples"] < summary["available"]:
            part.text(
                f"Only {summary['samples']:,} of the {summary['available']:,} samples of {task['title']} "
                "are used."
            )
        if summary["training"]:
            part.text(
                f"{task['title']} comes with its own split: both protocols train on {summary['training']:,} "
                f"samples and test on the other {summary['samples'] - summary['training']:,}."
            )
    columns = ["Dataset", "Samples", "Classes", "Pattern space"]
    part.table(
        f"{part.name}_data",
        "The datasets, and the pattern space that the paper's methods share",
        columns,
        rows,
        folded=True,
    )


def _add_published(part: Section, board: Scoreboard) -> None:
    number = published.TABLE_NUMBERS.get(part.name)
    part.heading(f"The paper's Table {number}" if number else "Under the paper's protocol")
    part.text(
        "The `published` protocol has plain stratified folds, no class weights and no intercept. Each "
        "method chooses patterns, and a linear SVM classifies by them. ν and the SVM's C are tuned inside "
        "the training fold."
    )
    timed = board.columns("mining_seconds", "n_patterns", methods=("softmine", "ndpmine"))
    caption = f"{SPREAD} NDPMine's time includes the tuning of ν."
    caption += " The paper's figures, on its own data and machine, are in brackets." if number else ""
    board.add_table(part, "published", caption, board.columns("accuracy") + timed, quote=bool(number))
    board.add_table(
        part,
        "published_scores",
        "Balanced accuracy and AUC",
        board.columns("balanced_accuracy", "auc"),
        folded=True,
    )
    board.add_table(
        part,
        "published_costs",
        "Time and patterns of all methods",
        board.columns("mining_seconds", "cpu_seconds", "n_patterns"),
        folded=True,
    )


def _add_strict(part: Section, board: Scoreboard) -> None:
    part.heading("Under the strict protocol")
    part.text(
        "The `strict` protocol keeps each group, and each set of identical samples, in one fold, and gives "
        "the classes equal weight. These are the scores to expect on new data. Beside the paper's methods "
        "stand NDPMine as a user gets it, with its defaults and no SVM, and the baselines that one would "
        "try first."
    )
    board.add_table(part, "strict", SPREAD, board.columns("balanced_accuracy"))
    details = {
        "accuracy": "Accuracy",
        "auc": "Area under the ROC curve",
        "cpu_seconds": "CPU time of a fit, with all tuning and without compilation",
        "n_patterns": "Patterns or other features that a model uses",
    }
    if part.name.startswith("public_"):
        caption = "Plain accuracy, which is what the literature gives for these datasets."
        board.add_table(part, "strict_accuracy", caption, board.columns("accuracy"))
        del details["accuracy"]
    if len(board.datasets) > 1:
        caption = "The same scores. A line spans one standard deviation over the folds on each side."
        part.figure(f"{part.name}_strict", caption, board.plot())
    for measure, caption in details.items():
        board.add_table(part, f"strict_{measure}", caption, board.columns(measure), folded=True)


def _mention_large_groups(part: Section, predicted: pd.DataFrame, titles: dict[str, str]) -> None:
    strict = predicted[predicted["dataset"].isin(titles) & (predicted["protocol"] == "strict")]
    for dataset, samples in strict.drop_duplicates(["dataset", "id"]).groupby("dataset", sort=False):
        sizes = samples["unit"].value_counts()
        if samples["fold"].nunique() > 1 and sizes.max() > len(samples) / samples["fold"].nunique():
            part.text(
                f"{titles[dataset]} has only {len(sizes):,} groups or distinct samples, and the largest "
                f"holds {sizes.max() / len(samples):.0%} of the samples. That is more than a fold's share, "
                "so its strict folds are uneven and their scores vary widely."
            )


def _add_notes(part: Section, table: pd.DataFrame, titles: dict[str, str]) -> None:
    noted = table[table["note"] != ""].groupby(["dataset", "method", "protocol"], sort=False)["note"]
    rows = [
        [titles[dataset], method, protocol, len(notes), notes.iloc[0]]
        for (dataset, method, protocol), notes in noted
    ]
    if rows:
        caption = "Fits that found no model or stopped at a limit. Their scores count in the tables above."
        part.table(
            f"{part.name}_notes", caption, ["Dataset", "Method", "Protocol", "Folds", "What happened"], rows
        )


def _add_sweeps(part: Section, swept: pd.DataFrame, titles: dict[str, str]) -> None:
    for method, rows in swept.groupby("family", sort=False):
        protocol = rows["protocol"].max()
        part.heading(f"Sweep of {METHODS[method].title}")
        caption = (
            f"Means over the folds under the {protocol} protocol. The tables above show the first setting."
        )
        part.figure(
            f"{part.name}_sweep_{method}", caption, plot_sweep(rows[rows["protocol"] == protocol], titles)
        )


def _add_patterns(
    part: Section, found: pd.DataFrame, titles: dict[str, str], simulated: set[str], most: int
) -> None:
    if found.empty:
        return
    part.heading("The patterns")
    part.text(
        "These are the patterns that most folds chose, and among them those whose counts differ most "
        "between the classes. The bars show a pattern's mean count per sample in each class. The class "
        "that a pattern speaks for is that of its weight, given all the other patterns, so it need not "
        "have the longer bar."
    )
    datasets = sorted(found["dataset"].unique(), key=lambda name: name in simulated)
    for place, dataset in enumerate(datasets):
        method, cards = top_cards(found[found["dataset"] == dataset], most)
        part.gallery(f"{titles[dataset]}: chosen by {method}", cards, folded=place >= OPEN_GALLERIES)
