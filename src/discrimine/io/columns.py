"""Samples from rows and columns: a sample per row, a table of features, or a log with an event per row."""

import json
import re
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from discrimine.io import cells, lists
from discrimine.io.graphs import graph_from_record
from discrimine.io.native import MixedList, share_list
from discrimine.io.options import ReadOptions
from discrimine.io.samples import SAMPLE_COLUMNS, Draft
from discrimine.io.sheets import NO_HEADER, Sheet, fold
from discrimine.io.source import Symbols, brief

EXCEL_CELL_LIMIT = 32_767
FEW_COLUMNS = 3
STEP_NAMES = {"step", "position", "order", "index", "seq", "seqno", "sequencenumber"}


def interpret(sheet: Sheet, options: ReadOptions) -> Draft:
    if not len(sheet.frame):
        raise sheet.source.error("there is a header, but there are no samples.")
    label = sheet.find("label", None if options.labels else options.label_column)
    if label is None and options.labelled and options.labels is None:
        raise sheet.source.error(
            f"no column is named 'label' among {sheet.column_list}. Name the classes' column with "
            f"`label_column=`, or a file of labels with `labels=`. {'' if sheet.typed else NO_HEADER}".strip()
        )
    if options.label_column and label and not sheet.typed and (sheet.frame[label] == label).any():
        raise sheet.source.error(f"the first row seems to be a sample of the class {label!r}. {NO_HEADER}")
    group = sheet.find("group", options.group_column)
    if log := _log_columns(sheet, options):
        return _from_log(sheet, *log, label, group, options)
    kind, held = _sample_column(sheet, options)
    name = _id_column(sheet, kind, options)
    time = options.time_column and sheet.named(options.time_column)
    if kind == "table":
        used = [column for column in sheet.frame.columns if column not in (label, group, name, time)]
        if not used:
            raise sheet.source.error(f"there is no column of events or features, only {sheet.column_list}.")
        if (
            options.labelled is None
            and options.header
            and not (label or name or options.labels or sheet.typed)
        ):
            sheet.source.warn(f"no column is named 'label' or 'id', so there are no labels. {NO_HEADER}")
        X = cells.features(sheet, used, options)
        if options.kind is None and len(used) <= FEW_COLUMNS:
            _report_lists(sheet, X)
    else:
        X = _samples(sheet, held, kind, options)
    labels, ids, groups = (column and sheet.texts(column).tolist() for column in (label, name, group))
    times = cells.times(sheet, time, options) if time else _times_if_any(sheet, kind, options)
    return Draft(sheet.source, kind, X, labels, ids, groups, times, sheet.frame.index.tolist())


def _report_lists(sheet: Sheet, table: pd.DataFrame) -> None:
    """Traces in a column of an unknown name would be categories, nearly all of them different."""
    for name, column in table.select_dtypes("str").head(lists.CELLS_INSPECTED).items():
        if (column.str.count(" ") > 1).mean() > 0.5 and 2 * column.nunique() > len(column):
            sheet.source.warn(
                f"this is read as a table, and each value of {name!r} as one category. If they are lists of "
                f"events, pass `sample_column={name!r}`; if not, `kind='table'`."
            )


def _times_if_any(sheet: Sheet, kind: str, options: ReadOptions) -> Any:
    """The times in a column that only its name points to. Few runs need them, so they may be unreadable."""
    if kind == "table" or options.time_column == "":
        return None
    try:
        name = sheet.find("time")
        return cells.times(sheet, name, options) if name else None
    except ValueError:
        return None


def _id_column(sheet: Sheet, kind: str, options: ReadOptions) -> str | None:
    name = sheet.find("id", options.id_column)
    if name or options.id_column == "":
        return name
    first = sheet.frame.columns[0]
    if options.header and first in ("column1", "Unnamed: 0", "") and sheet.texts(first).is_unique:
        return first  # the row names that pandas and R write
    named = None if kind == "table" else sheet.find("case", options.case_column)
    return named if named and named != sheet.find("events") else None


def _sample_column(sheet: Sheet, options: ReadOptions) -> tuple[str, str]:
    if options.kind == "table":
        return "table", ""
    if options.sample_column:
        return options.kind or "events", sheet.named(options.sample_column)
    found = {kind: name for kind in SAMPLE_COLUMNS if (name := sheet.find(kind))}
    if options.kind is not None:
        if options.kind not in found and len(found) != 1:
            cause = f"which of {sheet.column_list} holds the {options.kind}?"
            raise sheet.source.error(f"{cause} Name it with `sample_column=`.")
        return options.kind, found.get(options.kind) or next(iter(found.values()))
    if sheet.frame.shape[1] > 3:  # beside other features, "items" may be a count of them
        found = {kind: name for kind, name in found.items() if not _only_numbers(sheet.frame[name])}
    if "trees" in found:
        found.pop("text", None)  # parsed documents often keep their text
    if len(found) > 1:
        names = " and ".join(map(repr, found.values()))
        raise sheet.source.error(f"{names} could each hold the samples. Choose with `kind=`.")
    for name, column in sheet.frame.items() if not found and sheet.typed else ():
        if isinstance(column.iloc[0], list):
            raise sheet.source.error(f"no column is named 'events'. Is it `sample_column={name!r}`?")
    return next(iter(found.items()), ("table", ""))


def _only_numbers(column: pd.Series) -> bool:
    return all(re.fullmatch(r"[-+]?[\d.]+", str(cell)) for cell in column.head(200))


