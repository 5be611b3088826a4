"""Graphs from gSpan text, TU folders and native records. networkx loads only when a graph is read."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from discrimine.io.options import ReadOptions
from discrimine.io.samples import Draft
from discrimine.io.source import Source, brief, spell


def _new_graph() -> Any:
    import networkx

    return networkx.Graph()


def _labelled(label: Any) -> dict[str, str]:
    return {"label": spell(label)} if spell(label) else {}


def _add_vertex(graph: Any, vertex: int, label: Any = None) -> None:
    if vertex in graph:
        raise ValueError(f"vertex {vertex} is listed twice")
    graph.add_node(vertex, **_labelled(label))


def _add_edge(graph: Any, u: int, v: int, label: Any = None) -> None:
    """Add an edge. Many files list it once in each direction."""
    if u not in graph or v not in graph:
        raise ValueError(f"edge {u}-{v} ends at a vertex that its graph does not have")
    if graph.has_edge(u, v) and graph.edges[u, v] != _labelled(label):
        raise ValueError(f"edge {u}-{v} has two labels; directed graphs and multigraphs are not supported")
    graph.add_edge(u, v, **_labelled(label))


def _whole(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise ValueError(f"expected a whole number, got {brief(text)}") from None


def graph_record(graph: Any) -> dict[str, Any]:
    """The native form: the vertices' labels, and edges as [position, position, label]."""
    if graph.is_directed() or graph.is_multigraph():
        raise ValueError("Directed graphs and multigraphs cannot be written.")
    place = {node: k for k, node in enumerate(graph)}
    return {
        "nodes": [spell(label) or None for _, label in graph.nodes(data="label")],
        "edges": [[place[u], place[v], spell(label) or None] for u, v, label in graph.edges(data="label")],
    }


def graph_from_record(record: Any) -> Any:
    if not isinstance(record, dict) or not all(isinstance(record.get(k), list) for k in ("nodes", "edges")):
        raise ValueError(
            f'expected {{"nodes": ["C", "O"], "edges": [[0, 1, "double"]]}}, got {brief(record)}'
        )
    graph = _new_graph()
    for vertex, label in enumerate(record["nodes"]):
        _add_vertex(graph, vertex, label)
    for edge in record["edges"]:
        if not isinstance(edge, list) or len(edge) not in (2, 3):
            raise ValueError(f"an edge is two positions and perhaps a label, got {brief(edge)}")
        _add_edge(graph, *edge)
    return graph


def read_gspan(source: Source, options: ReadOptions) -> Draft:
    """`t # ID [CLASS]` starts a graph, and `t # -1` alone ends the file. `v ID LABEL`, `e FROM TO LABEL`."""
    graphs: list[Any] = []
    ids: list[str] = []
    labels, places = [], []
    for place, line in source.lines():
        tag, *fields = line.split()
        try:
            if tag == "t":
                fields = " ".join(fields).removeprefix("#").split()
                if fields == ["-1"]:
                    continue
                ids.append(fields[0] if fields else str(len(ids)))
                labels.append(fields[1] if len(fields) > 1 and fields[1] != "*" else "")
                graphs.append(_new_graph())
                places.append(place)
            elif tag == "v" and graphs and len(fields) in (1, 2):
                _add_vertex(graphs[-1], _whole(fields[0]), *fields[1:])
            elif tag in ("e", "u") and graphs and len(fields) in (2, 3):
                _add_edge(graphs[-1], _whole(fields[0]), _whole(fields[1]), *fields[2:])
            elif not tag.startswith(("#", "%")):
                raise ValueError(
                    f"expected 't # ID CLASS', 'v ID LABEL' or 'e FROM TO LABEL', got {brief(line)}"
                )
        except ValueError as error:
            raise source.error(f"{error}.", place) from None
    # Miners never read the id, so published files may give every graph the same one.
    return Draft(source, "graphs", graphs, labels, ids if len(set(ids)) > 1 else None, places=places)


def tu_edge_files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("[!.]*_A.txt")) if _beside(path, "graph_indicator").exists()]


def _beside(edges: Path, part: str) -> Path:
    return edges.with_name(f"{edges.name.removesuffix('A.txt')}{part}.txt")


def read_tu(source: Source, options: ReadOptions) -> Draft:
    """A folder with NAME_A.txt, NAME_graph_indicator.txt, and perhaps labels of graphs, nodes and edges."""
    found = tu_edge_files(source.path if source.path.is_dir() else source.path.parent)
    if len(found) != 1:
        raise source.error("a TU folder holds one NAME_A.txt and its NAME_graph_indicator.txt.")

    def part(name: str) -> Source:
        return Source(_beside(found[0], name), options.encoding)

    graphs: dict[int, Any] = {}
    owners: dict[int, Any] = {}
    for vertex, (place, line, label) in enumerate(
        _with_labels(part("graph_indicator"), part("node_labels")), 1
    ):
        if not line.isdecimal() or len(line) > 18:
            raise part("graph_indicator").error(f"expected a graph's number, got {brief(line)}.", place)
        if int(line) not in graphs:
            graphs[int(line)] = _new_graph()
        owners[vertex] = graphs[int(line)]
        _add_vertex(owners[vertex], vertex, label)
    for place, line, label in _with_labels(part("A"), part("edge_labels")):
        try:
            if len(ends := [_whole(end) for end in line.replace(",", " ").split()]) != 2:
                raise ValueError(f"expected two vertices, got {brief(line)}")
            _add_edge(owners.get(ends[0], ()), ends[0], ends[1], label)
        except ValueError as error:
            raise part("A").error(f"{error}.", place) from None
    numbers = sorted(graphs)
    labels = _tu_labels(part("graph_labels"), len(graphs), "graphs")
    return Draft(source, "graphs", [graphs[k] for k in numbers], labels, list(map(str, numbers)))


def _with_labels(entries: Source, labels: Source) -> Iterator[tuple[int, str, str]]:
    lines = list(entries.lines())
    names = _tu_labels(labels, len(lines), f"lines in {entries.path.name}")
    return ((place, line, name) for (place, line), name in zip(lines, names, strict=True))


def _tu_labels(source: Source, n: int, what: str) -> list[str]:
    labels = [line for _, line in source.lines()] if source.path.exists() else [""] * n
    if len(labels) != n:
        raise source.error(f"there are {len(labels):,} labels for {n:,} {what}.")
    return labels
