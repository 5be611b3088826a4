"""Files that hold one run each: strace output, Chrome trace events, or one event per line."""

import math
import re
from collections.abc import Hashable
from typing import Any, NamedTuple

from discrimine.io.lists import separate
from discrimine.io.options import ReadOptions
from discrimine.io.source import Source, Symbols, brief


class Run(NamedTuple):
    events: list[str]
    threads: list[Hashable] | None = None
    start: float | None = None
    """Seconds since 1970, where the file tells them."""


STRACE_LINE = re.compile(
    r"""
    (?: \[pid\s+(?P<tagged>\d+)(?:<[^>]*>)?\]\s+ | (?P<pid>\d+)(?:<[^>]*>)?\s+ )?   # -f, -Y
    (?: (?P<time>\d+[:.][\d:.]+)\s+ (?:\(\+\s*[\d.]+\)\s+)? )?                      # -t, -tt, -ttt, -r
    (?: \[\s*[\da-f?]+\]\s+ ){0,2}                                                  # -n, -i
    (?: (?P<call>[a-z_]\w*|\?\?\?)\(
      | <\.\.\.\ (?P<resumed>\S+)\ resumed>
      | ---\ (?:stopped\ by\ )?(?P<signal>\w+)
      | \+\+\+\ | \[\ Process\ PID= )
    """,
    re.VERBOSE,
)
STRACE_RESULT = re.compile(r"\)\s+= (?:-?\d|\?)|<unfinished \.\.\.>$")
STRACE_FAILURE = re.compile(r"\)\s+= (?:-1|\?) (E[A-Z0-9_]+)(?: \([^()]*\))*(?: <[\d.]+>)?$")
STRACE_NOTICE = re.compile(r"strace: Process (\d+) (attached|detached)")
STRACE_EXTRAS = ("> ", "| ", "* ", "strace: ", "<detached")
"""Stack frames (-k), dumps of buffers (-e read=) and strace's own remarks."""
CHROME_STARTS = frozenset("BXiIbn")
"""The phases at which something begins. Ends, counters and metadata are not events."""
SOURCE_LOCATION = re.compile(r" \([^()]*(?:\([^()]*\)[^()]*)*:\d+\)$")


def is_strace(head: list[str]) -> bool:
    return any(STRACE_LINE.match(line.strip()) and STRACE_RESULT.search(line) for line in head[:20])


def is_chrome(head: list[str]) -> bool:
    start = "".join(head).lstrip()
    return start.startswith(("{", "[")) and bool(re.search(r'"traceEvents"\s*:|"ph"\s*:\s*"\w"', start))


def read_lines(source: Source, options: ReadOptions, symbols: Symbols) -> Run:
    lines = (line for _, line in source.lines())
    if options.separator is None:
        return Run(symbols.share(lines))
    return Run(symbols.share(event for line in lines for event in separate(line, options.separator)))


def read_strace(source: Source, options: ReadOptions, symbols: Symbols) -> Run:
    """An event is a system call, once and where it starts, or a signal. How a process exits is left out."""
    events: list[str] = []
    threads: list[Hashable] = []
    last_call: dict[str, int] = {}
    children: set[str] = set()
    strays, start, interrupted, thread = [], None, False, ""
    for place, line in source.lines():
        if line.startswith("% time"):  # the summary that -C appends
            break
        found = STRACE_LINE.match(line)
        if found:
            # On stderr the first process goes without its number while it is alone, and is never "attached".
            tagged = found["tagged"] if not children or found["tagged"] in children else None
            thread = found["pid"] or tagged or ""
            if start is None and re.fullmatch(r"\d{9,}\.\d+", found["time"] or ""):
                start = float(found["time"])
            if found["call"]:
                last_call[thread] = len(events)
            if name := found["call"] or found["signal"]:
                events.append(symbols[name])
                threads.append(symbols[thread])
        elif not interrupted and not line.startswith(STRACE_EXTRAS):
            strays.append((place, line))
            continue
        if options.errno and thread in last_call and (failure := STRACE_FAILURE.search(line[-200:])):
            index = last_call.pop(thread)
            events[index] = symbols[f"{events[index]}:{failure[1]}"]
        notice = STRACE_NOTICE.search(line) if "strace: " in line else None
        interrupted = bool(notice and (found or interrupted))  # the call goes on in the next line
        if notice:
            children.add(notice[1])
    if strays and not events:
        raise source.error(f"this is not strace output: {brief(strays[0][1])}.", strays[0][0])
    if strays:
        source.warn(
            f"{brief(strays[0][1])} is not strace's and was passed over ({len(strays)} such in all). "
            "`strace -o FILE` keeps the program's own output apart.",
            strays[0][0],
        )
    return Run(events, threads, start)


def read_chrome(source: Source, options: ReadOptions, symbols: Symbols) -> Run:
    """An event is the start of a span, or an instant, in order of time and with callers before callees."""
    text = source.text().rstrip()
    if text.lstrip().startswith("[") and not text.endswith("]"):
        text = text.removesuffix(",") + "]"  # the format lets a tracer that crashed omit the bracket
    document = source.parse_json(text)
    records = document.get("traceEvents") if isinstance(document, dict) else document
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise source.error(
            'a Chrome trace is a list of events, or an object with such a list as "traceEvents".'
        )
    starts = []
    for number, record in enumerate(records, 1):
        try:
            if record and record["ph"] in CHROME_STARTS:
                starts.append(_chrome_start(record))
        except (TypeError, KeyError, ValueError, OverflowError):
            raise source.error(
                f'event {number} needs "ph", "name" and a number "ts": {brief(record)}.'
            ) from None
    starts.sort(key=lambda start: start[:2])
    # viztracer adds the file and line to a function's name, and those differ between machines and versions.
    names = {name: symbols[SOURCE_LOCATION.sub("", name)] for name in {start[2] for start in starts}}
    return Run([names[start[2]] for start in starts], [start[3] for start in starts])


def _chrome_start(record: dict[str, Any]) -> tuple[float, float, str, Hashable]:
    # A span whose length is not given keeps its place among those that start with it.
    length = float(record.get("dur", "inf" if record["ph"] == "B" else 0))
    if not math.isfinite(float(record["ts"])):
        raise ValueError
    return float(record["ts"]), -length, str(record["name"]), f"{record.get('pid')}/{record.get('tid')}"
