"""From a reader's draft to a dataset: the trace options, and the checks that every format shares."""

import re
import unicodedata
from collections.abc import Hashable, Sequence
from itertools import chain, compress
from typing import Any

import numpy as np
import pandas as pd

from discrimine.io.options import ReadOptions
from discrimine.io.samples import Dataset, Draft

NEXT_THREAD = "<next-thread>"
"""The event that stands between two threads' events, so that no n-gram joins them unnoticed."""


def sample_ids(draft: Draft) -> list[str]:
    """The ids, or the samples' numbers from 1 where the file has none."""
    if draft.ids is None:
        return [str(number) for number in range(1, len(draft.X) + 1)]
    _refuse_gaps(draft, draft.ids, "id")
    seen: dict[str, int] = {}
    for index, name in enumerate(draft.ids):
        if (first := seen.setdefault(name, index)) != index:
            where = f" on {draft.source.unit} {draft.place(first)}" if draft.places else ""
            raise draft.source.error(f"the id {name!r} was already used{where}.", draft.place(index))
    return list(draft.ids)


def finish(draft: Draft, options: ReadOptions) -> Dataset:
    if not len(draft.X):
        raise draft.source.error("there are no samples.")
    ids = sample_ids(draft)
    X = _as_kind(draft, _cleaned(draft, options), options.kind or draft.kind)
    groups = None
    if draft.groups is not None and any(draft.groups):
        # A sample without a group is a group of its own.
        groups = _texts([group or f"<{name}>" for group, name in zip(draft.groups, ids, strict=True)])
    data = Dataset(X, _labels(draft, options), _texts(ids), groups, options.kind or draft.kind, draft.times)
    if data.kind == "table":
        for name, column in X.select_dtypes("str").items():
            if column.str.len().max() > 1:  # one-letter codes often use both cases
                _report_spellings(draft, column.tolist(), f"values of {name!r}")
    if data.y is not None:
        _report_conflicts(draft, data)
    return data


def _texts(values: Sequence[str]) -> Any:
    return np.array(values, dtype=object)


def _refuse_gaps(draft: Draft, values: Sequence[str], what: str) -> None:
    if gaps := [index for index, value in enumerate(values) if not value]:
        sample = f"sample {draft.ids[gaps[0]]!r}" if draft.ids and what != "id" else "this sample"
        others = f", and neither have {len(gaps) - 1:,} others" * (len(gaps) > 1)
        raise draft.source.error(f"{sample} has no {what}{others}.", draft.place(gaps[0]))


def _labels(draft: Draft, options: ReadOptions) -> Any:
    if options.labelled is False:
        return None
    if draft.labels is None or not any(draft.labels):
        if options.labelled:
            raise draft.source.error(
                "the samples have no labels. Put each class in a folder of its own, or name a file of labels "
                "with `labels=`."
            )
        return None
    _refuse_gaps(draft, draft.labels, "label")
    _report_spellings(draft, draft.labels, "classes")
    return _texts(draft.labels)


def _report_spellings(draft: Draft, values: Sequence[str], what: str) -> None:
    """Warn of values that differ only as Pass, pass and "pass." do, or 1 and 1.0."""
    spellings: dict[str, str] = {}
    for value in dict.fromkeys(values):
        if isinstance(value, str):
            key = re.sub(r"[.,]0*$", "", unicodedata.normalize("NFKC", value).casefold())
            if (other := spellings.setdefault(key, value)) != value:
                cause = f"{value!r} and {other!r} are read as two {what}. Are they one?"
                draft.source.warn(cause, draft.place(values.index(value)))
                return


def _as_kind(draft: Draft, X: Any, kind: str) -> Any:
    if kind == draft.kind:
        return X
    if (draft.kind, kind) in (("events", "items"), ("events", "trees")):
        return list(map(set, X)) if kind == "items" else X
    raise draft.source.error(f"it holds {draft.kind}, but {kind} is needed.")


def _cleaned(draft: Draft, options: ReadOptions) -> Any:
    """Drop each run's last events, then the ignored ones, and then sort out the threads."""
    if not (options.ignore or options.drop_last or options.split_threads):
        return draft.X
    if draft.kind != "events" and (draft.kind != "items" or options.drop_last or options.split_threads):
        raise draft.source.error(
            f"`ignore=`, `drop_last=` and `split_threads=` need events, not {draft.kind}."
        )
    if options.split_threads and draft.threads is None:
        raise draft.source.error("`split_threads=` needs strace output, a Chrome trace or `thread_column=`.")
    ignored = _ignored(draft, options)
    if draft.kind == "items":
        return [sample - ignored for sample in draft.X]
    for index, events in enumerate(draft.X):
        events = events[: max(0, len(events) - options.drop_last)]
        kept = [event not in ignored for event in events] if ignored else [True] * len(events)
        events = list(compress(events, kept))
        draft.X[index] = (
            _by_thread(events, list(compress(draft.threads[index], kept))) if draft.threads else events
        )
    return draft.X


def _ignored(draft: Draft, options: ReadOptions) -> set[str]:
    names = set(chain.from_iterable(draft.X)) if options.ignore else set()
    ignored: set[str] = set()
    for expression in options.ignore:
        found = set(filter(re.compile(expression).search, names))
        if not found and options.labelled is not False:
            draft.source.warn(f"no event matches {expression!r}, which was to be ignored.")
        ignored |= found
    return ignored


def _by_thread(events: list[str], threads: list[Hashable]) -> list[str]:
    strands: dict[Hashable, list[str]] = {}
    for event, thread in zip(events, threads, strict=True):
        strands.setdefault(thread, [NEXT_THREAD]).append(event)
    return list(chain.from_iterable(strands.values()))[1:]


def _report_conflicts(draft: Draft, data: Dataset) -> None:
    samples = pd.DataFrame({"print": data.fingerprints(), "label": data.y}).drop_duplicates()
    clashes = samples[samples.duplicated("print")]
    if len(clashes):
        second = clashes.index[0]
        first = (samples["print"] == clashes["print"].iloc[0]).idxmax()
        n = clashes["print"].nunique()
        draft.source.warn(
            f"identical samples have different labels, which no model can tell apart: {data.ids[first]!r} is "
            f"{data.y[first]!r} and {data.ids[second]!r} is {data.y[second]!r}"
            f" ({n:,} such {'case' if n == 1 else 'cases'}).",
            draft.place(second),
        )
