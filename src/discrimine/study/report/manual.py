"""Writes docs/results.md from finished studies. `make results` runs it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from discrimine.files import replacing
from discrimine.study.report.export import claims_table
from discrimine.study.report.formats import escape_markdown, to_markdown
from discrimine.study.report.section import Section

PREFACE = """# Results

`make results` writes this page from a finished study, so edit neither it nor its figures.
[The study](study.md) says how each number is measured, and how to run it. `results/report.html` has more
tables, and the patterns.
"""


def write_manual(page: Path, folders: list[Path]) -> None:
    """Where two folders have a section of the same name, the first one's is taken."""
    sections: dict[str, Section] = {}
    runs = []
    for folder in folders:
        record = json.loads((folder / "provenance.json").read_bytes())
        new = {
            name: Section.read(folder / "sections" / name)
            for name in record["sections"]
            if name not in sections
        }
        sections |= new
        runs += [_describe(record, list(new.values()))] if new else []
    parts = list(sections.values())
    claims = claims_table(parts)
    paragraphs = [PREFACE, *(["## Claims", to_markdown(claims)] if claims["rows"] else [])]
    for section in parts:
        paragraphs += [f"## {escape_markdown(section.title)}", *_paragraphs(section, page.parent)]
    with replacing(page) as scratch:
        text = "\n\n".join(paragraph.strip() for paragraph in [*_once(paragraphs), "## Provenance", *runs])
        scratch.write_text(text + "\n", encoding="utf-8")


def _once(paragraphs: list[str]) -> list[str]:
    """Each section explains the protocols, and one page need do so only the first time."""
    return [text for at, text in enumerate(paragraphs) if text.startswith("#") or text not in paragraphs[:at]]


def _paragraphs(section: Section, folder: Path) -> Iterator[str]:
    heading: list[str] = []
    for block in section.blocks:
        if block["type"] == "heading":
            yield from heading
            heading = [f"### {escape_markdown(block['text'])}"]
        elif block["type"] == "text":
            pieces = block["text"].split("`")
            escaped = [piece if at % 2 else _escape_inside(piece) for at, piece in enumerate(pieces)]
            # Text that only introduces a gallery goes with it.
            heading.append("`".join(escaped))
        elif block["type"] == "gallery":
            heading = []
        elif not block.get("folded"):
            yield from heading
            heading = []
            yield to_markdown(block) if block["type"] == "table" else _figure(block, folder)
    yield from heading


def _escape_inside(piece: str) -> str:
    """Escape a piece of a paragraph, and keep the spaces at its ends."""
    return escape_markdown(f"a{piece}a")[1:-1]


def _figure(block: dict[str, Any], folder: Path) -> str:
    name = f"figures/{block['name']}.svg"
    with replacing(folder / name) as scratch:
        scratch.write_text(block["svg"], encoding="utf-8")
    return f"![{block['name']}]({name})\n\n{escape_markdown(block['caption'])}"


def _describe(record: dict[str, Any], sections: list[Section]) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in record["versions"].items())
    titles = "; ".join(section.title for section in sections)
    return escape_markdown(
        f"{titles}: commit {record['commit']}, seed {record['seed']}, on {record['machine']}, with "
        f"{versions}."
    )


@click.command(help="Write PAGE, with its figures beside it, from the RESULTS folders of finished studies.")
@click.argument("page", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("results", nargs=-1, required=True, type=click.Path(path_type=Path))
def main(page: Path, results: tuple[Path, ...]) -> None:
    try:
        write_manual(page, list(results))
    except OSError as error:
        raise click.ClickException(f"{error}. Has that study finished?") from None


if __name__ == "__main__":
    main()
