"""Selecting and joining sparse count vectors."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array

from discrimine.jit import kernel
from discrimine.languages.base import Ints, Longs, Vectors


def take(vectors: Vectors, chosen: Longs) -> Vectors:
    """A copy of the chosen vectors."""
    chosen = chosen.astype(np.int64, copy=False)
    starts = np.zeros(len(chosen) + 1, np.int64)
    (vectors.starts[chosen + 1] - vectors.starts[chosen]).cumsum(out=starts[1:])
    taken = Vectors(starts, np.empty(starts[-1], np.int32), np.empty(starts[-1], np.int32))
    gather(*vectors, chosen, taken.samples, taken.counts)
    return taken


def concatenate(parts: Sequence[Vectors]) -> Vectors:
    """The vectors of one or more parts, one after the other."""
    if len(parts) == 1:
        return parts[0]
    starts = np.append(0, np.concatenate([np.diff(part.starts) for part in parts]).cumsum())
    return Vectors(
        starts, np.concatenate([p.samples for p in parts]), np.concatenate([p.counts for p in parts])
    )


def as_matrix(vectors: Vectors, n_samples: int) -> csc_array:
    """The vectors as the columns of a matrix. Its indices are 32-bit if they can be, as LIBSVM demands."""
    starts = vectors.starts.astype(np.int32) if vectors.starts[-1] < 2**31 else vectors.starts
    return csc_array((vectors.counts, vectors.samples, starts), shape=(n_samples, len(starts) - 1))


@kernel
def gather(
    starts: Longs, samples: Ints, counts: Ints, chosen: Longs, to_samples: Ints, to_counts: Ints
) -> None:
    """Pack the chosen vectors' entries. With `chosen` rising, the target may be the source itself."""
    used = 0
    for vector in chosen:
        for k in range(starts[vector], starts[vector + 1]):
            to_samples[np.uint64(used)] = samples[np.uint64(k)]
            to_counts[np.uint64(used)] = counts[np.uint64(k)]
            used += 1
