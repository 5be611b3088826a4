"""A subgraph pattern as one line of text and as a drawing."""

import json
import re
from html import escape
from typing import Any

import networkx as nx
import numpy as np

from discrimine.languages.base import Pattern

EDGE_PIXELS = 52
LETTER_PIXELS = 7.5


def parts(pattern: Any) -> tuple[tuple[Any, ...], tuple[tuple[int, int, Any], ...]]:
    """Check a pattern, which may come from a file or a user, and return its vertex labels and edges."""
    try:
        labels, edges = pattern
        graph = nx.empty_graph(len(labels))
        graph.add_edges_from((a, b) for a, b, _ in edges)
        simple = graph.number_of_edges() == len(edges) and not nx.number_of_selfloops(graph)
        if simple and len(graph) == len(labels) > 0 and nx.is_connected(graph):
            return labels, edges
    except (TypeError, ValueError):
        pass
    raise ValueError(
        f"{pattern!r} is not a subgraph pattern. Write a connected graph as (vertex labels, edges), "
        "such as (('C', 'O'), ((0, 1, 'double'),))."
    )


def as_graph(pattern: Pattern) -> nx.Graph:
    """The pattern as a networkx graph on vertices 0, 1, ..., with the attribute `label`."""
    return labelled_graph(*parts(pattern))


def labelled_graph(labels: Any, edges: Any) -> nx.Graph:
    graph = nx.Graph()
    graph.add_nodes_from((vertex, {"label": label}) for vertex, label in enumerate(labels))
    graph.add_edges_from((a, b, {"label": label}) for a, b, label in edges)
    return graph


def _word(label: Any) -> str:
    plain = isinstance(label, str) and re.fullmatch(r"[\w.+:/]+", label)
    return label if plain else json.dumps(label, ensure_ascii=False)


def as_text(pattern: Pattern) -> str:
    """Write a pattern much as SMILES does: `C#1 -a- C(-b- O) -a- N -a- #1`.

    Branches are in brackets, `#1` marks where a ring closes, and `*` is a vertex without a label.
    """
    graph = as_graph(pattern)
    tree = nx.dfs_tree(graph, 0)
    order = list(tree)
    place = {vertex: i for i, vertex in enumerate(order)}
    closes = {v: [w for w in graph[v] if place[w] < place[v] and not tree.has_edge(w, v)] for v in order}
    marked = sorted({w for ends in closes.values() for w in ends}, key=place.__getitem__)
    marks = {vertex: f"#{i}" for i, vertex in enumerate(marked, 1)}

    def bond(a: int, b: int) -> str:
        label = graph[a][b]["label"]
        return "-" if label is None else f"-{_word(label)}-"

    written: dict[int, str] = {}
    for vertex in reversed(order):
        label = graph.nodes[vertex]["label"]
        branches = [f"{bond(vertex, other)} {marks[other]}" for other in closes[vertex]]
        branches += sorted((f"{bond(vertex, other)} {written.pop(other)}" for other in tree[vertex]), key=len)
        head = ("*" if label is None else _word(label)) + marks.get(vertex, "")
        written[vertex] = " ".join(
            [head + "".join(f"({branch})" for branch in branches[:-1]), *branches[-1:]]
        )
    return written[0]


def as_svg(pattern: Pattern) -> str:
    """Draw a pattern as an inline SVG element in the page's text colour. Labels are escaped."""
    graph = as_graph(pattern)
    names = {v: "" if label is None else str(label) for v, label in graph.nodes(data="label")}
    bonds = {(a, b): "" if label is None else str(label) for a, b, label in graph.edges(data="label")}
    radius = {v: max(11.0, 4 + LETTER_PIXELS * len(name) / 2) if name else 5.0 for v, name in names.items()}
    widest = max(radius.values())
    longest = max(map(len, bonds.values()), default=0)
    at = _layout(graph) * max(EDGE_PIXELS, 2 * widest + LETTER_PIXELS * longest + 12)
    at += widest + 2 - at.min(axis=0)
    width, height = at.max(axis=0) + widest + 2

    shapes = []
    for (a, b), name in bonds.items():
        along = (at[b] - at[a]) / max(1e-9, float(np.linalg.norm(at[b] - at[a])))
        start, end = at[a] + along * radius[a], at[b] - along * radius[b]
        middle = (start + end) / 2
        # The line is broken around its label, so that no background colour has to be assumed.
        gap = along * min(3 + 3 * len(name), 8 / max(abs(along[1]), 1e-9)) if name else 0
        for (x1, y1), (x2, y2) in ((start, middle - gap), (middle + gap, end)):
            shapes.append(f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="currentColor"/>')
        shapes.append(_text(middle, name, 10))
    for vertex, name in names.items():
        shapes.append(
            f'<circle cx="{at[vertex, 0]:.1f}" cy="{at[vertex, 1]:.1f}" r="{radius[vertex]:.1f}" '
            f'stroke="currentColor" fill-opacity="0.08"/>{_text(at[vertex], name, 12)}'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" fill="currentColor" font-family="sans-serif" '
        f'text-anchor="middle"><title>{escape(as_text(pattern))}</title>{"".join(shapes)}</svg>'
    )


def _text(at: Any, words: str, size: int) -> str:
    if not words:
        return ""
    return f'<text x="{at[0]:.1f}" y="{at[1]:.1f}" dy="0.35em" font-size="{size}">{escape(words)}</text>'


def _layout(graph: nx.Graph) -> Any:
    """Positions with edges of length about 1, turned so that the drawing is wider than it is high."""
    if len(graph) < 3:
        return np.array([[0.0, 0.0], [1.0, 0.0]])[: len(graph)]
    placed = nx.kamada_kawai_layout(graph)
    at = np.array([placed[vertex] for vertex in graph])
    at -= at.mean(axis=0)
    at = at @ np.linalg.svd(at, full_matrices=False).Vh.T
    return at / np.median([np.linalg.norm(at[a] - at[b]) for a, b in graph.edges])
