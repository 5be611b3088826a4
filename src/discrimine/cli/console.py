"""Talking to the terminal: results on stdout; notes, warnings and errors on stderr."""

import os
import re
import sys
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import click

INTERRUPTED = 130
FLAGS = {"n_jobs": "--jobs", "header=False": "--no-header"}
PARAMETERS = re.compile(
    r"(?<![\w'\"/-])(min_support|max_size|max_memory|time_limit|max_patterns)\b(?!['\"/])"
)


class Reporting(click.Group):
    """Turns a user's mistake into one message and an exit code, without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _warning_printer()
                result = super().invoke(ctx)
            sys.stdout.flush()  # a full disk must show now, not as the interpreter exits
            return result
        except KeyboardInterrupt:
            note("\nInterrupted.")
            raise click.exceptions.Exit(INTERRUPTED) from None
        except BrokenPipeError:
            raise  # click ends quietly
        except (OSError, ValueError, ImportError, MemoryError) as error:
            if os.environ.get("DISCRIMINE_DEBUG"):
                raise
            _give_up_output()
            raise click.ClickException(_cause(error)) from None


def _give_up_output() -> None:
    """What cannot be written would be tried again at exit, with a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _cause(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "Out of memory. Lower --max-memory or --max-size, or raise --min-support."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return in_flags(str(error))


def _warning_printer() -> Any:
    seen = set()

    def show(message: Any, *_: Any, **__: Any) -> None:
        if str(message) not in seen:  # every fold would repeat it
            seen.add(str(message))
            note(f"Warning: {in_flags(str(message))}")

    return show


def in_flags(message: str) -> str:
    """Reword the library's advice, such as `label_column='x'`, for the command line."""

    def flag(found: re.Match[str]) -> str:
        name = "--" + found[1].replace("_", "-")
        return FLAGS.get(found[0].strip("`")) or f"{name} {found[2]}".strip()

    message = re.sub(r"`([a-z_]+)=([^`]*)`", flag, message)
    message = PARAMETERS.sub(lambda found: "--" + found[1].replace("_", "-"), message)
    return "\n".join(map(printable, message.split("\n")))


def printable(text: Any) -> str:
    """Users' text with its control characters spelled out, so that it cannot steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], str(text))


def note(message: str) -> None:
    click.echo(message, err=True)


def say(line: str = "") -> None:
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(printable(line).encode(encoding, "backslashreplace").decode(encoding))


def on_terminal() -> bool:
    return sys.stderr.isatty()


def table(header: Sequence[str], rows: Iterable[Sequence[Any]], align: str) -> None:
    """Print aligned columns. `align` has < or > for each."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (f"{cell:{side}{width}}" for cell, side, width in zip(line, align, widths, strict=True))
        say("  ".join(cells).rstrip())


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def announce_compilation() -> None:
    """Say once why the first run is slow. numba raises this event only for what its cache lacks."""
    from numba.core import event

    class Announcer(event.Listener):
        said = False

        def on_start(self, _: Any) -> None:
            if not self.said:
                self.said = True
                note("Compiling the search for this machine. This happens once.")

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compile", Announcer())
