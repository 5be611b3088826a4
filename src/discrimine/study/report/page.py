"""results/report.html: one page that needs no other file, no network and no script."""

import json
import re
from base64 import b64encode
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from discrimine.study.report import formats
from discrimine.study.report.provenance import describe_run
from discrimine.study.report.section import Section


def write_page(
    sections: list[Path],
    summaries: list[Path],
    tables: list[Path],
    page: Path,
    provenance: Path,
    config: dict[str, Any],
) -> None:
    parts = [Section.read(path) for path in sections]
    record = describe_run(config, summaries, tables) | {"sections": [path.name for path in sections]}
    provenance.write_text(json.dumps(record, indent=2), encoding="utf-8")
    page.write_text(render(parts, record), encoding="utf-8")


def render(sections: list[Section], record: dict[str, Any]) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"prose": _prose, "embedded": _embedded}
    return environment.get_template("page.html").render(
        sections=sections,
        claims=[claim for section in sections for claim in section.claims],
        record=record,
        config=yaml.safe_dump(record["config"], default_flow_style=None, allow_unicode=True, width=110),
        formats=formats,
    )


def _prose(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _embedded(svg: str) -> str:
    """As an image, a drawing can neither run a script nor clash with another one's ids."""
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
