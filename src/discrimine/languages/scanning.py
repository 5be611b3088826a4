"""The compiled scan that extends patterns in every language whose samples are lists of symbols.

A match is a row (sample, start, end, stop) of positions in the concatenated samples. Its extensions are
the positions j in (end, stop) whose symbol last occurred before some floor. The languages differ only in
the stop and the floor, which `_window` gives. `skip` links jump over runs that cannot pass the floor, so a
loop in a trace costs a scan one step and not its length.
"""

import numpy as np

from discrimine.jit import kernel
from discrimine.languages.base import Ints, Longs

DISTINCT = 0
"""No event of the pattern may lie between its events. The stop is the next one after the match."""
CONTIGUOUS = 1
GAPPED = 2
"""Each end keeps its latest start, and only matches that do not overlap are counted."""
EARLIEST = 3
"""Gapped without a gap limit, where only presence matters: a sample keeps its first match."""

MATCH_WORDS = 4
ANY = 2**31 - 1
SAMPLE, START, END, STOP = range(MATCH_WORDS)
SYMBOL, PREVIOUS, NEXT, SKIP = range(4)
"""The rows of a `text` array: per position its symbol and three links."""


@kernel
def link(text: Ints, offsets: Longs, n_symbols: int) -> None:
    """Fill in the previous and next position of the same symbol, and the next with a lower previous one."""
    last = np.full(n_symbols, -1, np.int32)
    for sample in range(len(offsets) - 1):
        begin, end = offsets[sample], offsets[sample + 1]
        for j in range(begin, end):
            before = last[text[SYMBOL, j]]
            last[text[SYMBOL, j]] = j
            text[PREVIOUS, j] = before if before >= begin else -1
            text[NEXT, j] = end
            if before >= begin:
                text[NEXT, before] = j
        for j in range(end - 1, begin - 1, -1):
            k = j + 1 if text[PREVIOUS, j] >= 0 else end
            while k < end and text[PREVIOUS, k] >= text[PREVIOUS, j]:
                k = text[SKIP, k]
            text[SKIP, j] = k


@kernel
def _window(rule: int, reach: int, at_root: bool, start: int, end: int, stop: int) -> tuple[int, int]:
    """The stop and the floor of one match's scan. `reach` is the farthest next event, or ANY."""
    if rule == EARLIEST:
        return stop, end + 1
    if at_root:
        return stop, ANY
    if rule == DISTINCT:
        return stop, start
    return min(stop, end + 1 + reach), end + 1 if reach == ANY else ANY


@kernel
def _tally(
    text: Ints, matches: Ints, rule: int, reach: int, at_root: bool, marks: Longs, entries: Ints
) -> int:
    """Scan one node's matches into `entries`, and return how many those are.

    An entry is (symbol, sample, matches that count, matches that overlap those).
    """
    symbols, previous, skip = text[SYMBOL], text[PREVIOUS], text[SKIP]
    slots, ends = marks[0], marks[1]
    used = first = 0
    sample = -1
    for m in range(len(matches)):
        if matches[m, SAMPLE] != sample:
            sample, first = matches[m, SAMPLE], used
        start, j = matches[m, START], matches[m, END] + 1
        stop, floor = _window(rule, reach, at_root, start, j - 1, matches[m, STOP])
        while j < stop:
            at = np.uint64(j)  # unsigned indices spare numba's test for negative ones
            if floor != ANY and previous[at] >= floor:
                j = skip[at]
                continue
            symbol = np.uint64(symbols[at])
            slot = np.uint64(slots[symbol])
            if slots[symbol] < first:
                slot = np.uint64(used)
                slots[symbol], ends[symbol] = used, j
                entries[slot, 0], entries[slot, 1], entries[slot, 2], entries[slot, 3] = symbol, sample, 1, 0
                used += 1
            elif rule != GAPPED or at_root:
                entries[slot, 2] += 1
            elif start > ends[symbol]:
                entries[slot, 2] += 1
                ends[symbol] = j
            else:
                entries[slot, 3] += 1
            j += 1
    return used


@kernel
def _tally_presence(lasts: Ints, ranks: Ints, matches: Ints, supports: Longs, touched: Longs) -> int:
    """Supports alone, for the earliest matches. The symbols after a match are those that occur last there.

    `lasts` lists each sample's symbols by their last occurrence, and `ranks` counts those before a position.
    """
    n_touched = 0
    few = 4 * len(matches) < len(
        supports
    )  # then noting each symbol met is cheaper than looking for them after
    for m in range(len(matches)):
        for k in range(np.uint64(ranks[matches[m, END] + 1]), np.uint64(ranks[matches[m, STOP]])):
            symbol = np.uint32(lasts[k])
            if few:
                touched[n_touched] = symbol
                n_touched += supports[symbol] == 0
            supports[symbol] += 1
    for other in range(0 if few else len(supports)):
        touched[n_touched] = other
        n_touched += supports[other] > 0
    return n_touched


