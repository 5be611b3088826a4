"""Seeded stand-ins for the five sets of Lo et al. (KDD 2009) that are not available.

They have a few hundred traces and the kinds of fault that their names suggest, and share nothing more.
Scores on them say how a method copes with such a fault, and decide none of the paper's claims.
"""

from collections.abc import Callable
from functools import partial
from random import Random

Trace = list[str]
Automaton = dict[str, list[tuple[str, str]]]
"""Per state, its moves: the events emitted and the next state. A walk goes from "start" to "end"."""
Fault = Callable[[Trace, Random], Trace | None]
"""Breaks a correct trace, or returns None when the trace offers no place for the fault."""

X11: Automaton = {
    "start": [("XOpenDisplay XCreateWindow XMapWindow", "idle")],
    "idle": [
        ("XNextEvent", "idle"),
        ("XNextEvent XCreateGC", "drawing"),
        ("XNextEvent XCreateGC", "drawing"),
        ("XNextEvent XSetSelectionOwner XGetSelectionOwner", "idle"),
        ("XDestroyWindow XCloseDisplay", "end"),
    ],
    "drawing": [
        ("XDrawLine", "drawing"),
        ("XSetFont XDrawString", "drawing"),
        ("XFlush XFreeGC", "idle"),
    ],
}

CVS: Automaton = {
    "start": [("connect login", "ready")],
    "ready": [
        ("changeDirectory", "ready"),
        ("listFiles", "ready"),
        ("setFileType", "transfer"),
        ("makeDirectory changeDirectory setFileType", "transfer"),
        ("listFiles deleteFile", "ready"),
        ("logout disconnect", "end"),
    ],
    "transfer": [
        ("storeFile rename", "transfer"),
        ("retrieveFile", "transfer"),
        ("appendFile", "transfer"),
        ("completeCommand", "ready"),
    ],
}


def walk(automaton: Automaton, random: Random) -> Trace:
    trace: Trace = []
    state = "start"
    while state != "end":
        events, state = random.choice(automaton[state])
        trace += events.split()
    return trace


def _edit(events: tuple[str, ...], change: Callable[[Trace], Trace]) -> Fault:
    """A fault that changes one of `events`, picked at random, and the event after it."""

    def fault(trace: Trace, random: Random) -> Trace | None:
        places = [index for index, event in enumerate(trace[:-1]) if event in events]
        if not places:
            return None
        place = random.choice(places)
        return trace[:place] + change(trace[place : place + 2]) + trace[place + 2 :]

    return fault


def add(*events: str) -> Fault:
    return _edit(events, lambda pair: [pair[0], *pair])


def omit(*events: str) -> Fault:
    return _edit(events, lambda pair: pair[1:])


def swap(*events: str) -> Fault:
    """Swaps an event with its successor, so the count of every single event stays as it was."""
    return _edit(events, lambda pair: pair[::-1])


def protocol_runs(
    automaton: Automaton, faults: list[Fault], size: int, random: Random
) -> list[tuple[Trace, str]]:
    """Half the runs fail. The fault could strike the others too, so nothing else tells them apart."""
    runs: list[tuple[Trace, str]] = []
    while len(runs) < size:
        trace = walk(automaton, random)
        broken = faults[len(runs) // 2 % len(faults)](trace, random)
        if broken is not None:
            runs.append((broken, "fail") if len(runs) % 2 else (trace, "pass"))
    return runs


def interleave_clients(random: Random) -> Trace:
    """Two clients each commit a few transactions and then log them, with no lock across the two steps."""
    steps = ["begin", "write", "commit", "log"]
    clients = [[f"{step}_{name}" for step in steps] * random.randint(1, 3) for name in "ab"]
    trace = []
    while clients:
        client = random.choice(clients)
        trace.append(client.pop(0))
        clients = [client for client in clients if client]
    return trace


def race_runs(size: int, random: Random) -> list[tuple[Trace, str]]:
    """Half the runs fail: those in which the order of the log is not the order of the commits."""
    runs: list[tuple[Trace, str]] = []
    while len(runs) < size:
        trace = interleave_clients(random)
        commits, logged = (
            [event[-1] for event in trace if event.startswith(step)] for step in ("commit", "log")
        )
        if (commits != logged) == bool(len(runs) % 2):
            runs.append((trace, "fail" if commits != logged else "pass"))
    return runs


_ADDITION = add("login", "rename")
_OMISSION = omit("rename", "setFileType")
_ORDERING = swap("storeFile", "setFileType")

SIMULATORS: dict[str, Callable[[Random], list[tuple[Trace, str]]]] = {
    "x11": partial(protocol_runs, X11, [omit("XFreeGC"), add("XFreeGC"), omit("XGetSelectionOwner")], 250),
    "cvs_omission": partial(protocol_runs, CVS, [_OMISSION], 340),
    "cvs_ordering": partial(protocol_runs, CVS, [_ORDERING], 360),
    "cvs_mix": partial(protocol_runs, CVS, [_ADDITION, _OMISSION, _ORDERING], 360),
    "mysql": partial(race_runs, 102),
}


def simulate(name: str, seed: int) -> list[tuple[Trace, str]]:
    """The traces of a simulated set, each with its label."""
    return SIMULATORS[name](Random(f"{name} {seed}"))
