"""Keeping users' text from becoming a formula when a spreadsheet opens a CSV file."""

import re
from typing import Any

FORMULA = re.compile(r"\s*[-+=@]|[\t\r]")
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def as_text(cell: Any) -> Any:
    """Put an apostrophe before what a spreadsheet would evaluate. A label such as -1 is left alone."""
    risky = isinstance(cell, str) and FORMULA.match(cell) and not NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell
