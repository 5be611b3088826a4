"""Numbers and times from the text of cells. What could be read in two ways is refused."""

import re
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from discrimine.io.options import ReadOptions
from discrimine.io.sheets import Sheet, fold
from discrimine.io.source import brief

FEW_VALUES = 10
"""A column with no more different whole numbers than this may well hold categories."""
TRUTHS = {"true": "True", "TRUE": "True", "false": "False", "FALSE": "False"}
"""JSON, Excel and pandas each spell a truth value differently, and a model must know it from any of them."""
NARROW_SPACES = "\xa0\u202f"


def _number(mark: str, thousands: str) -> str:
    whole = rf"(?:0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{thousands} '{NARROW_SPACES}][0-9]{{3}})+)"
    return rf"[-+−]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]{{1,3}})?"


# 007 matches neither, and so stays text.
NUMBERS = {".": _number(".", ","), ",": _number(",", ".")}
CLOCK = r"[0-9]{1,2}:[0-9]{2}(:[0-9]{2}([.,][0-9]+)?)?"
DAY_OR_MONTH_FIRST = re.compile(r"\d{1,2}([/.-])\d{1,2}\1\d{2,4}\b")


def features(sheet: Sheet, names: list[str], options: ReadOptions) -> pd.DataFrame:
    """The columns of a table: numbers where every value is one, and otherwise text."""
    as_text = {name for name in names if name in options.categorical}
    as_text |= {sheet.named(name) for name in options.categorical if options.labelled is not False}
    columns = {name: _typed(sheet, name) for name in names if sheet.typed and name not in as_text}
    texts = {name: _present(sheet, name, options) for name in names if columns.get(name) is None}
    candidates = {name: cells for name, cells in texts.items() if name not in as_text}
    mark = options.decimal or _decimal_mark(sheet, candidates)
    for name, cells in texts.items():
        numeric = name in candidates and _holds_numbers(sheet, name, cells, mark)
        columns[name] = (_to_numbers(cells, mark) if numeric else cells).reindex(sheet.frame.index)
    return pd.DataFrame({name: columns[name] for name in names}).reset_index(drop=True)


def _typed(sheet: Sheet, name: str) -> pd.Series | None:
    """A column as its file types it, or None if it mixes types."""
    column = sheet.frame[name]
    if column.dtype != object:
        return column
    found = pd.api.types.infer_dtype(column)
    if found in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
        return pd.to_numeric(column, errors="coerce")
    return _categories(sheet, name).replace("", None) if found == "string" else None


def _categories(sheet: Sheet, name: str) -> pd.Series:
    # Excel has no days, only their midnights.
    cells = sheet.texts(name).astype("str").str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", r"\1", regex=True)
    return cells.replace(TRUTHS)


def _present(sheet: Sheet, name: str, options: ReadOptions) -> pd.Series:
    cells = _categories(sheet, name)
    return cells[~cells.isin(["", *map(str, options.missing)])]


def _decimal_mark(sheet: Sheet, columns: dict[str, pd.Series]) -> str:
    """A comma if some column reads only that way, and otherwise a point."""
    doubtful, pointed = None, False
    for name, cells in columns.items():
        marked = cells[cells.str.contains("[.,]")]
        point, comma = (marked.str.fullmatch(NUMBERS[mark]) for mark in ".,")
        if len(marked) and comma.mean() > 0.5 and point.sum() < comma.sum():
            return ","
        pointed |= bool((point & ~comma).any())
        if len(marked) and point.all() and comma.all() and "," in marked.iloc[0]:
            doubtful = name, marked
    if doubtful and not pointed:
        name, marked = doubtful
        cause = f"in {name!r}, the comma of {marked.iloc[0]!r} may mark decimals or thousands."
        raise sheet.source.error(f"{cause} Pass `decimal=','` or `decimal='.'`.", marked.index[0])
    return "."


