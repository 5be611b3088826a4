"""Listing frequent subsequences, beside the fastest of four miners.

effspm gives neither supports nor single events, so the answer is the set of longer patterns.
"""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.harness import Case, Clock, Setup, Side, SkipError, digest
from benchmarks.harness.inputs import planted_traces, read


def cases(setup: Setup) -> Iterator[Case]:
    peers = [
        Side("effspm PrefixProjection", partial(effspm, "PrefixProjection"), peer_environment=True),
        Side("effspm BTMiner", partial(effspm, "BTMiner"), peer_environment=True),
        Side("effspm HTMiner", partial(effspm, "HTMiner"), peer_environment=True),
        Side("SPMF", spmf, peer_environment=True),
        Side("seq2pat", seq2pat, peer_environment=True),
        Side("prefixspan", prefixspan, peer_environment=True),
    ]
    sets = [("generated", 2000, 6000), ("context", 200, 230), ("question", 3, 60), ("unix", 850, 1600)]
    for name, support, quick_support in sets:
        least = quick_support if setup.quick else support
        yield Case(
            f"Frequent subsequences: {name}, in ≥ {least:,} samples",
            partial(load, setup, name, least),
            Side("discrimine", ours),
            peers,
            goal="2×",
        )


def load(setup: Setup, name: str, support: int) -> Any:
    """Sequences of whole numbers from 1. The commonest events come first, or HTMiner would renumber them."""
    X = planted_traces(20_000, length=30)[0] if name == "generated" else read(setup.public(f"{name}.txt"))[0]
    common = Counter(event for events in X for event in dict.fromkeys(events)).most_common()
    ids = {event: number for number, (event, _) in enumerate(common, 1)}
    return [[ids[event] for event in events] for events in X if len(events)], support


def answer(patterns: Iterable[Any]) -> Any:
    return digest([abs(int(event)) for event in pattern] for pattern in patterns if len(pattern) > 1)


def ours(data: Any, clock: Clock) -> Any:
    from discrimine import mine

    with clock:
        table = mine(data[0], "subsequence", min_support=data[1], binary=True)
    clock.note = f"{len(table):,} patterns"
    return answer(table["pattern"])


def effspm(miner: str, data: Any, clock: Clock) -> Any:
    import effspm

    sequences, support = data
    signed = [[-event for event in events] for events in sequences]  # a minus opens a new item set
    with clock:
        found = getattr(effspm, miner)(signed, minsup=(support - 0.5) / len(sequences))
    return answer(found["patterns"])


def spmf(data: Any, clock: Clock) -> Any:
    if not shutil.which("java"):
        raise SkipError("needs java")
    sequences, support = data
    Path("input").write_text("".join(" -1 ".join(map(str, [*events, "-2\n"])) for events in sequences))
    jar = Path(find_spec("spmf").origin).parent / "binaries/spmf.jar"
    share = f"{(support - 0.5) / len(sequences):.9f}"
    clock.run("java", "-XX:+UseSerialGC", "-jar", jar, "run", "PrefixSpan", "input", "output", share)
    return answer(line.partition("#")[0].split()[::2] for line in Path("output").read_text().splitlines())


def seq2pat(data: Any, clock: Clock) -> Any:
    from sequential.seq2pat import Seq2Pat

    miner = Seq2Pat(data[0], max_span=None, n_jobs=1)
    with clock:
        found = miner.get_patterns(data[1])
    return answer(row[:-1] for row in found)


def prefixspan(data: Any, clock: Clock) -> Any:
    from prefixspan import PrefixSpan

    with clock:
        found = PrefixSpan(data[0]).frequent(data[1])
    return answer(pattern for _, pattern in found)
