"""Rows and columns from CSV, TSV and xlsx files, as people save them."""

import codecs
import csv
import re
import warnings
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discrimine.errors import LimitError
from discrimine.io.options import ReadOptions
from discrimine.io.sheets import MAX_COLUMNS, NO_HEADER, Sheet, count_known, known_names
from discrimine.io.source import MAX_LINE, Source, brief, spell

ROWS_INSPECTED = 100
CELLS_PER_CHUNK = 2**13
Row = tuple[int, list[str]]
Columns = tuple[Any, list[Any]]
"""The rows' line numbers, and the columns as Arrow arrays, which hold no Python object per cell."""


def read_delimited(source: Source, options: ReadOptions) -> Sheet:
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    delimiter = options.delimiter or ("\t" if options.format == "tsv" else _delimiter(source, options))
    return _sheet(source, _delimited_rows(source, delimiter), options, delimiter)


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

    best = max(",;\t|", key=merit)
    if merit(best)[0] < 2 and count_known(source.head[:1], known):  # a single column
        return min(",;\t|", key=merit)
    return best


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


def _sheet(source: Source, rows: Iterator[Row], options: ReadOptions, delimiter: str | None = None) -> Sheet:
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
    plain = None
    if delimiter and len(head) == ROWS_INSPECTED > start + 1:
        plain = _plain_columns(source, delimiter, head[start + 1][0], header)
    places, columns = plain or _columns(source, chain(head[start + 1 :], rows), header)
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
    if len(rows[0]) == count_known(rows[0], known) == 1:
        return 0
    return next(index for index, n in enumerate(filled) if n > usual / 2)


def _columns(source: Source, rows: Iterator[Row], header: list[str]) -> Columns:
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


def _plain_columns(source: Source, delimiter: str, first_line: int, header: list[str]) -> Columns | None:
    """What `_columns` gives, by Arrow's much faster parser, if every line is one row of unquoted ASCII.

    Arrow tells no line numbers and lets an open quote swallow rows, so all else is left to `_columns`.
    """
    from pyarrow import csv as arrow_csv

    names = [str(k) for k in range(len(header))]
    with source.open_bytes() as stream:
        if not all(_is_plain(block) for block in iter(lambda: stream.read(2**22), b"")):
            return None
    with source.open_bytes() as stream:
        try:
            table = arrow_csv.read_csv(
                stream,
                arrow_csv.ReadOptions(use_threads=False, skip_rows=first_line - 1, column_names=names),
                arrow_csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
                arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
            )
        except (pa.ArrowException, ValueError):
            return None
    columns = table.columns
    del table  # so that each column is freed as its trimmed copy is made
    blank = repeated = True
    for index, name in enumerate(header):
        columns[index] = pc.utf8_trim_whitespace(columns[index])
        blank &= pc.equal(columns[index], "").to_numpy()
        repeated &= pc.equal(columns[index], name.strip()).to_numpy()
    kept = np.flatnonzero(~(np.asarray(blank) | repeated))
    return kept + first_line, [
        column if len(kept) == len(column) else column.take(kept) for column in columns
    ]


def _is_plain(block: bytes) -> bool:
    return block.removeprefix(codecs.BOM_UTF8).isascii() and b'"' not in block and b"\0" not in block