def _holds_numbers(sheet: Sheet, name: str, cells: pd.Series, mark: str) -> bool:
    numeric = cells.str.fullmatch(NUMBERS[mark])
    if numeric.all():
        return True
    numbers, others = cells[numeric], cells[~numeric]
    measured = numbers.nunique() > FEW_VALUES or numbers.str.contains(mark, regex=False).any()
    if measured and len(numbers) > others.nunique() and not others.str.fullmatch("0[0-9]+").any():
        stray = brief(others.iloc[0])
        raise sheet.source.error(
            f"column {name!r} holds numbers, but here it has {stray}. Correct it, or pass `missing={stray}` "
            f"if that marks a missing value, or `categorical={name!r}` if the numbers are only names.",
            others.index[0],
        )
    return False


def _to_numbers(cells: pd.Series, mark: str) -> pd.Series:
    plain = cells.str.replace("−", "-").str.replace(rf"[^-0-9eE{mark}]", "", regex=True).str.replace(",", ".")
    return plain.astype("int64" if len(plain) and plain.str.fullmatch("-?[0-9]{1,18}").all() else "float64")


def times(sheet: Sheet, name: str, options: ReadOptions) -> NDArray[Any]:
    """Numbers that rise with the times in a column."""
    column = sheet.frame[name]
    if column.dtype.kind in "iufM" and column.notna().all():
        return np.asarray(column.astype("int64") if column.dtype.kind == "M" else column)
    cells = sheet.texts(name).astype("str")
    if (cells == "").any():
        raise sheet.source.error(f"the time is missing from {name!r}.", (cells == "").idxmax())
    dates = [other for other in sheet.frame.columns if fold(other) == "date" and other != name]
    if dates and cells.head(100).str.fullmatch(CLOCK + "( ?[AaPp][Mm])?").all():  # a day and a time of day
        cells = sheet.texts(dates[0]).astype("str").str.removesuffix(" 00:00:00") + " " + cells
    if options.time_format is None:
        with suppress(ValueError):
            return cells.astype("int64[pyarrow]").to_numpy(np.int64)  # floats would blur nanoseconds
        for mark in options.decimal or ".,":
            if cells.str.fullmatch(NUMBERS[mark]).all():
                return _to_numbers(cells, mark).to_numpy()
    return _dates(sheet, name, cells, options.time_format)


def _dates(sheet: Sheet, name: str, cells: pd.Series, spelling: str | None) -> NDArray[np.int64]:
    advice = "Say how times are written, as in `time_format='%d/%m/%Y %H:%M'`, or pass `time_column=''`."
    if spelling is None and cells.str.fullmatch(CLOCK).all():
        seconds = cells.where(cells.str.count(":") == 2, cells + ":00")
        clock = pd.to_timedelta(seconds.str.replace(",", "."), errors="coerce")
        return clock.astype("int64").to_numpy()
    readings = [
        pd.to_datetime(cells, format=form, utc=True, errors="coerce")
        for form in ([spelling] if spelling else _spellings(cells.iloc[0]))
    ]
    whole = [reading.astype("int64") for reading in readings if reading.notna().all()]
    if not whole:
        place = max(reading.isna().idxmax() for reading in readings)
        raise sheet.source.error(f"{brief(cells[place])} in {name!r} is not read as a time. {advice}", place)
    if not whole[0].rank().equals(whole[-1].rank()):
        place = (whole[0] != whole[-1]).idxmax()
        raise sheet.source.error(f"{cells[place]!r} may have the day or the month first. {advice}", place)
    return whole[0].to_numpy()


def _spellings(example: str) -> list[str]:
    """The formats that a time could be written in."""
    either = DAY_OR_MONTH_FIRST.match(example)
    if not either and example[:4].isdecimal():
        return ["ISO8601"]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas remarks on a day above 12
        guessed = pd.tseries.api.guess_datetime_format(example[:100]) or "ISO8601"
    swapped = re.sub("%[dm]", lambda found: "%m" if found[0] == "%d" else "%d", guessed)
    return [guessed, swapped] if either else [guessed]
