"""Hierarchies of a column's categories, and the levels at which the column can be read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np


def spell(value: Any) -> str:
    """A category's name. 3, 3.0 and "3" are one category, as a gap or a CSV file turns one into another."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


@dataclass
class Level:
    """The categories replaced by their ancestors `height` steps up one hierarchy."""

    hierarchy: int
    height: int
    ancestors: dict[str, str]

    def read(self, names: list[str | None]) -> list[str | None]:
        return [None if name is None else self.ancestors.get(name, name) for name in names]


def levels(column: str, hierarchies: Any, seen: list[str | None]) -> list[Level]:
    """The levels above the categories themselves that still tell some of the `seen` ones apart.

    A hierarchy maps each name to its parent. A name without a parent stands for itself at all heights.
    """
    hierarchies = [hierarchies] if isinstance(hierarchies, Mapping) else hierarchies
    if not isinstance(hierarchies, list | tuple) or not all(_is_hierarchy(each) for each in hierarchies):
        raise ValueError(
            f"The taxonomy of {column!r} must map each category to its parent, as in "
            "{'Buick': 'GM', 'GM': 'domestic'}, or be a list of such maps."
        )
    found = []
    for number, hierarchy in enumerate(hierarchies):
        parents = {spell(child): spell(up) for child, up in hierarchy.items() if spell(child) != spell(up)}
        if parents.keys().isdisjoint(seen):
            raise ValueError(f"A hierarchy of {column!r} names none of its categories, such as {seen[0]!r}.")
        level = Level(number, 1, parents)
        while True:
            if any(child == ancestor for child, ancestor in level.ancestors.items()):
                raise ValueError(f"A hierarchy of {column!r} has a cycle: a name is its own ancestor.")
            if len(set(level.read(seen))) > 1:
                found.append(level)
            higher = {child: parents.get(up, up) for child, up in level.ancestors.items()}
            if higher == level.ancestors:
                break
            level = Level(number, level.height + 1, higher)
    if len(found) > 255:
        raise ValueError(f"The hierarchies of {column!r} have {len(found)} levels; the limit is 255.")
    return found


def _is_hierarchy(candidate: Any) -> bool:
    return isinstance(candidate, Mapping) and all(np.isscalar(parent) for parent in candidate.values())