def _samples(sheet: Sheet, name: str, kind: str, options: ReadOptions) -> list[Any]:
    column = sheet.frame[name]
    if kind in ("events", "items") and options.separator is None:
        lists.refuse_other_separators(sheet.source, column.items())
    symbols, samples = Symbols(), []
    for place, value in column.items():
        if isinstance(value, str) and len(value) == EXCEL_CELL_LIMIT and sheet.source.unit == "row":
            sheet.source.warn(
                f"this cell has the {EXCEL_CELL_LIMIT:,} characters at which Excel cuts.", place
            )
        try:
            samples.append(_sample(value, kind, options.separator, symbols))
        except (TypeError, ValueError, RecursionError) as error:
            raise sheet.source.error(f"in {name!r}, {error}.", place) from None
    return samples


def _sample(value: Any, kind: str, separator: str | None, symbols: Symbols) -> Any:
    if value is None or (isinstance(value, float) and value != value):
        raise ValueError('there is no value (an empty sample is [], or "" for text)')
    if kind == "graphs":
        return graph_from_record(json.loads(value) if isinstance(value, str) else value)
    if kind == "text":
        if not isinstance(value, str):
            raise ValueError(f"expected a text, got {brief(value)}")
        return value
    if isinstance(value, str):
        value = share_list(lists.split(value, kind, separator), symbols)
    if isinstance(value, MixedList):
        odd = next((entry for entry in value if not isinstance(entry, str | int | float)), float("nan"))
        raise ValueError(f"each entry must be text or a number, got {brief(odd)}")
    if not isinstance(value, list):
        raise ValueError(f"expected a list, got {brief(value)}")
    return set(value) if kind == "items" else value


def _log_columns(sheet: Sheet, options: ReadOptions) -> tuple[str, str] | None:
    """The columns of the case and the event, if there is one event per row."""
    if options.kind not in (None, "events", "items") or options.sample_column:
        return None
    event = sheet.find("event", options.event_column)
    if event is None or (options.event_column is None and "events" in sheet.frame.columns):
        if options.case_column and not sheet.find("events"):
            raise sheet.source.error(f"which of {sheet.column_list} holds the event? Pass `event_column=`.")
        return None
    case = sheet.find("case", options.case_column)
    if case is None and (case := sheet.find("id", options.id_column)) and not options.event_column:
        case = None if sheet.texts(case).is_unique else case
    if case is None and options.event_column:
        raise sheet.source.error(f"which of {sheet.column_list} names the run? Pass `case_column=`.")
    return (case, event) if case else None


def _from_log(
    sheet: Sheet, case: str, event: str, label: str | None, group: str | None, options: ReadOptions
) -> Draft:
    """Cases come in order of first appearance, and their events by time and then in the file's order."""
    owner, ids = _coded(sheet, case, required=True)
    codes, names = _coded(sheet, event, required=True)
    time = sheet.find("time", options.time_column)
    times = cells.times(sheet, time, options) if time else None
    order = np.argsort(owner, kind="stable") if times is None else np.lexsort((times, owner))
    if time is None and options.time_column is None:
        _refuse_other_order(sheet, owner, order)
    bounds = np.append(0, np.bincount(owner).cumsum())
    spans = list(pairwise(bounds.tolist()))
    events = names[codes[order]]
    firsts = order[bounds[:-1]]
    draft = Draft(
        sheet.source, "events", [events[start:end].tolist() for start, end in spans], ids=ids.tolist()
    )
    draft.labels = _per_case(sheet, label, owner, ids) if label and options.labelled is not False else None
    draft.groups = _per_case(sheet, group, owner, ids) if group else None
    draft.times = None if times is None else times[firsts]
    draft.places = sheet.frame.index[firsts].tolist()
    if options.split_threads and (thread := sheet.find("thread", options.thread_column)):
        threads = _coded(sheet, thread, required=True)[0][order]
        draft.threads = [threads[start:end].tolist() for start, end in spans]
    return draft


def _refuse_other_order(sheet: Sheet, owner: Any, order: Any) -> None:
    """Without times the rows give the order, unless a column that numbers the steps says otherwise."""
    for name in (name for name in sheet.frame.columns if fold(name) in STEP_NAMES):
        steps = pd.to_numeric(sheet.frame[name], errors="coerce").to_numpy(float)[order]
        if len(back := np.flatnonzero((np.diff(steps) < 0) & (np.diff(owner[order]) == 0))):
            raise sheet.source.error(
                f"the rows are not in the order of {name!r}. Pass `time_column={name!r}` to sort by it, or "
                "`time_column=''` to keep the file's order.",
                sheet.frame.index[order[back[0] + 1]],
            )


def _coded(sheet: Sheet, name: str, required: bool) -> tuple[Any, Any]:
    """A number per row and the text of each number, in order of first appearance."""
    texts = sheet.texts(name)
    if required and (texts == "").any():
        raise sheet.source.error(f"there is no value in {name!r}.", (texts == "").idxmax())
    codes, values = pd.factorize(texts)
    return codes.astype(np.int32), np.asarray(values, dtype=object)


def _per_case(sheet: Sheet, name: str, owner: Any, ids: Any) -> list[str]:
    """Each case's one value in a column. It may stand on any of the case's rows."""
    codes, values = _coded(sheet, name, required=False)
    rows = np.flatnonzero((values != "")[codes])
    chosen = np.full(len(ids), -1)
    firsts = pd.Series(owner[rows]).drop_duplicates()
    chosen[firsts.to_numpy()] = codes[rows[firsts.index]]
    if len(odd := rows[chosen[owner[rows]] != codes[rows]]):
        row = odd[0]
        raise sheet.source.error(
            f"case {ids[owner[row]]!r} has {values[codes[row]]!r} in {name!r} here, "
            f"but {values[chosen[owner[row]]]!r} above.",
            sheet.frame.index[row],
        )
    return np.append(values, "")[chosen].tolist()
