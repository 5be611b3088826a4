"""The report's tables and figures as files of their own."""

from pathlib import Path

from discrimine.study.report.formats import Table, to_csv, to_latex, to_markdown
from discrimine.study.report.section import Section

CLAIM_COLUMNS = {
    "paper": "Paper",
    "claim": "Claim",
    "reported": "In the paper",
    "measured": "Here",
    "verdict": "Verdict",
    "rule": "Rule",
}


def claims_table(sections: list[Section]) -> Table:
    holder = Section("claims", "")
    rows = [[claim[key] for key in CLAIM_COLUMNS] for section in sections for claim in section.claims]
    holder.table(
        "claims", "The papers' claims, and what this study finds.", list(CLAIM_COLUMNS.values()), rows
    )
    return holder.blocks[0]


def export(sections: list[Path], tables_folder: Path, figures_folder: Path) -> None:
    parts = [Section.read(path) for path in sections]
    for block in [claims_table(parts), *(block for part in parts for block in part.blocks)]:
        if block["type"] == "figure":
            (figures_folder / f"{block['name']}.svg").write_text(block["svg"], encoding="utf-8")
        elif block["type"] == "table" and block["rows"]:
            for suffix, render in {"csv": to_csv, "md": to_markdown, "tex": to_latex}.items():
                (tables_folder / f"{block['name']}.{suffix}").write_text(render(block), encoding="utf-8")
