"""Listing frequent subtrees, and counting given ones. FREQT has no package, so these rows have no peer."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.harness import ROOT, Case, Clock, Setup, Side, digest
from benchmarks.harness.inputs import read

PRESIDENTS = ROOT / "tests/languages/clinton_obama.jsonl.gz"
"""The trees in which FREQT finds 49,432 subtrees at a support of 1%."""


def cases(setup: Setup) -> Iterator[Case]:
    def documents() -> Any:
        return read(PRESIDENTS)[0]

    support = 0.2 if setup.quick else 0.01
    where = f"Clinton and Obama, in {support:.0%} of 4,000 trees"
    for title, work, goal in (
        (f"Frequent subtrees: {where}", partial(listing, support, False), "under 0.75 s"),
        (f"Closed subtrees: {where}", partial(listing, support, True), ""),
        ("Counting 300 given subtrees in 4,000 trees", counting, ""),
    ):
        yield Case(title, documents, Side("discrimine", work), goal=goal)


def listing(support: float, closed: bool, documents: Any, clock: Clock) -> Any:
    from discrimine import mine

    with clock:
        found = mine(documents, "subtree", min_support=support, closed=closed)
    clock.note = f"{len(found):,} patterns, from bracket strings to bracket strings"
    return digest(zip(found["pattern"], found["support"].tolist(), strict=True))


def counting(documents: Any, clock: Clock) -> Any:
    from discrimine import mine
    from discrimine.languages.subtree import Subtree

    patterns = mine(documents, min_support=0.05)["pattern"].sample(300, random_state=0).tolist()
    with clock:
        vectors = Subtree().index(documents).count(patterns)
    return int(vectors.counts.sum())
