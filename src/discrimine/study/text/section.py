"""The report's section on what the parser made of each dataset of text."""

from pathlib import Path

import pandas as pd

from discrimine.study.report.section import Section


def report_parsing(counts: list[Path], section: Path, corpora: list[str], max_tokens: int) -> None:
    rows: list[list[str | int]] = []
    for corpus, path in zip(corpora, counts, strict=True):
        for label, documents in pd.read_parquet(path).groupby("label"):
            sentences = documents[["sentences", "parsed", "too_long", "failed"]].sum().tolist()
            treeless = int((documents["parsed"] == 0).sum())
            rows.append(
                [corpus, str(label), len(documents), documents["group"].nunique(), treeless, *sentences]
            )
    page = Section("parsing", "From text to trees")
    page.text(
        f"Sentences of more than {max_tokens} tokens (`parser.max_tokens`), and those for which the parser "
        "found no tree, are left out of their documents."
    )
    columns = [("Documents", title) for title in ("All", "Groups", "Without a tree")]
    columns += [("Sentences", title) for title in ("All", "Parsed", "Too long", "Failed")]
    page.table("parsing", "What the parser made of each class.", ["Dataset", "Class", *columns], rows)
    page.write(section)
