"""Rows and columns from CSV, TSV and xlsx files, as people save them."""

import csv
import re
import warnings
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from discrimine.errors import LimitError
from discrimine.io.options import ReadOptions
from discrimine.io.source import MAX_LINE, Source, brief, spell

MAX_COLUMNS = 100_000
ROWS_INSPECTED = 100
CELLS_PER_CHUNK = 2**13
NO_HEADER = (
    "If no row names the columns, pass `header=False` and the number of the labels, as in `label_column=1`."
)

# The names by which a column is known, once folded. The first wins over the others.
ROLES = {
    "id": ("id",),
    "label": ("label", "class", "target", "outcome", "author"),
    "group": ("group",),
    "time": ("time", "timestamp", "timetimestamp", "datetime", "date", "ts", "starttime"),
    "events": ("events", "sequence", "trace"),
    "trees": ("trees", "tree"),
    "text": ("text",),
    "items": ("items",),
    "graphs": ("graph",),
    "case": ("case", "caseid", "caseconceptname", "run", "runid", "traceid", "trace", "session", "sessionid"),
    "event": ("event", "activity", "conceptname", "eventname"),
    "thread": ("thread", "threadid", "tid", "pid"),
}
Row = tuple[int, list[str]]


def fold(name: Any) -> str:
    """A column's name without what people vary: capitals, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", str(name).casefold())


@dataclass
class Sheet:
    source: Source
    frame: pd.DataFrame
    """Its index holds the number of each row's line."""
    typed: bool = False
    """Whether the format tells numbers from text, as JSON and parquet do."""
    layout: dict[str, Any] = field(default_factory=dict)
    """The reading options that the file itself states."""

    @property
    def column_list(self) -> str:
        return ", ".join(map(repr, self.frame.columns[:20])) + ", ..." * (self.frame.shape[1] > 20)

    def find(self, role: str, chosen: str | int | None = None) -> str | None:
        """The column that the user chose for a role, or else the one whose name says so."""
        if chosen is not None:
            return None if chosen == "" else self.named(chosen)
        first, *others = ROLES[role]
        if first in self.frame.columns:
            return first
        found = [name for name in self.frame.columns if fold(name) == first]
        found = found or [name for name in self.frame.columns if fold(name) in others]
        if len(found) > 1:
            option = f"{role}_column" if hasattr(ReadOptions, f"{role}_column") else "sample_column"
            names = " and ".join(map(repr, found))
            raise self.source.error(f"{names} could each hold the {role}. Choose with `{option}=`.")
        return found[0] if found else None

    def named(self, chosen: str | int) -> str:
        names = list(self.frame.columns)
        found = [name for name in names if name == chosen] or [n for n in names if fold(n) == fold(chosen)]
        if len(found) == 1:
            return found[0]
        if str(chosen).isdecimal() and 1 <= int(chosen) <= len(names):
            return names[int(chosen) - 1]
        raise self.source.error(f"there is no column {chosen!r}. The columns are {self.column_list}.")

    def texts(self, name: str) -> pd.Series:
        """A column as text, empty where a value is missing."""
        column = self.frame[name]
        if not self.typed:
            return column
        spelled = []
        for place, value in column.astype(object).where(column.notna(), None).items():
            try:
                spelled.append(spell(value))
            except TypeError as error:
                raise self.source.error(f"in {name!r}, {error}.", place) from None
        return pd.Series(spelled, column.index, dtype=object)


def read_delimited(source: Source, options: ReadOptions) -> Sheet:
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    delimiter = options.delimiter or ("\t" if options.format == "tsv" else _delimiter(source, options))
    return _sheet(source, _delimited_rows(source, delimiter), options)


