"""Reading a dataset of any format: telling the format, and handing the file to its reader."""

import errno
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from discrimine.io import folders, graphs, grids, labels, native, plain, sheets, traces
from discrimine.io.checks import finish
from discrimine.io.columns import interpret
from discrimine.io.native import write_dataset
from discrimine.io.options import FORMATS, ReadOptions
from discrimine.io.samples import Dataset, Draft
from discrimine.io.source import Source

__all__ = ["Dataset", "read_dataset", "write_dataset"]

SHEET_READERS = {
    "jsonl": native.read_json_lines,
    "json": native.read_json_array,
    "parquet": native.read_parquet,
    "csv": grids.read_delimited,
    "tsv": grids.read_delimited,
    "xlsx": grids.read_workbook,
}
OTHER_READERS = {
    "tabbed": plain.read_tabbed,
    "spmf": plain.read_spmf,
    "zaki": plain.read_zaki,
    "gspan": graphs.read_gspan,
    "tu": graphs.read_tu,
}
SIGNATURES = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx"}
SUFFIXES = {
    ".parquet": "parquet",
    ".xlsx": "xlsx",
    ".csv": "csv",
    ".spmf": "spmf",
    ".strace": "strace",
}
REFUSED = {
    b"\xd0\xcf\x11\xe0": "this is an old or password-protected Excel file. Save it as xlsx or CSV.",
    b"\x1f\x8b\x08\x00": "this is compressed with gzip, so its name must end in .gz.",
    b"\x1f\x8b\x08\x08": "this is compressed with gzip, so its name must end in .gz.",
}


def read_dataset(path: str | os.PathLike[str], format: str | None = None, **options: Any) -> Dataset:
    """Read samples and their labels from a file or a folder.

    Parameters
    ----------
    path : path
        JSON Lines, parquet, CSV, TSV, xlsx, label-tab-events text, SPMF, strace output, a Chrome trace,
        gSpan text, Zaki's trees, a TU folder, or a folder with one folder per class. Text files may be
        compressed as .gz, .bz2 or .xz.
    format : str, optional
        Told from the file if not given.
    **options
        The fields of `discrimine.io.options.ReadOptions`, such as `label_column` or `ignore`.

    Returns
    -------
    Dataset, with `X`, `y`, `ids` and `groups`. Labels, ids, events and items are always text.

    Raises
    ------
    DataError
        If the file is broken or ambiguous. The message names the file, the line and the cause.
    """
    chosen = ReadOptions.from_keywords(format=format, **options)
    source = _source(path, chosen)
    second = _source(chosen.labels, chosen) if chosen.labels is not None else None
    draft = _read(source, chosen)
    if second is not None and chosen.labelled is not False:
        _attach_labels(draft, second, chosen)
    return finish(draft, chosen)


def _source(path: str | os.PathLike[str], options: ReadOptions) -> Source:
    found = Path(path).expanduser()
    if not found.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    if not found.is_file() and not found.is_dir():
        raise Source(found).error("a pipe or device cannot be read twice. Save it to a file first.")
    return Source(found, options.encoding)


def _read(source: Source, options: ReadOptions) -> Draft:
    if source.path.is_dir():
        if options.format == "tu" or graphs.tu_edge_files(source.path):
            return graphs.read_tu(source, options)
        return folders.read_folder(source, options)
    form = options.format or tell_format(source, options)
    if form in SHEET_READERS:
        sheet = SHEET_READERS[form](source, options)
        unset = {name: value for name, value in sheet.layout.items() if getattr(options, name, "") is None}
        return interpret(sheet, replace(options, **unset))
    if form in OTHER_READERS:
        return OTHER_READERS[form](source, options)
    return folders.read_files(source, [source], replace(options, format=form))


def _attach_labels(draft: Draft, source: Source, options: ReadOptions) -> None:
    form = _told_by_wrapping(source)
    if form in (None, "csv") and not any(re.search("[,;\t|{]", line) for line in source.head):
        labels.attach_in_order(draft, source)
    else:
        own = ReadOptions(label_column=options.label_column, case_column=options.case_column)
        labels.attach_by_id(draft, SHEET_READERS.get(form or "", grids.read_delimited)(source, own), options)


def _told_by_wrapping(source: Source) -> str | None:
    with source.open_bytes() as stream:
        signature = stream.read(4)
    if signature in REFUSED:
        raise source.error(REFUSED[signature])
    if source.suffix == ".zip":
        raise source.error("unpack the archive first, and give the folder.")
    return SIGNATURES.get(signature) or SUFFIXES.get(source.suffix) or _json_format(source)


def _json_format(source: Source) -> str | None:
    first = source.head[0].strip() if source.head else ""
    if source.suffix != ".jsonl" and traces.is_chrome(source.head):
        return "chrome"
    if re.match(r'\{\s*"', first) and (first.endswith("}") or len(source.head) == 1):
        return "jsonl"
    by_line = source.suffix in (".jsonl", ".ndjson")
    if re.match(r"\[\s*(\{|$)|\{$", first) or (first.startswith("{") and not by_line):
        return "json"
    return "jsonl" if by_line else "json" if source.suffix == ".json" else None


def tell_format(source: Source, options: ReadOptions) -> str:
    """The format of a file, from its first bytes, its suffix, or its first lines."""
    if form := _told_by_wrapping(source):
        return form
    if not source.head:
        raise source.error("the file is empty.")
    lines = [line.strip() for line in source.head if not line.startswith(plain.SPMF_REMARKS)] or [""]
    if traces.is_strace(source.head):
        return "strace"
    if re.match(r"t\s+#", lines[0]):
        return "gspan"
    if plain.is_zaki(lines[0]) and all(map(plain.is_zaki, lines[:-1])):
        return "zaki"
    if "\t" not in lines[0] and plain.SPMF_SEQUENCE.match(lines[0]):
        return "spmf"
    known = sheets.known_names(options)
    rows = [cells for line in lines[:20] if len(cells := re.split("[,;\t|]", line)) > 1]
    if options.delimiter or not options.header or _has_header(rows, known):
        return "csv"
    if _is_tabbed(source.head):
        return "tabbed"
    if options.kind == "trees" or (options.kind is None and folders.is_brackets(source.head)):
        return "brackets"
    if len(rows) > 1 and len(rows[-1]) == len(rows[-2]) and options.kind in (None, "table"):
        return "csv"
    if options.separator is not None:
        return "lines"
    if options.kind == "text" or (options.kind is None and folders.is_prose(lines)):
        return "text"
    if options.kind == "events" or not any(" " in line for line in lines):
        return "lines"
    raise source.error(f"the format cannot be told. Name it with `format=`: {', '.join(FORMATS)}.")


def _is_tabbed(head: list[str]) -> bool:
    """One tab per line; or, where tabs separate the events too, a recurring label and varying lengths."""
    if 2 * sum(line.strip().count("\t") == 1 for line in head) >= len(head):
        return True
    tabs = {line.count("\t") for line in head}
    if tabs == {1}:  # the labels are left empty
        return True
    return min(tabs) > 0 and len(tabs) > 1 and len({line.partition("\t")[0] for line in head}) < len(head)


def _has_header(rows: list[list[str]], known: set[str]) -> bool:
    """One known name is enough in a wide first row, but could be the class of a label-tab-events line."""
    counts = [sheets.count_known(cells, known) for cells in rows]
    return max(counts, default=0) > 1 or (any(counts[:1]) and len(rows[0]) > 2)
