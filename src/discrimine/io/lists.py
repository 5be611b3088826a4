"""Lists that are written as text: the events, items or trees in one cell or line."""

import ast
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

from discrimine.io.source import Source, brief

CELLS_INSPECTED = 200
WRITTEN_LIST = re.compile(r"""\[\s*(\]$|["']|-?\d+[\s,\]])""")


def split(cell: str, kind: str, separator: str | None) -> Any:
    """The events, items or trees in a cell."""
    if WRITTEN_LIST.match(cell) and cell.endswith("]"):  # what pandas writes for a column of lists
        with suppress(json.JSONDecodeError):
            return json.loads(cell)
        if re.search(r"""['"]\s+['"]""", cell) and not re.search(r"""['"],\s*['"]""", cell):
            raise ValueError("the list has no commas, as when NumPy prints one; save it as a Python list")
        with suppress(SyntaxError, ValueError, MemoryError):
            return ast.literal_eval(cell)
        raise ValueError(f"the list {brief(cell)} cannot be read")
    return _top_brackets(cell) if kind == "trees" else separate(cell, separator)


def separate(cell: str, separator: str | None) -> list[str]:
    """Cut at spaces or at the separator. The empty separator gives the characters."""
    if separator == "":
        return list(cell)
    return [part for raw in cell.split(separator) if (part := raw.strip())] if separator else cell.split()


def _top_brackets(cell: str) -> list[str]:
    """Cut a text of several trees where the brackets close. What is unbalanced is left for the language."""
    depth, cuts = 0, [0]
    for bracket in re.finditer("[()]", cell):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            cuts.append(bracket.end())
    return [tree for start, end in pairwise([*cuts, len(cell)]) if (tree := cell[start:end].strip())]


def refuse_other_separators(source: Source, cells: Iterable[tuple[int, Any]]) -> None:
    """Split at spaces, "a,b,c" would be one event and "a, b, a" three different ones."""
    head = islice(cells, CELLS_INSPECTED)
    texts = {
        place: cell for place, cell in head if isinstance(cell, str) and cell and not WRITTEN_LIST.match(cell)
    }
    for mark in (",", ";", "|", "->"):
        places = [
            place
            for place, cell in texts.items()
            if mark in cell and (cell.count(mark) >= cell.replace(f" {mark}", mark).count(" ") / 2)
            if "(" not in cell
        ]
        if 2 * len(places) > len(texts):
            raise source.error(
                f"{brief(texts[places[0]])} seems to be separated by {mark!r}. "
                f"Pass `separator={mark!r}`, or `separator=' '` if that is part of the names.",
                places[0],
            )
    if len(set(texts.values())) > 0.8 * len(texts) > 8 and not any(" " in cell for cell in texts.values()):
        source.warn("each sample is read as one event. `separator=''` makes each character an event.")
