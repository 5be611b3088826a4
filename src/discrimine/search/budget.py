"""What a search may spend."""

import math
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeVar

from discrimine.errors import LimitError

DEFAULT_MEMORY = 2**31
WORKER = "discrimine"
Item = TypeVar("Item")
Result = TypeVar("Result")


class OutOfTimeError(LimitError):
    """The deadline has passed."""

    def __str__(self) -> str:
        return "time_limit was reached"


class OutOfRoomError(LimitError):
    """What must be held does not fit in the memory allowed."""


class OutOfWorkError(LimitError):
    """A tree has used up the work that it was allowed."""


@dataclass(frozen=True)
class Budget:
    memory: int = DEFAULT_MEMORY
    """Bytes, for the nodes held and the match lists in use."""
    deadline: float = math.inf
    """On the clock of `time.monotonic`."""
    threads: int = 1

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def check_time(self) -> None:
        if self.seconds_left <= 0:
            raise OutOfTimeError

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Apply `work` on the threads allowed, keeping the order. Work inside such work starts no more."""
        items = list(items)
        if self.threads == 1 or len(items) < 2 or threading.current_thread().name.startswith(WORKER):
            return [work(item) for item in items]
        pool = ThreadPoolExecutor(self.threads, WORKER)
        try:
            return list(pool.map(work, items))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for the queue


def absolute_support(min_support: Any, n_units: int) -> int:
    """An integer is the support itself. A fraction is taken of the units and rounded up."""
    if isinstance(min_support, Integral) and not isinstance(min_support, bool) and int(min_support) >= 0:
        return max(1, int(min_support))
    if isinstance(min_support, Real) and not isinstance(min_support, bool) and 0 <= float(min_support) <= 1:
        # 0.07 * 100 is 7.000000000000001, which must not round up to 8.
        return max(1, math.ceil(float(min_support) * n_units * (1 - 1e-12)))
    raise ValueError(f"min_support must be a whole number or a fraction from 0 to 1, got {min_support!r}.")
