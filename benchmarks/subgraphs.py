"""Listing frequent subgraphs, beside gBolt. Its own program runs, without the Python wrapper's parsing."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.harness import Case, Clock, Setup, Side, digest
from benchmarks.harness.inputs import read


def cases(setup: Setup) -> Iterator[Case]:
    for title, name, support in [("CPDB", "cpdb", 7), ("MUTAG", "MUTAG", 30), ("PTC_MR", "PTC_MR", 5)]:
        least = 80 if setup.quick else support
        yield Case(
            f"Frequent subgraphs: {title}, in ≥ {least} graphs",
            partial(load, setup, name, least),
            Side("discrimine", ours),
            [Side("gBolt", gbolt, peer_environment=True)],
            goal="3×",
        )


def load(setup: Setup, name: str, support: int) -> Any:
    """Graphs as (vertex labels, edges), with the whole numbers for labels that gBolt needs."""
    graphs = []
    for graph in read(setup.public(name))[0]:
        number = {vertex: i for i, vertex in enumerate(graph)}
        edges = [(number[a], number[b], int(label)) for a, b, label in graph.edges(data="label")]
        graphs.append(([int(label) for _, label in graph.nodes(data="label")], edges))
    return graphs, support


def shape(labels: Any, edges: Any, support: int) -> Any:
    """What two miners must agree on, however they number a pattern's vertices."""
    degree = Counter(vertex for edge in edges for vertex in edge[:2])
    return support, sorted((label, sorted((labels[v], degree[v]) for v in ends)) for *ends, label in edges)


def ours(data: Any, clock: Clock) -> Any:
    from discrimine import mine
    from discrimine.languages.subgraph_display import labelled_graph

    graphs = [labelled_graph(*graph) for graph in data[0]]
    with clock:
        table = mine(graphs, "subgraph", min_support=data[1], binary=True)
    table = table[table["size"] > 1]
    clock.note = f"{len(table):,} patterns"
    return digest(shape(*p, s) for p, s in zip(table["pattern"], table["support"].tolist(), strict=True))


def gbolt(data: Any, clock: Clock) -> Any:
    graphs, support = data
    with Path("graphs").open("w") as file:
        for index, (labels, edges) in enumerate(graphs):
            print("t #", index, file=file)
            file.writelines(f"v {vertex} {label}\n" for vertex, label in enumerate(labels))
            file.writelines(f"e {a} {b} {label}\n" for a, b, label in edges)
    program = Path(find_spec("fast_gspan").origin).parent / "vendor/gbolt/build/gbolt"
    clock.run(program, "-i", "graphs", "-o", "found", "-s", (support + 0.5) / len(graphs), "--dfs")
    return digest(map(parse, Path("found.t0").read_text().split("t #")[1:]))


def parse(block: str) -> Any:
    head, *lines = (line.split() for line in block.strip().splitlines())
    labels = [int(line[2]) for line in lines if line[0] == "v"]
    edges = [(int(line[1]), int(line[2]), int(line[4])) for line in lines if line[0] == "e"]
    return shape(labels, edges, int(head[2]))
