"""The section that tests the NDPMine paper's claims, starting with those on accuracy and on patterns."""

from pathlib import Path

import numpy as np
import pandas as pd

from discrimine.study.artifacts import read_table
from discrimine.study.methods import METHODS
from discrimine.study.report import bootstrap, published
from discrimine.study.report.bootstrap import Estimate
from discrimine.study.report.experiments import PAPER, add_hardness, add_memory, add_timing
from discrimine.study.report.formats import figure
from discrimine.study.report.section import Claim, Number, Section

CLAIMED = {
    ("ndpmine", "ddpmine"): "Counts classify better than binary features",
    ("ndpmine", "softmine"): "The LP chooses better patterns than sequential covering",
}
CONTROLS = [("softmine", "ddpmine"), ("softmine", "mmrfs")]
RULE = (
    "Reproduced if the 95% interval lies above {}; otherwise not reproduced if it lies below the paper's "
    "figure."
)
Evidence = dict[str, dict[str, str]]
"""Per collection, the real datasets that decide its claims, each with the source that it was cut from."""


def write_findings(
    scores: Path,
    predictions: Path,
    timing: list[Path],
    memory: list[Path],
    hardness: list[Path],
    section: Path,
    evidence: Evidence,
    titles: dict[str, str],
    resamples: int,
    seed: int,
) -> None:
    part = Section("ndpmine", "Testing NDPMine's claims")
    table, predicted = (read_table(path).query("protocol == 'published'") for path in (scores, predictions))
    evidence = {name: evidence[name] for name in published.AVERAGES if evidence.get(name)}
    _add_accuracy(part, predicted, evidence, titles, resamples, seed)
    for collection, sources in evidence.items():
        _claim_fewer_patterns(part, table[table["dataset"].isin(sources)], collection, resamples, seed)
    if timing:
        add_timing(part, _read(timing))
    if memory:
        add_memory(part, _read(memory))
    if hardness:
        add_hardness(part, _read(hardness), table, resamples, seed)
    part.write(section)


def _read(paths: list[Path]) -> pd.DataFrame:
    return pd.concat(map(read_table, paths), ignore_index=True)


def _add_accuracy(
    part: Section,
    predicted: pd.DataFrame,
    evidence: Evidence,
    titles: dict[str, str],
    resamples: int,
    seed: int,
) -> None:
    pairs = [pair for pair in [*CLAIMED, *CONTROLS] if set(pair) <= set(predicted["method"])]
    if not pairs or not evidence:
        return
    rows: dict[str, list[Estimate]] = {}
    means: dict[str, list[Estimate]] = {}
    for pair in pairs:
        for collection, sources in evidence.items():
            gains = bootstrap.accuracy_gains(predicted, *pair, sources, resamples, seed)
            mean = bootstrap.mean_of(list(gains.values()))
            for dataset, gain in gains.items():
                rows.setdefault(titles[dataset], []).append(gain)
            means.setdefault(f"Mean, {collection}", []).append(mean)
            if pair in CLAIMED:
                part.claim(_accuracy_claim(pair, collection, mean))
    part.heading("Differences in accuracy")
    part.text(
        "Both methods of a pair classify the same samples, under the `published` protocol. The intervals "
        f"come from {resamples:,} paired resamples of each dataset's groups, where identical samples are "
        "one group too."
    )
    part.table(
        "ndpmine_differences",
        "Points of accuracy by which the first method beats the second, with 95% intervals.",
        ["Dataset", *(f"{METHODS[method].title} − {METHODS[rival].title}" for method, rival in pairs)],
        [
            [name, *(Number(gain.value, interval=gain.interval) for gain in row)]
            for name, row in (rows | means).items()
        ],
        footer=len(means),
    )


def _accuracy_claim(pair: tuple[str, str], collection: str, gain: Estimate) -> Claim:
    averages = published.AVERAGES[collection]
    reported = averages["accuracy", pair[0]] - averages["accuracy", pair[1]]
    method, rival = (METHODS[name].title for name in pair)
    return Claim(
        PAPER,
        f"{CLAIMED[pair]}: {collection}",
        f"{figure(reported, 1)} points",
        gain.show(1, " points"),
        bootstrap.judge(gain.interval, 0, reported),
        f"{method}'s accuracy less {rival}'s, averaged over the real datasets. {RULE.format(0)}",
    )


def _claim_fewer_patterns(
    part: Section, table: pd.DataFrame, collection: str, resamples: int, seed: int
) -> None:
    sizes = table.pivot(index=["dataset", "fold"], columns="method", values="n_patterns")
    if not {"softmine", "ndpmine"} <= set(sizes.columns):
        return
    # A fit that found no model has no patterns, and that is no achievement.
    sizes = sizes[(sizes["softmine"] > 0) & (sizes["ndpmine"] > 0)]
    if sizes.empty:
        return
    random = np.random.default_rng(seed)
    logs = np.log(sizes["softmine"] / sizes["ndpmine"]).groupby("dataset")
    mean = bootstrap.mean_of(
        [bootstrap.resampled_mean(folds.to_numpy(), resamples, random) for _, folds in logs]
    )
    ratio = Estimate(np.exp(mean.value), np.exp(mean.draws))
    averages = published.AVERAGES[collection]
    reported = averages["n_patterns", "softmine"] / averages["n_patterns", "ndpmine"]
    part.claim(
        Claim(
            PAPER,
            f"NDPMine needs fewer patterns than SoftMine: {collection}",
            f"{figure(reported, 1)}×",
            ratio.show(1, "×"),
            bootstrap.judge(ratio.interval, 1, reported),
            "SoftMine's patterns over NDPMine's: the geometric mean, with each dataset's folds resampled. "
            f"{RULE.format(1)}",
        )
    )
