"""The subcommands that use a saved model: predict and explain."""

from difflib import get_close_matches
from itertools import groupby
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from discrimine.cli import console, files, replay
from discrimine.cli.console import note, say
from discrimine.errors import DataError
from discrimine.evaluation import predict_on
from discrimine.io.models import load_model
from discrimine.io.samples import Dataset

MATCHES_PRINTED = 3
NEIGHBOURS_SHOWN = 10
PLACES = {"events": "events", "trees": "sentences", "graphs": "vertices"}


def predict(model: Path, data: tuple[Path, ...], output: Path | None, **given: Any) -> None:
    files.check_output(output, model, *data)
    fitted, reading = load_model(model), files.reading_options(given)
    console.announce_compilation()
    tables = [
        predict_on(fitted, replay.parsed_for(fitted, replay.read_for(fitted, path, reading)))[0]
        for path in data
    ]
    table = pd.concat(tables, ignore_index=True)
    if not table["id"].is_unique:  # several files use the same ids
        pairs = zip(data, tables, strict=True)
        table["id"] = [
            f"{path}:{name}" if len(part) > 1 else str(path) for path, part in pairs for name in part["id"]
        ]
    files.write_csv(table, output)


def explain(
    model: Path, data: Path, sample_id: str | None, html: Path | None, top: int, **given: Any
) -> None:
    files.check_output(html, model, data)
    fitted = load_model(model)
    console.announce_compilation()
    samples = replay.read_for(fitted, data, files.reading_options(given))
    raw = samples.take([_position(samples, sample_id, data)])
    one = replay.parsed_for(fitted, raw)
    verdict = predict_on(fitted, one)[0].iloc[0]
    sample = one.X.iloc[[0]] if isinstance(one.X, pd.DataFrame) else one.X[0]
    if hasattr(fitted, "patterns_"):
        parts = fitted.explain(sample)
        tables = {
            "parts": _contributions(fitted, parts, verdict["prediction"], one.kind),
            "absent": _absent(fitted, parts, verdict["prediction"]),
        }
    else:
        nearest = fitted.neighbors(sample).head(NEIGHBOURS_SHOWN)
        tables = {"columns": fitted.explain(sample), "neighbours": nearest.assign(row=nearest["row"] + 1)}
    if html:
        from discrimine.cli import page

        shown = _sentences(raw.X[0], sample) if raw.kind == "text" else sample
        files.write(page.render(fitted, one.kind, shown, verdict, **tables), html)
    say(f"{verdict['id']}: {verdict['prediction']}, score {verdict['score']:+.4g}")
    say()
    if "parts" in tables:
        _print_contributions(tables["parts"], verdict["score"], top, PLACES.get(one.kind, "where"))
        _print_absent(tables["absent"].head(top or None))
    else:
        _print_frame(tables["columns"].head(top or None))
        say()
        say("The nearest training rows:")
        _print_frame(tables["neighbours"])
    note(f"Wrote {html}." if html else "--html PAGE writes this as a page, with the matches highlighted.")


def _sentences(text: str, trees: list[str]) -> list[str]:
    """The sentence of each tree, or the trees themselves if the parser failed on one and left a gap."""
    from discrimine.io.sentences import split_sentences, tokenize

    sentences = split_sentences(text)
    kept = [sentence for sentence in sentences if len(tokenize(sentence)) <= files.MAX_TOKENS]
    return kept if len(kept) == len(trees) else trees


def _position(data: Dataset, wanted: str | None, path: Path) -> int:
    ids = list(data.ids)
    if wanted is None and len(ids) > 1:
        raise DataError(f"{path} holds {len(ids):,} samples. Choose one, as in --id {ids[0]}.")
    if wanted is None or wanted in ids:
        return ids.index(wanted) if wanted else 0
    # In a folder per class the id is "fail/run-17", which users also know as run-17 and run-17.txt.
    names = wanted, wanted.removesuffix(Path(wanted).suffix)
    found = [name for name in ids if name in names or name.rpartition("/")[2] in names]
    if len(found) == 1:
        return ids.index(found[0])
    near = found or get_close_matches(wanted, ids[:20_000]) or ids
    raise DataError(f"{path} has no sample with the id {wanted!r}. It has {', '.join(map(repr, near[:3]))}.")