def _delimited_rows(source: Source, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(source.raw_lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    place = 1
    try:
        for cells in reader:
            yield place, cells
            place = reader.line_num + 1
    except csv.Error as error:
        raise source.error(
            f"a quote in this row is not closed, or text follows it ({error}).", place
        ) from None


def _delimiter(source: Source, options: ReadOptions) -> str:
    """The delimiter that shows the most known column names, and then the most rows of one width.

    csv.Sniffer takes the spaces within a column of events for the delimiter, and fails below a title.
    """
    known = known_names(options)

    def merit(delimiter: str) -> tuple[int, int, int]:
        rows = list(csv.reader(source.head, delimiter=delimiter, skipinitialspace=True))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, n_rows = widths.most_common(1)[0] if widths else (1, 0)
        return max((count_known(row, known) for row in rows[:20]), default=0), n_rows, width

    return max(",;\t|", key=merit)


def known_names(options: ReadOptions) -> set[str]:
    chosen = (value for name, value in vars(options).items() if name.endswith("_column") and value)
    return {*chain(*ROLES.values()), *(fold(name) for name in chosen if not str(name).isdecimal())}


def count_known(cells: Iterable[str], known: set[str]) -> int:
    return len(known & {fold(cell) for cell in cells if len(cell) < 200})


def read_workbook(source: Source, options: ReadOptions) -> Sheet:
    import openpyxl

    source = replace(source, unit="row")
    with source.open_bytes() as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it skips
        try:
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            pages = {page.title: _page_rows(page) for page in book.worksheets}
            hidden = {page.title for page in book.worksheets if page.sheet_state != "visible"}
        except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
            raise source.error(f"this is not a readable xlsx workbook ({error}).") from None
    if options.sheet is not None:
        filled = [name for name in pages if name.casefold() == options.sheet.casefold()]
    else:
        known = known_names(options)
        filled = [name for name, rows in pages.items() if rows and name not in hidden]
        filled = [
            name for name in filled if any(count_known(cells, known) for _, cells in pages[name][:20])
        ] or filled
    if len(filled) != 1:
        raise source.error(f"choose one of the sheets {', '.join(map(repr, pages))} with `sheet=`.")
    width = max((len(cells) for _, cells in pages[filled[0]]), default=0)
    rows = ((place, cells + [""] * (width - len(cells))) for place, cells in pages[filled[0]])
    return _sheet(source, rows, options)


def _page_rows(page: Any) -> list[Row]:
    page.reset_dimensions()  # some programs write a wrong size, which would drop rows
    rows = ((place, list(map(_cell_text, cells))) for place, cells in enumerate(page.iter_rows(), 1))
    return [(place, cells) for place, cells in rows if any(cells)]


def _cell_text(cell: Any) -> str:
    """What the cell shows: the number 7 under the format 000 is 007."""
    padded = isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format or "")
    return spell(cell.value).zfill(len(cell.number_format) if padded else 0)


def _sheet(source: Source, rows: Iterator[Row], options: ReadOptions) -> Sheet:
    rows = (row for row in rows if "".join(row[1]).strip())
    head = list(islice(rows, ROWS_INSPECTED))
    if not head:
        raise source.error("the file is empty.")
    start = _header_row([cells for _, cells in head], known_names(options)) if options.header else -1
    header = head[start][1] if options.header else [""] * len(head[0][1])
    if len(header) > MAX_COLUMNS:
        raise LimitError(f"{source.path}: there are {len(header):,} columns; the limit is {MAX_COLUMNS:,}.")
    names = [cell.strip() or f"column{k}" for k, cell in enumerate(header, 1)]
    if twice := [name for name, n in Counter(names).items() if n > 1]:
        raise source.error(f"two columns are named {brief(twice[0])}. {NO_HEADER}", head[start][0])
    places, columns = _columns(source, chain(head[start + 1 :], rows), header)
    frame = pa.table(columns, names).to_pandas().set_axis(places)
    blank = [name for name, cell in zip(names, header, strict=True) if not cell.strip()]
    return Sheet(source, frame.drop(columns=[name for name in blank if (frame[name] == "").all()]))


def _header_row(rows: list[list[str]], known: set[str]) -> int:
    """The row that names the columns. What stands above it is narrower: a title or a note."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = max(filled[-20:])
    for index, row in enumerate(rows):
        n_known = count_known(row, known)
        widest_yet = filled[index] > max(filled[:index], default=0)
        if n_known > 1 or (n_known and widest_yet and filled[index] >= min(usual, 2)):
            return index
    return next(index for index, n in enumerate(filled) if n > usual / 2)


def _columns(source: Source, rows: Iterator[Row], header: list[str]) -> tuple[Any, list[Any]]:
    """The rows' line numbers, and the columns as Arrow arrays, which hold no Python object per cell."""
    width = len(header)
    needed = max((k for k, cell in enumerate(header, 1) if cell.strip()), default=width)
    places = array("q")
    chunks: list[list[Any]] = [[] for _ in header]
    while batch := list(islice(rows, max(64, CELLS_PER_CHUNK // width))):
        kept = []
        for place, cells in batch:
            if len(cells) != width:
                if len(cells) < needed or "".join(cells[width:]).strip():
                    raise source.error(
                        f"this row has {len(cells)} cells, but there are {needed} columns.", place
                    )
                cells = (cells + [""] * width)[:width]
            if cells != header:  # files that were joined repeat it
                kept.append(cells)
                places.append(place)
        for chunk, column in zip(chunks, zip(*kept, strict=True), strict=False):
            chunk.append(pc.utf8_trim_whitespace(pa.array(column, pa.large_string())))
    return np.asarray(places), [pa.chunked_array(chunk, pa.large_string()) for chunk in chunks]
