"""One file per sample: a folder per class, a folder of unlabelled files, or a single run."""

import re
from collections import Counter
from pathlib import Path

import numpy as np

from discrimine.io import lists, plain, traces
from discrimine.io.options import ReadOptions
from discrimine.io.samples import Draft
from discrimine.io.source import Source, Symbols, spell

RUN_READERS = {"lines": traces.read_lines, "strace": traces.read_strace, "chrome": traces.read_chrome}
FILE_FORMATS = (*RUN_READERS, "text", "brackets")
LITTER = {"thumbs.db", "desktop.ini", "__macosx"}
NOT_RUNS = {".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx"}
FILES_INSPECTED = 40


def read_folder(folder: Source, options: ReadOptions) -> Draft:
    files = _files(folder.path, options)
    nested = [path for path in files if path.parent != folder.path]
    if nested and (loose := [path.name for path in files if path.parent == folder.path]):
        folder.warn(f"files beside the classes' folders were passed over: {', '.join(loose[:5])}.")
    sources = [Source(path, options.encoding) for path in nested or files]
    if not sources:
        raise folder.error("the folder holds no files.")
    draft = read_files(folder, sources, options)
    names = [source.unpacked.relative_to(folder.path) for source in sources]
    # run.1 and run.2 differ in nothing but what looks like a suffix.
    ids = [(name.with_suffix("") if name.suffix[1:].isalpha() else name).as_posix() for name in names]
    uses = Counter(ids)
    draft.ids = [
        short if uses[short] == 1 else name.as_posix() for short, name in zip(ids, names, strict=True)
    ]
    draft.labels = [spell(name.parts[0]) for name in names] if nested else None
    if deep := next((name for name in names if len(name.parts) > 2), None):
        folder.warn(f"{deep} and the like are labelled by their top folder, {deep.parts[0]!r}.")
    return draft


def _files(folder: Path, options: ReadOptions) -> list[Path]:
    """Every file that a user put there, but for the labels. A folder that cannot be listed is an error."""
    found = []
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or path.name.endswith("~") or path.name.lower() in LITTER:
            continue
        if path.is_dir():
            found += _files(path, options)
        elif options.labels is None or not path.samefile(options.labels):
            found.append(path)
    return found


def read_files(whole: Source, sources: list[Source], options: ReadOptions) -> Draft:
    form = options.format or ("text" if options.kind == "text" else _shared_format(sources, options))
    if form not in FILE_FORMATS:
        raise whole.error(f"the files of a folder are read as {', '.join(FILE_FORMATS)}, not as {form}.")
    ids = [source.unpacked.stem for source in sources]
    if form == "text":
        return Draft(whole, "text", [source.text() for source in sources], ids=ids)
    if form == "brackets":
        return Draft(whole, "trees", [lists.split(s.text(), "trees", None) for s in sources], ids=ids)
    symbols = Symbols()
    draft = Draft(whole, "events", [], ids=ids)
    threads, starts = [], []
    for source in sources:
        run = RUN_READERS[form](source, options, symbols)
        draft.X.append(run.events)
        starts.append(run.start)
        if options.split_threads and run.threads is not None:
            threads.append(run.threads)
    draft.threads = threads or None
    draft.times = None if None in starts else np.array(starts)
    return draft


def _shared_format(sources: list[Source], options: ReadOptions) -> str:
    inspected = [source for source in sources[:: len(sources) // FILES_INSPECTED + 1] if source.head]
    for source in sources:
        if source.suffix in NOT_RUNS or (source in inspected[:2] and _holds_many(source.head[0])):
            raise source.error(
                "in a folder each file is one run or one text, and this looks like a dataset. Give the file "
                "itself, or `labels=` if it holds labels, or `format='lines'` if each line is an event."
            )
    if any(source.suffix == ".json" or traces.is_chrome(source.head) for source in inspected):
        return "chrome"
    if any(traces.is_strace(source.head) for source in inspected):
        return "strace"
    if options.separator is not None:
        return "lines"
    bracketed = inspected and all(is_brackets(source.head) for source in inspected)
    if options.kind == "trees" or (options.kind is None and bracketed):
        return "brackets"
    lines = [line.strip() for source in inspected for line in source.head]
    if len(lines) == len(inspected) > 1:
        _refuse_runs_on_one_line(inspected[0], lines)
    return "text" if options.kind is None and is_prose(lines) else "lines"


def _refuse_runs_on_one_line(first: Source, lines: list[str]) -> None:
    """Each run would be one event, or pass for a sentence."""
    if any(re.search(r"[.!?][\"”]?( |$)", line) for line in lines):
        return
    for mark in ",; ":
        if 2 * sum(mark in line for line in lines) > len(lines):
            raise first.error(
                f"each file has a single line. Pass `separator={mark!r}` if it lists the events, "
                "`format='lines'` if it is one event, or `format='text'` if it is prose."
            )


def is_brackets(head: list[str]) -> bool:
    """Whether the file opens a tree and then its first child, as a treebank's does."""
    return bool(re.match(r"\s*\(\s*[^\s()]*\s*\(", " ".join(head[:3])))


def _holds_many(line: str) -> bool:
    return plain.is_zaki(line) or bool(plain.SPMF_SEQUENCE.match(line)) or line.startswith("t # ")


def is_prose(lines: list[str]) -> bool:
    """Prose has long lines of plain words that do not recur, as the messages of a log would."""
    words = [word.strip(".,;:!?\"'“”‘’()") for line in lines for word in line.split()]
    n_plain = sum(word.isalpha() for word in words)
    return len(words) > 5 * len(lines) and n_plain > 0.75 * len(words) and len(set(lines)) > 0.7 * len(lines)
