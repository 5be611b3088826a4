"""The patterns that say most about a dataset, as cards."""

import json
from typing import Any

import pandas as pd

from discrimine.languages import named
from discrimine.study.methods import METHODS

PREFERRED = ("ndpmine_default", "ndpmine", "softmine", "ddpmine", "mmrfs")


def top_cards(patterns: pd.DataFrame, most: int) -> tuple[str, list[dict[str, Any]]]:
    """One dataset's best patterns, and the title of the method that chose them.

    The best are those that most folds agree on, and among those the ones whose means differ most by class.
    """
    method = next(name for name in PREFERRED if name in set(patterns["method"]))
    rows = patterns[patterns["method"] == method]
    rows = rows[rows["protocol"] == rows["protocol"].max()]
    n_folds = rows["fold"].nunique()
    rows = rows.assign(contrast=[_contrast(json.loads(means)) for means in rows["means"]])
    by_pattern = rows.groupby(["language", "pattern"], sort=False)
    ranks = by_pattern.agg(folds=("fold", "nunique"), contrast=("contrast", "mean"))
    best = ranks.sort_values(["folds", "contrast"], ascending=False, kind="stable").index[:most]
    return METHODS[method].title, [_card(by_pattern.get_group(key), n_folds) for key in best]


def _contrast(means: dict[str, float]) -> float:
    """The gap between the highest and lowest mean count, in units of the noise in counts of that size."""
    high, low = max(means.values()), min(means.values())
    return (high - low) / (high + low) ** 0.5 if high else 0.0


def _card(rows: pd.DataFrame, n_folds: int) -> dict[str, Any]:
    first = rows.iloc[0]
    language = named(**json.loads(first["language"]))
    draw = getattr(language, "draw", None)
    return {
        "text": first["text"],
        "svg": draw(language.restore(json.loads(first["pattern"]))) if draw else None,
        "notes": (
            f"{language.name} · for class {rows['class'].mode()[0]} · in {rows['fold'].nunique()} of "
            f"{n_folds} folds"
        ),
        "means": pd.DataFrame(map(json.loads, rows["means"])).mean().to_dict(),
    }
