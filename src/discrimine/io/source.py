"""A user's file: opening it as text, and saying where it is broken."""

import bz2
import gzip
import io
import json
import lzma
import sys
import unicodedata
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from discrimine.errors import DataError, LimitError

MAX_LINE = 2**27
"""Characters in one line or cell, and in one document of text."""
MAX_DOCUMENT = 2**30
"""Characters in a file that must be parsed whole: a JSON array, a Chrome trace, a model."""
HEAD_SIZE = 2**18
OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


class DataWarning(UserWarning):
    """The data could be read, but something in it deserves a look."""


@dataclass(frozen=True)
class Source:
    path: Path
    encoding: str | None = None
    unit: str = "line"
    """What the numbers in messages count."""

    @property
    def unpacked(self) -> Path:
        """The path without the suffix of its compression."""
        return self.path.with_suffix("") if self.path.suffix.lower() in OPENERS else self.path

    @property
    def suffix(self) -> str:
        return self.unpacked.suffix.lower()

    def _at(self, place: int | None) -> str:
        return str(self.path) if place is None else f"{self.path}, {self.unit} {place}"

    def error(self, cause: str, place: int | None = None) -> DataError:
        return DataError(f"{self._at(place)}: {cause}")

    def warn(self, cause: str, place: int | None = None) -> None:
        warnings.warn(f"{self._at(place)}: {cause}", DataWarning, stacklevel=2)

    @contextmanager
    def open_bytes(self) -> Iterator[Any]:
        with OPENERS.get(self.path.suffix.lower(), open)(self.path, "rb") as stream:
            try:
                yield stream
            except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
                raise self.error(f"the file is damaged or cut short ({error}).") from None

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        with self.open_bytes() as stream:
            encoding = self.encoding or json.detect_encoding(stream.peek(4)[:4])
            try:
                yield io.TextIOWrapper(stream, encoding)
            except UnicodeError as error:
                raise self._undecodable(encoding, error) from None

    def _undecodable(self, encoding: str, error: UnicodeError) -> DataError:
        # The decoder reads ahead in blocks, so the line has to be looked up.
        with self.open_bytes() as stream:
            lines = io.TextIOWrapper(stream, encoding, errors="replace")
            place = next((k for k, line in enumerate(lines, 1) if "\ufffd" in line), None)
        return self.error(
            f"this is not {encoding} text ({getattr(error, 'reason', error)}). "
            "Save it as UTF-8, or name its encoding, as in `encoding='cp1252'`.",
            place,
        )

    @cached_property
    def head(self) -> list[str]:
        """The first lines that hold anything, from which the format is told. The last may be cut."""
        with self.open() as text:
            start = text.read(HEAD_SIZE)
        if "\0" in start:
            raise self.error("this is not text, and neither parquet nor xlsx.")
        return [line for line in start.split("\n") if line.strip()][:100]

    def raw_lines(self) -> Iterator[str]:
        with self.open() as text:
            while line := text.readline(MAX_LINE + 1):
                if len(line) > MAX_LINE:
                    raise LimitError(f"{self.path}: a line is longer than {MAX_LINE:,} characters.")
                yield unicodedata.normalize("NFC", line)

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that hold anything, stripped, with their numbers."""
        for place, line in enumerate(self.raw_lines(), 1):
            if stripped := line.strip():
                yield place, stripped

    def text(self) -> str:
        parts, size = [], 0
        with self.open() as text:
            while part := text.read(2**22):
                parts.append(part)
                if (size := size + len(part)) > MAX_DOCUMENT:
                    raise LimitError(f"{self.path}: the file is longer than {MAX_DOCUMENT:,} characters.")
        return "".join(parts)

    def parse_json(self, text: str, first_line: int = 1, decoder: Any = None) -> Any:
        try:
            return decoder.decode(text) if decoder else json.loads(text)
        except json.JSONDecodeError as error:
            cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
            cause = f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
            raise self.error(cause + " Is it cut short?" * cut, first_line + error.lineno - 1) from None
        except RecursionError:
            raise self.error("the JSON is nested too deeply.", first_line) from None
        except ValueError as error:
            raise self.error(f"not valid JSON ({error}).", first_line) from None


def spell(value: Any) -> str:
    """A cell or a JSON value as the text that a user would type for it. Nothing is the empty text."""
    if isinstance(value, str):
        if not value.isascii():
            # macOS keeps an accent apart from its letter, and JSON can escape half of a character.
            value = unicodedata.normalize("NFC", value).encode(errors="backslashreplace").decode()
        return value.strip()
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple | dict | set | bytes):
        raise TypeError(f"expected text or a number, got {brief(value)}")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def brief(value: Any) -> str:
    """A value as a message quotes it."""
    shown = repr(value)
    return shown if len(shown) <= 60 else shown[:57] + "..."


class Symbols(dict[Any, str]):
    """Maps each event to one shared string, so that a trace costs a pointer per event."""

    def __missing__(self, value: Any) -> str:
        text = spell(value) or value  # in a sequence of characters, a space is an event too
        if not isinstance(text, str):
            raise TypeError("got null")
        shared = self[value] = sys.intern(text)
        return shared

    def share(self, values: Any) -> list[str]:
        return list(map(self.__getitem__, values))
