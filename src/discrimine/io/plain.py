"""Plain-text formats with a sample per line: label-tab-events, SPMF, and Zaki's trees."""

import re
from collections import Counter

from discrimine.io import lists, sheets
from discrimine.io.options import ReadOptions
from discrimine.io.samples import Draft
from discrimine.io.source import Source, Symbols, brief

SPMF_REMARKS = ("#", "%", "@")
SPMF_SEQUENCE = re.compile(r"-2$|(<\d+> +)?(\d+ +)+-1( |$)")


def read_tabbed(source: Source, options: ReadOptions) -> Draft:
    """A label, a tab, and the events."""
    symbols = Symbols()
    samples, labels, places = [], [], []
    head: list[tuple[int, str]] = []
    for place, line in enumerate(source.raw_lines(), 1):
        if not line.strip():
            continue
        label, tab, rest = line.partition("\t")
        if not tab and len(label.split()) > 1:
            raise source.error(f"expected a label, a tab and the events, got {brief(line.strip())}.", place)
        if label.startswith('"') or rest.startswith('"'):  # as a spreadsheet may save it
            label, rest = (_unquoted(part.strip()) for part in (label, rest))
        if len(head) < lists.CELLS_INSPECTED:
            head.append((place, rest.strip()))
        events = lists.separate(rest.strip(), options.separator)
        if events[-2:] == ["-1", "-2"]:
            events = _spmf_events(source, events, place)
        samples.append(symbols.share(events))
        labels.append(label.strip())
        places.append(place)
    draft = Draft(source, "events", samples, labels, places=places)
    if options.format is None:
        _refuse_swapped(source, labels[: len(head)], head)
        _refuse_header(draft, labels, options)
    if options.separator is None:
        lists.refuse_other_separators(source, head)
    sizes = Counter(labels)
    for events, label, place in zip(samples, labels, places, strict=True):
        if not events and sizes[label] == 1 and len(labels) > 2:
            raise source.error(
                f"{brief(label)} has no events and is no other line's label. Is it a title?", place
            )
    if len(sizes) == len(labels) > 2 and options.labelled is not False and options.labels is None:
        source.warn("no two lines have the same label. If those are ids, give the labels with `labels=`.")
    return draft


def _refuse_swapped(source: Source, labels: list[str], head: list[tuple[int, str]]) -> None:
    """Labels are shorter than traces, and recur more."""
    rests = [rest for _, rest in head]
    words = sum(len(label.split()) for label in labels) - sum(len(rest.split()) or 1 for rest in rests)
    kinds, other_kinds = len(set(labels)), len(set(rests))
    wordier = words > 0 and kinds >= other_kinds
    more_varied = words == 0 and kinds > max(other_kinds, 0.8 * len(labels))
    if all(rests) and (wordier or more_varied):
        raise source.error(
            f"the label should come first, but {brief(rests[0])} looks more like one than "
            f"{brief(labels[0])}. Pass `header=False`, `sample_column=1` and `label_column=2`, or "
            "`format='tabbed'` if the order is right.",
            head[0][0],
        )


def _refuse_header(draft: Draft, labels: list[str], options: ReadOptions) -> None:
    """A header would become a sample, in a class of its own."""
    if len(labels) < 3 or not draft.X[0] or labels.count(labels[0]) > 1:
        return
    named = sheets.count_known([labels[0], " ".join(draft.X[0])], sheets.known_names(options))
    two_words = len(draft.X[0]) == 1 < len(draft.X[1]) and not labels[0].lstrip("+-").isdecimal()
    odd_one_out = two_words and len(set(labels)) < len(labels)
    if (named or odd_one_out) and all(map(set(draft.X[0]).isdisjoint, draft.X[1:])):
        raise draft.source.error(
            "this line shares neither its label nor an event with any other. If it is a header, name its "
            "columns with `label_column=` and `sample_column=`. If it is a sample, pass `format='tabbed'`.",
            draft.place(0),
        )


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*+"', cell) else cell


def read_spmf(source: Source, options: ReadOptions) -> Draft:
    """Sequences (`1 -1 2 -1 -2`) or baskets (`1 2`), with the names that `@ITEM=1=open` lines give."""
    symbols = Symbols()
    samples, places = [], []
    kind = None
    for place, line in source.lines():
        if named := re.fullmatch(r"@ITEM=(\d+)=(.+)", line):
            symbols[named[1]] = named[2].strip()
        elif not line.startswith(SPMF_REMARKS):
            tokens = line.split()
            kind = kind or ("events" if "-1" in tokens or "-2" in tokens else "items")
            if kind == "items" and ("-1" in tokens or "-2" in tokens):
                raise source.error("this is a sequence, but the lines above are sets of items.", place)
            samples.append(symbols.share(_spmf_events(source, tokens, place) if kind == "events" else tokens))
            places.append(place)
    if kind == "items":
        return Draft(source, "items", list(map(set, samples)), places=places)
    return Draft(source, "events", samples, places=places)


def _spmf_events(source: Source, tokens: list[str], place: int) -> list[str]:
    if tokens[-1] != "-2" or "-2" in tokens[:-1]:
        raise source.error("a sequence must end with -2, once. Is the file cut short?", place)
    if "<" in tokens[0]:
        tokens = [token for token in tokens if not re.fullmatch(r"<\d+>", token)]  # time stamps
    events, ends = tokens[:-1:2], tokens[1:-1:2]
    if "-1" in events or ends.count("-1") != len(ends):
        raise source.error(
            "every step must be one item followed by -1. Simultaneous items are not supported.",
            place,
        )
    return events


def is_zaki(line: str) -> bool:
    fields = line.split()
    return all(re.fullmatch(r"-?[0-9]{1,18}", field) for field in fields) and _zaki_start(fields) is not None


def _zaki_start(fields: list[str]) -> int | None:
    """Where the tree starts: after `class id id length`, or after `id id length`."""
    fits = (k for k in (4, 3) if len(fields) > k and fields[k - 1] == str(len(fields) - k))
    return next((k for k in fits if fields[k - 3] == fields[k - 2]), None)


def read_zaki(source: Source, options: ReadOptions) -> Draft:
    """A header, then the labels in preorder with -1 for a step up. A sample is a list of one tree."""
    trees, labels, ids, places = [], [], [], []
    for place, line in source.lines():
        fields = line.split()
        start = _zaki_start(fields)
        if start is None or "(" in line or ")" in line:
            raise source.error(
                f"expected 'CLASS ID ID LENGTH' and that many fields, got {brief(line)}.", place
            )
        parts: list[str] = []
        depth = 0
        for field in fields[start:]:
            if depth == 0 and (parts or field == "-1"):
                raise source.error("the tree steps up past its root.", place)
            depth += -1 if field == "-1" else 1
            parts.append(")" if field == "-1" else f" ({field}")
        trees.append(["".join(parts).lstrip() + ")" * depth])
        labels.append(fields[0] if start == 4 else "")
        ids.append(fields[start - 2])
        places.append(place)
    return Draft(source, "trees", trees, labels, ids, places=places)
