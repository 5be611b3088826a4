"""Default fits on more and more distinct traces, and two threads beside one."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.harness import Case, Clock, Setup, Side, digest
from benchmarks.harness.inputs import read
from benchmarks.harness.models import default_fit, planted_split, small_split


def cases(setup: Setup) -> Iterator[Case]:
    shrink = 50 if setup.quick else 1
    two_threads = Side("n_jobs=2", partial(default_fit, n_jobs=2), cores=2)
    yield Case(
        f"Two threads: default fit, {5_000 // shrink:,} traces",
        partial(planted_split, 5_000 // shrink),
        two_threads,
        [Side("n_jobs=1", default_fit)],
        goal="1.6× wall",
        warm_up=small_split,
    )
    size = 3 if setup.quick else 5
    yield Case(
        f"Two threads: `mine`, schedule, iterative, support ≥ 133, size ≤ {size}",
        lambda: (read(setup.resource("siemens/schedule.jsonl.gz"))[0], size),
        Side("n_jobs=2", partial(listing, 2), cores=2),
        [Side("n_jobs=1", partial(listing, 1))],
        goal="1.6× wall",
        warm_up=lambda data: (data[0], 2),
    )
    for n, goal in [
        (5_000, ""),
        (50_000, "at most 12 times the row above"),
        (100_000, "300 s wall, 4,000 MB"),
    ]:
        yield Case(
            f"Default fit on two cores: {n // shrink:,} traces of about 300 events",
            partial(planted_split, n // shrink),
            two_threads,
            goal=goal,
            warm_up=small_split,
            limit=400,
        )


def listing(n_jobs: int, data: Any, clock: Clock) -> Any:
    from discrimine import mine

    with clock:
        table = mine(data[0], "iterative", min_support=133, max_size=data[1], n_jobs=n_jobs)
    clock.note = f"{len(table):,} patterns"
    return digest(enumerate(zip(table["pattern"], table["support"].tolist(), strict=True)))
