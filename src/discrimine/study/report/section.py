"""A section of the report: text, tables, figures and claims, kept as JSON until the page is put together."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

Verdict = Literal["reproduced", "not reproduced", "inconclusive"]


@dataclass(frozen=True)
class Number:
    """A table cell. Pages round it to `digits`, and CSV files keep it whole."""

    value: float
    digits: int = 1
    spread: float | None = None
    """A standard deviation, shown after ±."""
    interval: tuple[float, float] | None = None
    best: bool = False
    quoted: float | None = None
    """The paper's figure, shown in brackets."""


@dataclass(frozen=True)
class Claim:
    """A row of the table at the top of the report."""

    paper: str
    claim: str
    reported: str
    """The paper's figure."""
    measured: str
    """Ours, with its interval."""
    verdict: Verdict
    rule: str
    """How the verdict follows from the measurement."""


@dataclass
class Section:
    """All text is plain, so a user's names stay text. Only paragraphs know markup: `code` in backticks."""

    name: str
    title: str
    blocks: list[dict[str, Any]] = field(default_factory=list)
    claims: list[dict[str, Any]] = field(default_factory=list)

    def heading(self, text: str) -> None:
        self.blocks.append({"type": "heading", "text": text})

    def text(self, text: str) -> None:
        self.blocks.append({"type": "text", "text": text})

    def table(
        self,
        name: str,
        caption: str,
        columns: Sequence[str | tuple[str, str]],
        rows: Sequence[Sequence[str | int | Number | None]],
        footer: int = 0,
        folded: bool = False,
    ) -> None:
        """Add a table, which also goes out as results/tables/NAME.csv, .md and .tex.

        A column is a title or (group, title). The last `footer` rows are set apart, as means are.
        A `folded` table is detail: it opens on a click and stays out of docs/results.md.
        """
        self.blocks.append(
            {
                "type": "table",
                "name": name,
                "caption": caption,
                "columns": [["", column] if isinstance(column, str) else list(column) for column in columns],
                "rows": [[_cell(cell) for cell in row] for row in rows],
                "footer": footer,
                "folded": folded,
            }
        )

    def figure(self, name: str, caption: str, svg: str) -> None:
        """Add a figure, which also goes out as results/figures/NAME.svg. `plots.to_svg` makes the text."""
        self.blocks.append({"type": "figure", "name": name, "caption": caption, "svg": svg})

    def gallery(self, title: str, cards: list[dict[str, Any]], folded: bool = False) -> None:
        """Add cards of patterns: each has a `text`, `notes`, `means` by class, and perhaps an `svg`."""
        self.blocks.append({"type": "gallery", "title": title, "cards": cards, "folded": folded})

    def claim(self, claim: Claim) -> None:
        self.claims.append(asdict(claim))

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), default=lambda scalar: scalar.item()), encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> "Section":
        return cls(**json.loads(path.read_bytes()))


def _cell(cell: str | int | Number | None) -> str | dict[str, Any] | None:
    if cell is None or isinstance(cell, str):
        return cell
    number = cell if isinstance(cell, Number) else Number(cell, digits=0)
    return None if math.isnan(number.value) else asdict(number)
