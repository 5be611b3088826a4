"""Intervals for the claims, and the rule that turns an interval into a verdict."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from discrimine.study.report.formats import figure
from discrimine.study.report.section import Verdict


class Estimate(NamedTuple):
    value: float
    draws: NDArray[np.float64]
    """The value in each resample."""

    @property
    def interval(self) -> tuple[float, float]:
        """The central 95% of the resamples in which the value is defined."""
        defined = self.draws[np.isfinite(self.draws)]
        low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else (np.nan, np.nan)
        return float(low), float(high)

    def show(self, digits: int, unit: str = "") -> str:
        low, high = (figure(end, digits) for end in self.interval)
        return f"{figure(self.value, digits)}{unit} [{low}, {high}]"


def mean_of(estimates: list[Estimate]) -> Estimate:
    return Estimate(
        float(np.mean([e.value for e in estimates])), np.mean([e.draws for e in estimates], axis=0)
    )


def accuracy_gains(
    predictions: pd.DataFrame, method: str, rival: str, sources: dict[str, str], resamples: int, seed: int
) -> dict[str, Estimate]:
    """Per dataset, the points of accuracy by which a method beats a rival, by a paired bootstrap over groups.

    Datasets cut from one source, as pairs of authors are, share samples. They get the same draw of groups,
    so that the interval of their mean is no narrower than it should be.
    """
    rows = predictions[predictions["method"].isin([method, rival]) & predictions["dataset"].isin(sources)]
    right = (rows["prediction"] == rows["label"]) * np.where(rows["method"] == method, 100.0, -100.0)
    # Each sample is there twice, once for each method.
    totals = rows.assign(gain=right, size=0.5).groupby(["dataset", "unit"])[["gain", "size"]].sum()
    random = np.random.default_rng(seed)
    gains = {}
    for source in dict.fromkeys(sources.values()):
        datasets = [name for name in sources if sources[name] == source]
        gain, size = (
            totals.loc[datasets, column].unstack(0, fill_value=0)[datasets].to_numpy() for column in totals
        )
        draws = np.empty((resamples, len(datasets)))
        for draw in draws:
            chosen = random.integers(len(size), size=len(size))
            with np.errstate(invalid="ignore"):
                draw[:] = gain[chosen].sum(axis=0) / size[chosen].sum(axis=0)
        for at, name in enumerate(datasets):
            gains[name] = Estimate(gain[:, at].sum() / size[:, at].sum(), draws[:, at])
    return gains


def resampled_mean(values: NDArray[np.float64], resamples: int, random: np.random.Generator) -> Estimate:
    return Estimate(float(values.mean()), random.choice(values, (resamples, len(values))).mean(axis=1))


def correlation(points: pd.DataFrame, x: str, y: str, resamples: int, seed: int) -> Estimate:
    """Pearson's r. A dataset's folds overlap, so whole datasets are resampled."""
    clusters = [rows[[x, y]].to_numpy(float) for _, rows in points.groupby("dataset")]
    picks = np.random.default_rng(seed).integers(len(clusters), size=(resamples, len(clusters)))
    with np.errstate(invalid="ignore", divide="ignore"):
        values = [
            np.corrcoef(np.concatenate([clusters[at] for at in pick]).T)[0, 1]
            for pick in [range(len(clusters)), *picks]
        ]
    return Estimate(values[0], np.array(values[1:]))


def judge(interval: tuple[float, float], nothing: float, reported: float) -> Verdict:
    """Judge a claimed effect, where `nothing` is the value of no effect and `reported` is the paper's."""
    side = 1 if reported > nothing else -1
    near, far = sorted(side * end for end in interval)
    if near > side * nothing:
        return "reproduced"
    return "not reproduced" if far < side * reported else "inconclusive"
