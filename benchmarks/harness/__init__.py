"""What a comparison is made of. The peers' environment loads this too, so it uses no other package."""

import hashlib
import operator
import os
import resource
import signal
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


class SkipError(Exception):
    """A case or a side cannot run here, for the reason given."""


def _cpu_seconds() -> float:
    """Of this process and its finished children: seq2pat mines in a child."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


class Clock:
    """Measures the code inside `with clock:`, or a program given to `run`. All else is free."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.cpu = self.wall = 0.0
        self.peak = 0
        self.note = ""
        """A few words for the table, such as an accuracy."""

    def __enter__(self) -> None:
        Path("/proc/self/clear_refs").write_text("5")  # forget the peak of preparing
        self._start()
        self.cpu -= _cpu_seconds()

    def __exit__(self, *_: object) -> None:
        self.cpu += _cpu_seconds()
        self._stop()
        status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
        of_children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        self.peak = max(self.peak, 1024 * int(status["VmHWM"].split()[0]), 1024 * of_children)

    def run(self, *command: Any, **options: Any) -> None:
        self._start()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **options)
        _, status, usage = os.wait4(process.pid, 0)
        self._stop()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        self.cpu += usage.ru_utime + usage.ru_stime
        self.peak = max(self.peak, 1024 * usage.ru_maxrss)

    def _start(self) -> None:
        # The alarm has no handler, so it ends the process even inside compiled code.
        signal.setitimer(signal.ITIMER_REAL, self.limit)
        self.wall -= time.perf_counter()

    def _stop(self) -> None:
        self.wall += time.perf_counter()
        signal.setitimer(signal.ITIMER_REAL, 0)


@dataclass(frozen=True)
class Side:
    """One contestant: `work(data, clock)` returns its answer as JSON-ready values.

    `work` is a module-level function, or a `functools.partial` of one, and imports what it needs itself. It
    runs in a process of its own, in an empty working folder.
    """

    name: str
    work: Callable[[Any, Clock], Any]
    peer_environment: bool = False
    cores: int = 1


@dataclass(frozen=True)
class Case:
    """One row of the table."""

    title: str
    data: Callable[[], Any]
    """Builds the input, off the clock. It is pickled, so for peers it holds no object of discrimine's."""
    ours: Side
    peers: Sequence[Side] = ()
    """The fastest is reported. Put the likeliest first: the rest are stopped once they fall behind."""
    goal: str = ""
    same: Callable[[Any, Any], bool] | None = operator.eq
    """Whether our answer and a peer's agree. None for different methods, which note their scores instead."""
    warm_up: Callable[[Any], Any] | None = None
    """Cuts a small input from the data, to load kernels with. Without it our first run is discarded."""
    for_peers: Callable[[Any], Any] | None = None
    """Turns the data into the peers' input, where that differs. It is off the clock too."""
    limit: float = 120
    """Seconds after which a run is stopped."""


@dataclass(frozen=True)
class Setup:
    quick: bool
    """Use tiny inputs."""
    data: Path

    def public(self, name: str) -> Path:
        """The file or folder of a public set."""
        found = next(iter(sorted(self.data.rglob(name), key=lambda path: -len(path.parts))), None)
        if found is None:
            raise SkipError(f"needs the public set `{name}`: name a folder that holds it with --data")
        return found

    def resource(self, name: str) -> Path:
        """An embedded file, at any depth under resources/."""
        return next((ROOT / "resources").rglob(name), ROOT / "resources" / name)


def digest(items: Iterable[Any]) -> list[Any]:
    """An answer that stands for a long list in any order: its length and a hash."""
    lines = sorted(map(repr, items))
    return [len(lines), hashlib.sha256("\n".join(lines).encode()).hexdigest()]
