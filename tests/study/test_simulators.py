from collections import Counter
from random import Random

import pytest

from discrimine.study.simulators import CVS, SIMULATORS, X11, simulate, swap, walk


def accepts(automaton, trace, state="start"):
    if state == "end":
        return not trace
    moves = [(events.split(), following) for events, following in automaton[state]]
    return any(
        trace[: len(move)] == move and accepts(automaton, trace[len(move) :], to) for move, to in moves
    )


@pytest.mark.parametrize("name", SIMULATORS)
def test_a_seed_gives_one_balanced_set(name):
    runs = simulate(name, 0)
    assert runs == simulate(name, 0) != simulate(name, 1)
    assert Counter(label for _, label in runs) == {"pass": len(runs) / 2, "fail": len(runs) / 2}


@pytest.mark.parametrize("name", ["x11", "cvs_omission", "cvs_ordering", "cvs_mix"])
def test_a_run_fails_when_it_breaks_the_protocol(name):
    for trace, label in simulate(name, 0):
        assert accepts(X11 if name == "x11" else CVS, trace) == (label == "pass")


def test_an_ordering_fault_keeps_every_events_count():
    random = Random(0)
    pairs = [(trace, swap("storeFile")(trace, random)) for trace in (walk(CVS, random) for _ in range(50))]
    struck = [(trace, broken) for trace, broken in pairs if broken]
    assert struck
    assert all(trace != broken and Counter(trace) == Counter(broken) for trace, broken in struck)


def test_mysql_fails_when_the_log_is_out_of_commit_order():
    for trace, label in simulate("mysql", 0):
        logged = [event.replace("log", "commit") for event in trace if "log" in event]
        assert (logged == [event for event in trace if "commit" in event]) == (label == "pass")
