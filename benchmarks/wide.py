"""Inputs of unusual shape, the readers and `explain`, each alone: a search for the slowest path."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.harness import Case, Clock, Setup, Side
from benchmarks.harness.inputs import planted_traces, write_traces
from benchmarks.harness.models import default_fit, planted_split, small_split


def cases(setup: Setup) -> Iterator[Case]:
    shrink = 20 if setup.quick else 1
    for n, length, alphabet, classes in [
        (2_000 // shrink, 100, 5, 2),
        (2_000 // shrink, 100, 5_000, 2),
        (40, 50_000 // shrink, 40, 2),
        (50_000 // shrink, 8, 40, 2),
        (3_000 // shrink, 100, 40, 12),
    ]:
        yield Case(
            f"Default fit: {n:,} traces of about {length:,} events from {alphabet:,}, {classes} classes",
            partial(planted_split, n, length=length, alphabet=alphabet, classes=classes),
            Side("discrimine", default_fit),
            warm_up=small_split,
            limit=40,
        )
    n = 10_000 // shrink
    for name in ("traces.jsonl", "traces.parquet", "traces.csv", "event-log.csv"):
        yield Case(
            f"`read_dataset`: {n:,} traces of about 100 events, {name}",
            partial(planted_traces, n, length=100),
            Side("discrimine", partial(reading, name)),
            warm_up=lambda data: [part[:20] for part in data],
        )
    yield Case(
        f"`explain`: one trace of about {50_000 // shrink:,} events",
        lambda: (*small_split(None)[:2], planted_traces(1, length=50_000 // shrink, alphabet=8)[0][0]),
        Side("discrimine", explaining),
    )


def reading(name: str, data: Any, clock: Clock) -> None:
    from discrimine import read_dataset

    path = write_traces(name, *data)
    with clock:
        found = read_dataset(path)
    if [list(events) for events in found.X] != data[0]:
        raise RuntimeError("The traces read are not those written.")
    clock.note = f"{path.stat().st_size / 1e6:.1f} MB"


def explaining(data: Any, clock: Clock) -> None:
    from discrimine import NDPMine

    X, y, trace = data
    model = NDPMine(refit="wide").fit(X, y)
    with clock:
        table = model.explain(trace)
    clock.note = f"{len(table)} patterns, {table['matches'].map(len).sum():,} matches"
