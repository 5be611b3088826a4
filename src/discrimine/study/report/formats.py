"""A section's tables as CSV, Markdown and LaTeX. In each, a user's text stays text."""

import csv
import io
import re
from itertools import groupby
from typing import Any

Table = dict[str, Any]
MISSING = "–"
LATEX = {
    **{letter: "\\" + letter for letter in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"},
    **{"±": r"$\pm$", "×": r"$\times$", "−": "$-$", "–": "--", "≤": r"$\le$", "≥": r"$\ge$", "†": r"\dag{}"},
    **{"θ": r"$\theta$", "δ": r"$\delta$", "ν": r"$\nu$", "γ": r"$\gamma$", "→": r"$\to$", "\n": " "},
}


def figure(value: float, digits: int) -> str:
    """A number as the report prints it."""
    return f"{value:z,.{digits}f}".replace("-", "−")


def aside(cell: dict[str, Any]) -> str:
    """What stands beside a number: its spread or its interval."""
    if cell["interval"]:
        return "[{}, {}]".format(*(figure(end, cell["digits"]) for end in cell["interval"]))
    return "" if cell["spread"] is None else f"± {figure(cell['spread'], cell['digits'])}"


def column_groups(table: Table) -> list[tuple[str, int]]:
    """The upper row of the header as (title, columns spanned), or nothing when no column has a group."""
    groups = [group for group, _ in table["columns"]]
    return [(group, len(list(run))) for group, run in groupby(groups)] if any(groups) else []


def is_numeric(table: Table) -> list[bool]:
    return [any(isinstance(row[at], dict) for row in table["rows"]) for at in range(len(table["columns"]))]


def _titles(table: Table) -> list[str]:
    return [f"{group}: {title}" if group else title for group, title in table["columns"]]


def _text(cell: Any, escape: Any, bold: str) -> str:
    if not isinstance(cell, dict):
        return escape(MISSING if cell is None else cell)
    value = escape(figure(cell["value"], cell["digits"]))
    quoted = "" if cell["quoted"] is None else f"({figure(cell['quoted'], cell['digits'])})"
    parts = [bold % value if cell["best"] else value, escape(aside(cell)), escape(quoted)]
    return " ".join(part for part in parts if part)


def escape_markdown(text: str) -> str:
    # An underscore inside a word is no emphasis, and names are easier to read without a backslash.
    return re.sub(r"[\\`*<>|&~$]|\](?=[(\[])|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def to_markdown(table: Table) -> str:
    lines = [
        [escape_markdown(title) for title in _titles(table)],
        ["---:" if numeric else "---" for numeric in is_numeric(table)],
        *([_text(cell, escape_markdown, "**%s**") for cell in row] for row in table["rows"]),
    ]
    return f"{escape_markdown(table['caption'])}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _escape_latex(text: str) -> str:
    return "".join(LATEX.get(letter, letter) for letter in text)


def to_latex(table: Table) -> str:
    """A float that needs the booktabs package."""
    body = [
        " & ".join(_text(cell, _escape_latex, r"\textbf{%s}") for cell in row) + r" \\"
        for row in table["rows"]
    ]
    if table["footer"]:
        body.insert(-table["footer"], r"\midrule")
    groups = [
        rf"\multicolumn{{{span}}}{{c}}{{{_escape_latex(title)}}}" for title, span in column_groups(table)
    ]
    header = [groups, [_escape_latex(title) for _, title in table["columns"]]]
    alignment = "".join("r" if numeric else "l" for numeric in is_numeric(table))
    lines = [
        r"\begin{table}",
        rf"\caption{{{_escape_latex(table['caption'])}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        *(" & ".join(row) + r" \\" for row in header if row),
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def to_csv(table: Table) -> str:
    """Numbers are not rounded, and a spread, an interval or a quoted figure has columns of its own."""
    columns: list[list[Any]] = []
    for at, title in enumerate(_titles(table)):
        cells = [_fields(row[at]) for row in table["rows"]]
        for suffix in dict.fromkeys(["", *(suffix for cell in cells for suffix in cell)]):
            columns.append([title + suffix, *(cell.get(suffix) for cell in cells)])
    text = io.StringIO()
    rows = ([_inert(value) for value in row] for row in zip(*columns, strict=True))
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _fields(cell: Any) -> dict[str, Any]:
    if not isinstance(cell, dict):
        return {"": cell}
    low, high = cell["interval"] or (None, None)
    fields = {"": cell["value"], " sd": cell["spread"], " low": low, " high": high, " paper": cell["quoted"]}
    return {suffix: value for suffix, value in fields.items() if value is not None}


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value
