"""How long the command takes to start, and what compiling every kernel costs on first use."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.harness import Case, Clock, Setup, Side
from benchmarks.harness.inputs import write_traces
from benchmarks.harness.models import small_split

COMMAND = Path(sys.executable).with_name("discrimine")


def cases(setup: Setup) -> Iterator[Case]:
    yield Case("`discrimine --help`", tuple, Side("discrimine", show_help), goal="0.3 s")
    yield Case(
        "`discrimine predict`, 50 traces", lambda: small_split(None), Side("discrimine", predict), goal="2 s"
    )
    yield Case(
        "First use of everything, less a second use",
        lambda: not setup.quick,
        Side("discrimine", first_use),
        goal="30 s",
        warm_up=lambda _: False,
    )


def show_help(_: Any, clock: Clock) -> None:
    clock.run(COMMAND, "--help")


def predict(data: Any, clock: Clock) -> None:
    from discrimine import NDPMine, save_model

    if not Path("model.json").exists():
        save_model(NDPMine().fit(*data[:2]), "model.json")
    clock.run(COMMAND, "predict", "model.json", write_traces("new.jsonl", *data[2:]))


def first_use(cold: bool, clock: Clock) -> None:
    """Use everything twice with an empty cache of kernels. The difference is the compilation."""
    with TemporaryDirectory() as cache:
        command = sys.executable, "-c", "from benchmarks.startup import use_everything; use_everything()"
        environment = os.environ | ({"NUMBA_CACHE_DIR": cache} if cold else {})
        again = Clock(clock.limit)
        clock.run(*command, env=environment)
        again.run(*command, env=environment)
    clock.cpu -= again.cpu
    clock.wall -= again.wall
    clock.note = f"the second took {again.wall:.1f} s"


def use_everything() -> None:
    import networkx as nx
    import numpy as np

    from discrimine import GAKNN, MMRFS, DDPMine, NDPMine, SoftMine, mine

    y = [0, 1] * 10
    events = [list("abca" if label else "acbd") + ["e"] * (i // 2) for i, label in enumerate(y)]
    trees = [["(S (A) (B))" if label else "(S (B) (A))"] * (1 + i // 2) for i, label in enumerate(y)]
    graphs = [(nx.cycle_graph if label else nx.star_graph)(3 + i // 8) for i, label in enumerate(y)]
    sets = [set(sample) for sample in events]
    on_events = [(name, events) for name in ("iterative", "ngram", "subsequence")]
    for language, X in [*on_events, ("itemset", sets), ("subtree", trees), ("subgraph", graphs)]:
        mine(X, language, max_size=4, closed=True)
        NDPMine(language, max_size=4).fit(X, y).explain(X[1])
    for method in (SoftMine, DDPMine, MMRFS):
        method(max_size=3).fit(events, y).predict(events)
    table = np.random.default_rng(0).random((len(y), 4))
    for X in (table, (3 * table).astype(int).astype(str)):
        GAKNN(generations=4).fit(X, y).predict(X)
