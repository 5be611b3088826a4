"""The subcommands that search: fit, evaluate and mine."""

import json
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
from tqdm import tqdm

from discrimine import evaluation
from discrimine.cli import console, files, methods, replay
from discrimine.cli.console import count, note, say
from discrimine.errors import DataError, SampleError
from discrimine.io.models import model_text
from discrimine.io.samples import Dataset
from discrimine.languages import resolve
from discrimine.search import listing

MINE_MAX_SIZE = 4
CLASSES_COMPARED = 5
METRICS = {"balanced_accuracy": "balanced accuracy", "accuracy": "accuracy", "auc": "AUC"}


def _start(
    path: Path, given: dict[str, Any], output: Path | None, labelled: bool
) -> tuple[Dataset, dict[str, Any], dict[str, Any]]:
    """The samples and the options for reading and for parsing them, which are taken out of `given`."""
    reading = files.reading_options(given)
    parsing = {name: value for name in ("function_words", "near_duplicates") if (value := given.pop(name))}
    files.check_output(output, path, reading.get("labels"))
    data = files.read(path, reading, labelled)
    files.summarise(data)
    if parsing and data.kind != "text":
        raise click.UsageError(f"--function-words and --near-duplicates apply to text, not to {data.kind}.")
    console.announce_compilation()
    return data, reading, parsing


def fit(data: Path, output: Path | None, top: int, **given: Any) -> None:
    samples, reading, parsing = _start(data, given, output, labelled=True)
    estimator = methods.build(samples, **given)
    model = evaluation.fit_on(estimator, files.parsed(samples, given["n_jobs"], **parsing))
    if output is not None:  # before printing, which a closed pipe cuts short
        replay.remember(model, data, samples, reading, parsing)
        files.write(model_text(model), output)
    chosen = evaluation.chosen_features(model)
    assert chosen is not None
    _print_patterns(chosen.sort_values("weight", key=abs, ascending=False, kind="stable"), top)
    size = count(len(chosen), "pattern" if hasattr(model, "patterns_") else "column")
    saved = f"saved in {output}" if output else "not saved (-o MODEL saves it)"
    note(f"{type(model).__name__} with {size}, {saved}. `discrimine evaluate` tells how far to trust it.")


def _print_patterns(patterns: pd.DataFrame, top: int, n_folds: int = 0) -> None:
    shown = patterns.head(top or len(patterns))
    columns: dict[str, tuple[str, Any]] = {}
    if n_folds:
        columns["folds"] = ">", [f"{n}/{n_folds}" for n in shown["folds"]]
    if "class" in shown:
        columns["class"] = "<", shown["class"]
    columns["weight"] = ">", [f"{weight:.3f}" for weight in shown["weight"]]
    classes = [name.removeprefix("rate ") for name in shown if name.startswith("rate ")]
    for name in classes if len(classes) <= CLASSES_COMPARED else ():
        columns[f"in {name}"] = ">", [f"{rate:.0%}" for rate in shown[f"rate {name}"]]
    # Two classes may hold a pattern equally often and still differ in its count.
    if len(classes) == 2 and not np.allclose(*(shown[f"{kind} {classes[0]}"] for kind in ("rate", "mean"))):
        for name in classes:
            columns[f"per {name}"] = ">", [f"{mean:.1f}" for mean in shown[f"mean {name}"]]
    if "language" in shown and patterns["language"].nunique() > 1:
        columns["language"] = "<", shown["language"]
    columns["pattern" if "class" in shown else "column"] = "<", shown["text"]
    sides, cells = zip(*columns.values(), strict=True)
    console.table(list(columns), zip(*cells, strict=True), "".join(sides))
    if len(shown) < len(patterns):
        note(f"... and {len(patterns) - len(shown):,} more (--top 0 prints all).")


def evaluate(
    data: Path,
    folds: int,
    time_order: bool,
    test: Path | None,
    predictions: Path | None,
    as_json: bool,
    top: int,
    **given: Any,
) -> None:
    if test and time_order:
        raise click.UsageError("--test and --time-order exclude each other.")
    files.check_output(predictions, test)
    samples, reading, parsing = _start(data, given, predictions, labelled=True)
    estimator = methods.build(samples, **given)
    n_training = len(samples)
    if test:
        samples = _joined(samples, files.read(test, replay.like(samples, reading), labelled=True))
    samples = files.parsed(samples, given["n_jobs"], **parsing)
    if test:
        splits = [(np.arange(n_training), np.arange(n_training, len(samples)))]
        protocol = f"tested on {test}"
    else:
        splits, protocol = _splits(samples, folds, time_order, given["seed"])
    with tqdm(splits, "Folds", unit="fold", disable=None, leave=False) as progress:
        result = evaluation.cross_validate(estimator, samples, progress)
    if predictions:
        files.write_csv(result.predictions, predictions)
    if as_json:
        _print_json(result, protocol)
    else:
        say(f"{type(estimator).__name__}, {protocol}")
        _print_scores(result)
        _print_patterns(evaluation.stability(result.patterns), top, len(splits))


