"""How to read a dataset. The library, the command and the study's config all take these names.

This module loads with `discrimine --help`, so it imports nothing heavy.
"""

import codecs
import re
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from os import PathLike
from typing import Any

KINDS = ("events", "trees", "text", "items", "graphs", "table")
FORMATS = (
    *("jsonl", "json", "parquet", "csv", "tsv", "xlsx"),
    *("tabbed", "spmf", "lines", "text", "brackets", "strace", "chrome", "gspan", "tu", "zaki"),
)


def _option(default: Any, summary: str, metavar: str = "", choices: tuple[str, ...] = ()) -> Any:
    return field(default=default, metadata={"help": summary, "metavar": metavar, "choices": choices})


def _column(summary: str) -> Any:
    return _option(None, summary, "NAME")


@dataclass(frozen=True)
class ReadOptions:
    """A column is given by its name or its number from 1; the empty name says that there is none."""

    format: str | None = _option(None, "The file's format, if it cannot be told.", "NAME", FORMATS)
    kind: str | None = _option(None, "What a sample is, if it cannot be told.", "NAME", KINDS)
    labels: str | PathLike[str] | None = _option(  # noqa: RUF009
        None, "A second file with ids and labels, or with one label per line.", "FILE"
    )
    label_column: str | int | None = _column("The column of classes.")
    id_column: str | int | None = _column("The column of sample names.")
    group_column: str | int | None = _column("The column that joins samples that must share a fold.")
    time_column: str | int | None = _column("The column of times.")
    sample_column: str | int | None = _column("The column with each sample's events, items, trees or text.")
    case_column: str | int | None = _column("In a log of one event per row, the run that a row belongs to.")
    event_column: str | int | None = _column("In such a log, the event.")
    thread_column: str | int | None = _column("In such a log, the thread.")
    ignore: tuple[str, ...] = _option(
        (), "Leave out events in which this regular expression is found.", "REGEX"
    )
    drop_last: int = _option(0, "Leave out the last N events of each run.", "N")
    split_threads: bool = _option(False, "List each thread's events together, not interleaved.")
    errno: bool = _option(False, "In strace output, name a failed call as in openat:ENOENT.")
    header: bool = _option(True, "Whether a row names the columns.")
    sheet: str | None = _option(None, "The worksheet of an xlsx file.", "NAME")
    delimiter: str | None = _option(None, "What separates cells, if it cannot be told.", "CHAR")
    separator: str | None = _option(None, "What separates events in a cell or line, if not spaces.", "TEXT")
    decimal: str | None = _option(None, "The decimal mark, if it cannot be told.", "CHAR", (".", ","))
    time_format: str | None = _option(None, "How times are written, as in %d/%m/%Y %H:%M.", "FORMAT")
    missing: tuple[str, ...] = _option((), "In a table, a text that stands for a missing value.", "TEXT")
    categorical: tuple[str, ...] = _option((), "In a table, a column whose numbers are only names.", "NAME")
    encoding: str | None = _option(None, "The text encoding, if not UTF-8 or UTF-16.", "NAME")
    labelled: bool | None = None
    """True demands labels, False passes over them, and None reads them if there are any."""

    @classmethod
    def from_keywords(cls, **keywords: Any) -> "ReadOptions":
        known = {option.name: option for option in fields(cls)}
        for name, value in keywords.items():
            if name not in known:
                near = get_close_matches(name, known, cutoff=0.5) or known
                raise ValueError(f"Unknown reading option {name!r}. Did you mean: {', '.join(near)}?")
            choices = known[name].metadata.get("choices")
            if choices and value is not None and value not in choices:
                raise ValueError(f"`{name}=` must be one of {', '.join(map(repr, choices))}; got {value!r}.")
            if known[name].default == ():
                several = isinstance(value, list | tuple | set)
                keywords[name] = tuple(value) if several else () if value is None else (value,)
        if keywords.get("delimiter") in ("\\t", "tab"):
            keywords["delimiter"] = "\t"
        return cls(**keywords)

    def __post_init__(self) -> None:
        if not isinstance(self.drop_last, int) or self.drop_last < 0:
            raise ValueError(f"`drop_last=` must be a whole number from 0 up, got {self.drop_last!r}.")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise ValueError(
                f"`delimiter=` must be one character other than a quote, got {self.delimiter!r}."
            )
        for expression in self.ignore:
            try:
                re.compile(expression)
            except (re.error, TypeError) as error:
                raise ValueError(
                    f"`ignore=`: {expression!r} is not a regular expression ({error})."
                ) from None
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(f"`encoding=`: there is no encoding called {self.encoding!r}.") from None
