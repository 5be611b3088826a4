"""The page that `explain` writes: one sample, with the matches of each pattern highlighted."""

from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np
import pandas as pd

MOST_VERTICES_DRAWN = 400


@dataclass
class Unit:
    """An event, sentence, item or vertex of the sample."""

    name: Any
    text: str
    patterns: list[int] = field(default_factory=list)
    """The rows of the patterns that match here."""
    share: float = 0.0
    """Its part of their contributions."""
    colour: str = "transparent"


def render(model: Any, kind: str, sample: Any, verdict: pd.Series, **tables: pd.DataFrame) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    template = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    shared = {"verdict": verdict, "kind": kind, "method": type(model).__name__}
    if "parts" not in tables:
        return template.render(**shared, parts=None, tables=tables)
    parts = tables["parts"]
    as_set = model.languages_[0].name == "itemset"
    units = _units(sample, "items" if as_set and kind == "events" else kind, parts)
    # Orange is whatever speaks for the verdict, and blue whatever speaks against it.
    sign = -1 if len(model.classes_) == 2 and verdict["prediction"] == model.classes_[0] else 1
    _mark(units, parts, sign)
    drawn = kind == "graphs" and 0 < len(sample) <= MOST_VERTICES_DRAWN
    return template.render(
        **shared,
        parts=parts.to_dict("records"),
        absent=tables["absent"].to_dict("records"),
        draw=getattr(model.languages_[0], "draw", None),
        sign=sign,
        largest=max(parts["contribution"].abs(), default=0) or 1,
        intercept=verdict["score"] - parts["contribution"].sum(),
        units=list(units.values()),
        drawing=_drawing(sample) if drawn else None,
    )


def _units(sample: Any, kind: str, parts: pd.DataFrame) -> dict[Any, Unit]:
    if kind == "graphs":
        return {node: Unit(node, label or "") for node, label in sample.nodes(data="label")}
    if kind in ("events", "trees"):
        return {place: Unit(place + 1, str(entry)) for place, entry in enumerate(sample)}
    matched = [item for matches in parts["matches"] for match in matches for item in match]
    items = dict.fromkeys(matched) if kind == "table" else sorted(set(sample), key=str)
    return {item: Unit("", str(item)) for item in items}


def _mark(units: dict[Any, Unit], parts: pd.DataFrame, sign: int) -> None:
    for row, (contribution, matches) in enumerate(zip(parts["contribution"], parts["matches"], strict=True)):
        places = {place for match in matches for place in match}
        for place in places:
            units[place].patterns.append(row)
            units[place].share += contribution / len(places)
    largest = max((abs(unit.share) for unit in units.values()), default=0) or 1
    for unit in units.values():
        if unit.patterns:
            hue = "230,97,1" if sign * unit.share > 0 else "44,123,182"
            unit.colour = f"rgba({hue},{0.06 + 0.64 * abs(unit.share) / largest:.2f})"


def _drawing(graph: Any) -> dict[str, Any]:
    import networkx

    side = max(320, 90 * np.sqrt(len(graph)))
    lay_out = networkx.kamada_kawai_layout if networkx.is_connected(graph) else networkx.circular_layout
    spots = {
        node: (side / 2 + (side / 2 - 20) * spot).round(1).tolist() for node, spot in lay_out(graph).items()
    }
    edges = [(*spots[u], *spots[v], label or "") for u, v, label in graph.edges(data="label")]
    return {"side": round(side), "spots": spots, "edges": edges}
