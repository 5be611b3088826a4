"""Listing frequent item sets, beside Borgelt's miners in pyfim."""

import csv
import gzip
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.harness import Case, Clock, Setup, Side, digest


def cases(setup: Setup) -> Iterator[Case]:
    peers = [
        Side(f"pyfim {name}", partial(pyfim, name), peer_environment=True) for name in ("fpgrowth", "eclat")
    ]
    for title, name, support in [("mushroom", "mushroom.csv.gz", 1625), ("splice", "splice.csv.gz", 80)]:
        least = 3 * support if setup.quick else support
        yield Case(
            f"Frequent item sets: {title}, in ≥ {least:,} rows",
            partial(load, setup, name, least),
            Side("discrimine", ours),
            peers,
        )


def load(setup: Setup, name: str, support: int) -> Any:
    """A basket per row, with an item per column and value. The class counts as a column."""
    ids: dict[Any, int] = {}
    with gzip.open(setup.resource(name), "rt", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [[ids.setdefault(cell, len(ids)) for cell in enumerate(row)] for row in rows], support


def answer(data: Any, found: Any) -> Any:
    # pyfim leaves out the sets that every basket holds.
    return digest((sorted(items), support) for items, support in found if support < len(data[0]))


def ours(data: Any, clock: Clock) -> Any:
    from discrimine import mine

    with clock:
        table = mine(data[0], "itemset", min_support=data[1])
    clock.note = f"{len(table):,} patterns"
    return answer(data, zip(table["pattern"], table["support"].tolist(), strict=True))


def pyfim(miner: str, data: Any, clock: Clock) -> Any:
    import fim

    with clock:
        found = getattr(fim, miner)(data[0], supp=-data[1])
    return answer(data, found)
