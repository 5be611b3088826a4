"""Options that several subcommands share."""

import re
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from discrimine.io.options import ReadOptions

METHODS = {
    "ndpmine": "NDPMine",
    "softmine": "SoftMine",
    "ddpmine": "DDPMine",
    "mmrfs": "MMRFS",
    "gaknn": "GAKNN",
}
READING = [option for option in fields(ReadOptions) if option.metadata]
Decorator = Callable[[Any], Any]


class InSection(click.Option):
    def __init__(self, *names: Any, section: str, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.section = section


class Sectioned(click.Command):
    """A command whose help lists the options under headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                sections.setdefault(getattr(option, "section", "Options"), []).append(
                    (record[0], re.sub(r"\s*\[[\d<>=x]+\]$", "", record[1]))  # without click's [x>=0]
                )
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


def support(text: str) -> float:
    if re.fullmatch(r"\d+", text):
        return int(text)
    if re.fullmatch(r"(\d+\.?\d*|\.\d+)(e-?\d+)?%?", text):
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    raise ValueError(f"expected a count such as 20, or a share such as 0.05 or 5%; got {text!r}.")


def size(text: str) -> int | str:
    if text.lower() in ("none", "auto"):
        return text.lower()
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"expected a whole number from 1 up, or none; got {text!r}.")
    return int(text)


def memory(text: str) -> int:
    found = re.fullmatch(r"(\d+\.?\d*) ?([KMGT]?)I?B?", text.upper())
    if not found:
        raise ValueError(f"expected a size such as 500M or 4G, got {text!r}.")
    return int(float(found[1]) * 1024 ** " KMGT".index(found[2] or " "))


def _option(section: str, flags: str, metavar: str | None, summary: str, **settings: Any) -> Decorator:
    return click.option(
        *flags.split(), cls=InSection, section=section, metavar=metavar, help=summary, **settings
    )


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def top(what: str) -> Decorator:
    summary = f"Print at most N {what} (20); 0 prints all."
    return click.option("--top", type=click.IntRange(0), default=20, metavar="N", help=summary)


def _reading_option(option: Any) -> Decorator:
    flag = "--" + option.name.replace("_", "-")
    settings: dict[str, Any] = {"default": None}
    summary, choices = option.metadata["help"], option.metadata["choices"]
    if isinstance(option.default, bool):
        flag = f"{flag}/--no-{flag[2:]}"
    elif option.default == ():
        settings, summary = {"multiple": True}, f"{summary} May be repeated."
    elif choices:
        settings, summary = {"type": click.Choice(choices)}, f"{summary[:-1]}: {' '.join(choices)}"
    elif isinstance(option.default, int):
        settings = {"type": click.IntRange(0)}
    return _option("Reading the data", flag, option.metadata["metavar"] or None, summary, **settings)


reading = _together(*map(_reading_option, READING))

LANGUAGES = "iterative, ngram or subsequence (events), subtree, itemset or subgraph. Told from the data."
search = _together(
    _option("Patterns", "--patterns", "NAME", LANGUAGES, multiple=True),
    _option("Patterns", "--max-gap", "N", "The most events that a subsequence may skip at a time.", type=int),
    _option("Patterns", "--min-support", "N", "The least count, or a share such as 0.05.", type=support),
    _option(
        "Patterns", "--max-size", "N", "The most events, nodes or items in a pattern, or none.", type=size
    ),
    _option("Patterns", "--max-memory", "SIZE", "What the search may hold, as in 4G.", type=memory),
    _option("Patterns", "--jobs -j n_jobs", "N", "Threads (every core).", type=int, default=-1),
)
text = _together(
    _option(
        "Text", "--function-words", None, "Keep articles, pronouns and the like in the trees.", is_flag=True
    ),
    _option(
        "Text",
        "--near-duplicates",
        "SHARE",
        "Group texts that share this much of their five-word phrases, as in 0.3.",
        type=click.FloatRange(0, 1, min_open=True),
    ),
)
method = _together(
    _option(
        "Method",
        "--method",
        "NAME",
        f"{', '.join(METHODS)}. Told from the data.",
        type=click.Choice(list(METHODS), case_sensitive=False),
    ),
    _option("Method", "--max-patterns -k", "K", "Use at most K patterns or columns.", type=click.IntRange(1)),
    _option("Method", "--nu", "NU", "The share of samples allowed within the margin.", type=float),
    _option("Method", "--scale", "NAME", "How counts enter: linear, sqrt or binary."),
    _option("Method", "--time-limit", "SECONDS", "Stop a fit then, with the best model so far.", type=float),
    _option("Method", "--seed", "N", "The random seed (0).", type=click.IntRange(0, 2**32 - 1), default=0),
    _option("Method", "--set settings", "NAME=VALUE", "Any other parameter of the estimator.", multiple=True),
    search,
)
