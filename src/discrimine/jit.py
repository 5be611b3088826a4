"""How kernels are compiled: lazily, once per installation, and without the GIL."""

import os
from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a free function on arrays.

    numba keeps the machine code beside the source, or in the user's cache folder when the package is
    read-only. It misses edits to a callee in another file, so kernels that call each other share a file.
    """
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)


def thread_count(n_jobs: int | None) -> int:
    """Read `n_jobs` as scikit-learn does: None is 1, -1 is every core, -2 is all but one."""
    if n_jobs is None:
        return 1
    if n_jobs == 0:
        raise ValueError("n_jobs=0 has no meaning: use 1 for one thread or -1 for every core.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return n_jobs if n_jobs > 0 else max(1, cores + 1 + n_jobs)