def _contributions(model: Any, parts: pd.DataFrame, predicted: Any, kind: str) -> pd.DataFrame:
    """The patterns that make up the score, largest first, each with the class that it speaks `for`."""
    parts = parts.query("contribution != 0")  # other classes' scores have patterns of their own
    sides = ["others", predicted] if len(model.classes_) > 2 else list(model.classes_)
    return parts.assign(
        side=[sides[bool(value > 0)] for value in parts["contribution"]],
        where=[_where(matches, kind) for matches in parts["matches"]],
    ).reset_index(drop=True)


def _absent(model: Any, parts: pd.DataFrame, predicted: Any) -> pd.DataFrame:
    """The patterns that most samples of another class hold and this one lacks: a run may fail by omission."""
    found = pd.MultiIndex.from_frame(parts.query("count > 0")[["language", "text"]])
    patterns = model.patterns_[model.patterns_["class"] != predicted]
    patterns = patterns[~pd.MultiIndex.from_frame(patterns[["language", "text"]]).isin(found)]
    rates = [pattern[f"rate {pattern['class']}"] for pattern in patterns.to_dict("records")]
    # Beyond two classes, a pattern's class may be the one that it speaks against.
    supports = (patterns["weight"] > 0) | (len(model.classes_) == 2)
    return patterns.assign(rate=rates)[supports].query("rate > 0.5")[["class", "rate", "text"]]


def _print_absent(absent: pd.DataFrame) -> None:
    if len(absent):
        say()
        rows = [[f"{rate:.0%} of {name}", text] for name, rate, text in absent.itertuples(index=False)]
        console.table(["found in", "pattern that this sample lacks"], rows, "<<")


def _where(matches: list[tuple[Any, ...]], kind: str) -> str:
    """The first matches in words. Events and sentences count from 1, like the lines of a file."""
    first = matches[:MATCHES_PRINTED]
    if kind == "graphs":
        first, spelled = first[:1], [",".join(map(str, match)) for match in first[:1]]
    elif kind in PLACES and all(isinstance(place, Integral) for match in first for place in match):
        spelled = [_ranges([place + 1 for place in match]) for match in first]
    else:
        return "present"
    return "; ".join(spelled + ["..."] * (len(matches) > len(first)))


def _ranges(places: list[int]) -> str:
    """3, 4, 5, 9 as 3-5,9."""
    runs = [[place for _, place in run] for _, run in groupby(enumerate(places), lambda at: at[1] - at[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _print_contributions(parts: pd.DataFrame, score: float, top: int, places: str) -> None:
    shown = parts.head(top or None)
    columns = ["contribution", "side", "count", "where", "text"]
    rows = [[f"{value:+.3f}", *rest] for value, *rest in shown[columns].itertuples(index=False)]
    if len(shown) < len(parts):
        rest = parts["contribution"].iloc[len(shown) :]
        rows.append([f"{rest.sum():+.3f}", "", "", "", f"({len(rest)} more; --top 0 prints all)"])
    rows.append([f"{score - parts['contribution'].sum():+.3f}", "", "", "", "(intercept)"])
    console.table(["contribution", "for", "count", places, "pattern"], rows, "><><<")


def _print_frame(frame: pd.DataFrame) -> None:
    rows = [
        [f"{cell:.4g}" if isinstance(cell, float) else cell for cell in row] for row in frame.to_numpy(object)
    ]
    align = "".join(">" if kind.kind in "if" else "<" for kind in frame.dtypes)
    console.table(list(frame.columns), rows, align)