def _splits(data: Dataset, n_folds: int, time_order: bool, seed: int) -> tuple[list[evaluation.Split], str]:
    if not time_order:
        splits = evaluation.fold_splits(evaluation.make_folds(data, n_folds, seed))
        return splits, f"{len(splits)} folds that keep groups and identical samples together"
    if data.times is None:
        note("No times were read, so the order is the file's. --time-column names a column of times.")
    splits = evaluation.time_splits(data, n_folds)
    return splits, f"{count(len(splits), 'period')}, each tested on a model of the earlier ones"


def _joined(training: Dataset, test: Dataset) -> Dataset:
    if test.kind != training.kind:
        raise DataError(f"The training data holds {training.kind}, but the test data holds {test.kind}.")
    if training.kind == "table":
        X = pd.concat([training.X, replay.columns(test, training.X.columns)], ignore_index=True)
    else:
        X = training.X + test.X
    groups = None if training.groups is None else np.append(training.groups, test.ids)
    return Dataset(X, np.append(training.y, test.y), np.append(training.ids, test.ids), groups, test.kind)


def _per_class(predictions: pd.DataFrame) -> pd.DataFrame:
    right = predictions["label"] == predictions["prediction"]
    table = right.groupby(predictions["label"]).agg(samples="size", recall="mean")
    return table.assign(precision=right.groupby(predictions["prediction"]).mean()).reset_index()


def _print_scores(result: evaluation.Evaluation) -> None:
    say()
    rows = []
    for name, title in {**METRICS, "n_patterns": "model size"}.items():
        values = result.scores[name].agg(["mean", "std", "min", "max"])
        rows.append([title, *(_figure(value, 3 if name in METRICS else 1) for value in values)])
    console.table(["", "mean", "sd", "min", "max"], rows, "<>>>>")
    say()
    classes = _per_class(result.predictions).itertuples(index=False)
    rows = [[name, f"{n:,}", _figure(recall), _figure(precision)] for name, n, recall, precision in classes]
    console.table(["class", "samples", "recall", "precision"], rows, "<>>>")
    say()
    say(f"Guessing has a balanced accuracy of {1 / len(rows):.3f}.")
    if not result.scores["converged"].all():
        say(f"{(~result.scores['converged']).sum()} of the fits stopped at a limit on time or memory.")
    say()


def _figure(value: float, digits: int = 3) -> str:
    return "-" if np.isnan(value) else f"{value:.{digits}f}"


def _print_json(result: evaluation.Evaluation, protocol: str) -> None:
    def records(frame: pd.DataFrame) -> Any:
        return json.loads(frame.to_json(orient="records"))

    document = {
        "protocol": protocol,
        **json.loads(result.scores[list(METRICS)].mean().to_json()),
        "folds": records(result.scores),
        "classes": records(_per_class(result.predictions)),
        "patterns": records(evaluation.stability(result.patterns)),
    }
    click.echo(json.dumps(document, indent=1))


def mine(data: Path, output: Path | None, **given: Any) -> None:
    samples, _, parsing = _start(data, given, output, labelled=False)
    settings = methods.search_settings(samples, given)
    limited = settings.get("max_size", "auto") == "auto"
    if limited:
        settings["max_size"] = MINE_MAX_SIZE
    samples = files.parsed(samples, given["n_jobs"], **parsing)
    (language,) = resolve(settings.pop("patterns", "auto"), samples.X, most=1)
    try:
        found = listing.mine(samples.X, language, **settings)
    except SampleError as error:
        raise evaluation.under_its_id(error, samples) from None
    files.write_csv(found.assign(pattern=found["pattern"].map(language.show)), output)
    cut = limited and (found["size"] == MINE_MAX_SIZE).any()
    advice = f" up to size {MINE_MAX_SIZE}. --max-size finds larger ones" * bool(cut)
    note(f"Found {count(len(found), f'{language.name} pattern')}{advice}.")
