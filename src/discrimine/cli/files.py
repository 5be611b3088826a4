"""The files that a subcommand names: reading samples, and writing results without losing any."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
import pandas as pd

from discrimine.cli.console import count, note, on_terminal, printable
from discrimine.cli.options import READING
from discrimine.errors import DataError
from discrimine.files import replacing
from discrimine.io.datasets import Dataset, read_dataset
from discrimine.io.spreadsheets import as_text

FEW_TEXTS = 8
MAX_TOKENS = 80
"""Longer sentences are not parsed."""
NOUNS = {"events": "trace", "trees": "document", "text": "text", "items": "item set", "graphs": "graph"}


def reading_options(given: dict[str, Any]) -> dict[str, Any]:
    """Take the reading options out of a subcommand's, and keep those that the user set."""
    taken = {option.name: given.pop(option.name) for option in READING}
    return {name: value for name, value in taken.items() if value is not None and value != ()}


def read(path: Path, options: dict[str, Any], labelled: bool) -> Dataset:
    if str(path) != "-" and (path.is_file() or path.is_dir()):
        return read_dataset(path, labelled=labelled, **options)
    # Telling the format takes a second pass, which a pipe does not allow.
    with tempfile.TemporaryDirectory() as folder, click.open_file(path, "rb") as pipe:
        copy = Path(folder, "stdin")
        with copy.open("wb") as stream:
            shutil.copyfileobj(pipe, stream)
        try:
            return read_dataset(copy, labelled=labelled, **options)
        except DataError as error:
            raise DataError(str(error).replace(str(copy), "standard input")) from None


def parsed(data: Dataset, n_jobs: int = -1, **parsing: Any) -> Dataset:
    """Texts as parse trees, and any other samples as they are."""
    if data.kind != "text":
        return data
    from discrimine.io.texts import parse_dataset

    # Each process loads the parser's model, which takes longer than parsing a few texts.
    n_jobs = n_jobs if len(data) > FEW_TEXTS else 1
    return parse_dataset(data, n_jobs=n_jobs, verbose=on_terminal(), max_tokens=MAX_TOKENS, **parsing)


def summarise(data: Dataset) -> None:
    """Say how the data was understood, so that a misreading shows before any long work."""
    what = count(len(data), NOUNS.get(data.kind, "row"))
    if data.kind == "table":
        numeric = data.X.select_dtypes("number").shape[1]
        what += f" of {count(data.X.shape[1], 'column')} ({numeric} numeric)"
    elif data.kind == "events":
        what += f" of {sum(map(len, data.X)) / len(data):,.0f} events on average"
    if data.groups is not None:
        what += f" in {count(len(set(data.groups)), 'group')}"
    if data.y is not None:
        sizes = pd.Series(data.y).value_counts()
        what += ": " + ", ".join(f"{name} ({n:,})" for name, n in sizes.head(8).items())
        what += f" and {len(sizes) - 8:,} more classes" * (len(sizes) > 8)
    note(printable(f"Read {what}."))


def check_output(path: Path | None, *inputs: Any) -> None:
    """Fail now, and not after the long work, if the result could not be written or would replace an input."""
    if path is None or _is_stream(path):
        return
    if any(path.resolve() == Path(other).resolve() for other in inputs if other is not None):
        raise click.UsageError(f"{path} is an input, and writing the result there would destroy it.")
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()


def _is_stream(path: Path) -> bool:
    """Whether this is a pipe or a device such as /dev/stdout, which must be written to and not replaced."""
    return (
        str(path) == "-" or (path.exists() and not path.is_file()) or path.absolute().parent == Path("/dev")
    )


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Report a failure under the name that the user gave, not that of a scratch file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror or error}.") from None


def write(text: str, path: Path | None) -> None:
    content = text.encode(errors="backslashreplace")
    if path is None or str(path) == "-":
        rest = memoryview(content)
        while rest:  # unbuffered, a write may take only a part, and the next one then tells why
            rest = rest[sys.stdout.buffer.write(rest) :]
        return
    with naming(path):
        if _is_stream(path):
            path.write_bytes(content)
        else:
            with replacing(path.resolve()) as scratch:
                scratch.write_bytes(content)


def write_csv(frame: pd.DataFrame, path: Path | None) -> None:
    texts = {name: frame[name].map(as_text) for name in frame if frame[name].dtype.kind == "O"}
    write(frame.assign(**texts).to_csv(index=False, lineterminator="\n"), path)
