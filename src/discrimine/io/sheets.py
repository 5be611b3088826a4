"""Named columns, and which of them plays which role."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import pandas as pd

from discrimine.io.options import ReadOptions
from discrimine.io.source import Source, spell

MAX_COLUMNS = 100_000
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


def known_names(options: ReadOptions) -> set[str]:
    chosen = (value for name, value in vars(options).items() if name.endswith("_column") and value)
    return {*chain(*ROLES.values()), *(fold(name) for name in chosen if not str(name).isdecimal())}


def count_known(cells: Iterable[str], known: set[str]) -> int:
    return len(known & {fold(cell) for cell in cells if len(cell) < 200})