@kernel
def extend(
    lasts: Ints,
    ranks: Ints,
    text: Ints,
    matches: Ints,
    bounds: Longs,
    nodes: Ints,
    rule: int,
    reach: int,
    at_root: bool,
    min_support: int,
    binary: bool,
    with_vectors: bool,
    tables: Longs,
    entries: Ints,
    children: Longs,
    vectors: Ints,
) -> tuple[int, int, int]:
    """Write the frequent children of `nodes`, until `children` or `vectors` may lack room for a node's.

    A row of `children` is (parent, symbol, support, load, end of its vector). `tables` is scratch space of
    shape (7, symbols), zero but for -1 in row 0. Returns the nodes done, the children and the vector entries.
    """
    supports, loads, lengths, touched, cursors = tables[2], tables[3], tables[4], tables[5], tables[6]
    n_children = n_entries = 0
    for done in range(len(nodes)):
        if n_children + len(supports) > len(children) or n_entries > vectors.shape[1] - len(entries):
            return done, n_children, n_entries
        node = nodes[done]
        own = matches[bounds[node] : bounds[node + 1]]
        used = n_touched = 0
        if rule == EARLIEST and not with_vectors:
            n_touched = _tally_presence(lasts, ranks, own, supports, touched)
        else:
            used = _tally(text, own, rule, reach, at_root, tables, entries)
        for k in range(used):
            symbol = np.uint64(entries[k, 0])
            touched[n_touched] = symbol
            n_touched += lengths[symbol] == 0
            lengths[symbol] += 1
            supports[symbol] += 1 if binary else entries[k, 2]
            loads[symbol] += entries[k, 2] + entries[k, 3]
        for k in range(n_touched):
            symbol = np.uint64(touched[k])
            cursors[symbol] = -1
            if supports[symbol] >= min_support:
                cursors[symbol] = n_entries
                n_entries += lengths[symbol] if with_vectors else 0
                child = children[n_children]
                child[0], child[1], child[2] = node, symbol, supports[symbol]
                child[3], child[4] = MATCH_WORDS * max(loads[symbol], supports[symbol]), n_entries
                n_children += 1
            tables[0, symbol] = -1
            supports[symbol] = loads[symbol] = lengths[symbol] = 0
        for k in range(used if with_vectors else 0):
            symbol = np.uint64(entries[k, 0])
            if cursors[symbol] >= 0:
                at = np.uint64(cursors[symbol])
                vectors[0, at], vectors[1, at] = entries[k, 1], 1 if binary else entries[k, 2]
                cursors[symbol] += 1
    return len(nodes), n_children, n_entries


@kernel
def follow(
    text: Ints,
    matches: Ints,
    bounds: Longs,
    parent: Ints,
    symbol: Ints,
    rule: int,
    reach: int,
    at_root: bool,
    cursors: Longs,
    out: Ints,
    out_bounds: Longs,
) -> None:
    """Write the matches of the given children into `out`. `cursors` holds -1 for every symbol."""
    symbols, previous, skip = text[SYMBOL], text[PREVIOUS], text[SKIP]
    first = 0
    while first < len(parent):
        last = first
        while last < len(parent) and parent[last] == parent[first]:
            cursors[symbol[last]] = out_bounds[last]
            last += 1
        for m in range(bounds[parent[first]], bounds[parent[first] + 1]):
            sample, start, j = matches[m, SAMPLE], matches[m, START], matches[m, END] + 1
            stop, floor = _window(rule, reach, at_root, start, j - 1, matches[m, STOP])
            # Where each symbol matches at most once, the scan can end when all wanted ones have.
            wanted = last - first if floor != ANY else ANY
            while j < stop and wanted:
                at = np.uint64(j)
                if floor != ANY and previous[at] >= floor:
                    j = skip[at]
                    continue
                if cursors[np.uint64(symbols[at])] >= 0:
                    row = np.uint64(cursors[np.uint64(symbols[at])])
                    cursors[np.uint64(symbols[at])] += 1
                    wanted -= 1
                    out[row, SAMPLE], out[row, START], out[row, END] = sample, j if at_root else start, j
                    out[row, STOP] = min(stop, text[NEXT, at]) if rule == DISTINCT else matches[m, STOP]
                j += 1
        for child in range(first, last):
            cursors[symbol[child]] = -1
        first = last


@kernel
def hand_over(matches: Ints, bounds: Longs, offsets: Longs) -> None:
    """Stop each gapped match's scan at the end of the next one, which offers a later start from there on."""
    for node in range(len(bounds) - 1):
        for m in range(bounds[node], bounds[node + 1]):
            followed = m + 1 < bounds[node + 1] and matches[m + 1, SAMPLE] == matches[m, SAMPLE]
            matches[m, STOP] = matches[m + 1, END] + 1 if followed else offsets[matches[m, SAMPLE] + 1]
