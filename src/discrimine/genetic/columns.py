"""A table's columns as the numbers that distances are taken on.

A column fills one or more slots. Categories fill one per level of their taxonomy, and one of those counts.
Measurements fill one, and a second that says whether the value is missing if a training value was.
"""

import warnings
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from discrimine.errors import DataError
from discrimine.genetic.kernels import Floats, Ints
from discrimine.genetic.taxonomy import Level, levels, spell

FARTHEST = 1e12
"""Scaled measurements are clipped here, so that squared distances stay finite in float32."""
NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}
Cells = Any
"""One column, as a NumPy or pandas array."""
Factors = tuple[Ints, list[str | None]]


@dataclass
class Categories:
    """Two values are at distance 0 or 1. Missing is a category, and an unseen one differs from all."""

    seen: list[str | None]
    levels: list[Level] = field(default_factory=list)

    def encode(self, factors: Factors) -> list[Floats]:
        cells, names = factors
        slots = []
        for level in [Level(0, 0, {}), *self.levels]:
            codes = {name: code for code, name in enumerate(level.read(self.seen))}
            slots.append(
                np.array([codes.get(name, -1) for name in level.read(names)], np.float32).take(cells)
            )
        return slots


@dataclass
class Measurements:
    """Differences count in units of `spread`. A missing value stands at the median."""

    median: float
    spread: float
    gaps: bool

    @classmethod
    def of(cls, numbers: NDArray[np.float64]) -> Self:
        known = np.sort(numbers[~np.isnan(numbers)]) / 2  # halves, whose differences cannot overflow
        if not len(known):
            return cls(0.0, 1.0, False)
        tail = -(-len(known) // 100)
        whole, core = known[-1] - known[0], known[-1 - tail] - known[tail] if len(known) > 20 else 0
        # Half the range, unless a few outliers would squeeze all other values together.
        spread = min(whole / 3, core) * 3 if 0 < core < whole / 3 else whole
        return cls(float(known[len(known) // 2] * 2), float(spread) or 1.0, len(known) < len(numbers))

    @property
    def unit(self) -> float:
        """A power of two near the spread. Dividing by it is exact, so equal differences stay equal."""
        return float(np.ldexp(0.5, np.frexp(self.spread)[1]))

    def encode(self, numbers: NDArray[np.float64]) -> list[Floats]:
        missing = np.isnan(numbers)
        with np.errstate(over="ignore"):
            scaled = np.where(missing, 0, (numbers - self.median) / self.unit).clip(-FARTHEST, FARTHEST)
        return [scaled.astype(np.float32), *([missing.astype(np.float32)] if self.gaps else [])]


class Encoding:
    """The columns of a training table, and their slots with the coded ones first."""

    def __init__(self, names: list[str], columns: list[Categories | Measurements]) -> None:
        self.names, self.columns = names, columns
        slots = []  # measured or not, column, level, factor on the weight
        for place, column in enumerate(columns):
            if isinstance(column, Categories):
                slots += [(False, place, level, 1.0) for level in range(1 + len(column.levels))]
            else:
                slots.append((True, place, 0, (column.unit / column.spread) ** 2))
                slots += [(False, place, 0, 1.0)] * column.gaps
        table = np.array(slots)
        self.order = np.argsort(table[:, 0], kind="stable")
        self.n_coded = int((table[:, 0] == 0).sum())
        self.slot_column, self.slot_level = table[self.order, 1:3].T.astype(np.int64)
        self.slot_factor = table[self.order, 3].astype(np.float32)
        self.n_levels = np.bincount(self.slot_column[self.slot_level > 0], minlength=len(columns)) + 1

    @classmethod
    def learn(
        cls, names: list[str], table: list[Cells], categorical: set[int], taxonomies: dict[int, Any]
    ) -> tuple[Self, Floats]:
        """The encoding of a training table, and the table's rows in it."""
        columns: list[Categories | Measurements] = []
        slots = []
        for place, (name, cells) in enumerate(zip(names, table, strict=True)):
            declared = place in categorical or place in taxonomies
            if not declared and _holds_numbers(cells):
                numbers = _numbers(name, cells)
                columns.append(measurements := Measurements.of(numbers))
                slots += measurements.encode(numbers)
                continue
            factors = _factors(name, cells)
            seen = list(dict.fromkeys(factors[1]))
            if not declared:
                _warn_of_numbers_as_text(name, seen)
            columns.append(categories := Categories(seen, levels(name, taxonomies.get(place, []), seen)))
            slots += categories.encode(factors)
        encoding = cls(names, columns)
        return encoding, encoding._points(slots)

    def encode(self, table: list[Cells]) -> Floats:
        slots = []
        for name, column, cells in zip(self.names, self.columns, table, strict=True):
            if isinstance(column, Categories):
                slots += column.encode(_factors(name, cells))
            else:
                slots += column.encode(_numbers(name, cells))
        return self._points(slots)

    def slot_weights(self, weights: Floats, levels: Any) -> Floats:
        """From weights (... x vectors x columns) and levels (... x columns) to ... x vectors x slots."""
        factors = (levels.take(self.slot_column, -1) == self.slot_level) * self.slot_factor
        return np.ascontiguousarray(weights.take(self.slot_column, -1) * factors[..., None, :], np.float32)

    def describe(self, point: Floats) -> list[Any]:
        """The values that an encoded training row had; measurements to float32's precision."""
        values: list[Any] = []
        for place, column in enumerate(self.columns):
            slots = point[self.slot_column == place]
            if isinstance(column, Categories):
                values.append(column.seen[int(slots[0])])
            elif column.gaps and slots[0]:
                values.append(np.nan)
            else:
                digits = 6 - int(np.floor(np.log10(column.unit)))
                values.append(round(float(slots[-1]) * column.unit + column.median, digits))
        return values

    def get_state(self) -> list[dict[str, Any]]:
        return [
            {"name": name, **asdict(column)} for name, column in zip(self.names, self.columns, strict=True)
        ]

    @classmethod
    def from_state(cls, state: list[dict[str, Any]]) -> Self:
        columns = [
            Categories(column["seen"], [Level(**level) for level in column["levels"]])
            if "seen" in column
            else Measurements(column["median"], column["spread"], column["gaps"])
            for column in state
        ]
        return cls([column["name"] for column in state], columns)

    def _points(self, slots: list[Floats]) -> Floats:
        return np.stack([slots[place] for place in self.order], axis=1)


def _holds_numbers(cells: Cells) -> bool:
    if isinstance(cells, np.ndarray) and cells.dtype == object:
        return infer_dtype(cells[~pd.isna(cells)]) in NUMBERS
    return cells.dtype.kind in "iufcmM"


def _numbers(name: str, cells: Cells) -> NDArray[np.float64]:
    if cells.dtype.kind == "c":
        raise DataError(f"Complex data not supported, and column {name!r} holds some.")
    if cells.dtype.kind in "mM":
        times = (
            pd.to_datetime(cells, utc=True) - pd.Timestamp(0, tz="UTC") if cells.dtype.kind == "M" else cells
        )
        cells = pd.to_timedelta(times).total_seconds().to_numpy()
    if not (isinstance(cells, np.ndarray) and cells.dtype.kind in "iuf"):
        try:
            cells = pd.Series(cells, dtype=object).fillna(np.nan).to_numpy().astype(np.float64)
        except (TypeError, ValueError) as error:
            raise DataError(f"Column {name!r} held numbers in training, but now: {error}.") from None
    if np.isinf(cells).any():
        raise DataError(f"Column {name!r} holds infinity. Leave the cell empty if the value is unknown.")
    return cells.astype(np.float64)


def _factors(name: str, cells: Cells) -> Factors:
    """Each cell's place in a list of names, where None stands for missing."""
    if isinstance(cells, pd.arrays.ArrowStringArray):  # pandas' own text type; this spares its wrappers
        text = cells.__arrow_array__()
        coded = (text.chunk(0) if text.num_chunks == 1 else text.combine_chunks()).dictionary_encode("encode")
        return coded.indices.to_numpy(), coded.dictionary.to_pylist()
    try:
        codes, values = pd.factorize(cells) if isinstance(cells, np.ndarray) else cells.factorize()
    except TypeError as error:
        raise TypeError(f"Column {name!r}: each argument must be a string or a number ({error}).") from None
    names: list[str | None] = [spell(value) for value in values.tolist()]
    return codes, [*names, None] if codes.min() < 0 else names


def _warn_of_numbers_as_text(name: str, seen: list[str | None]) -> None:
    if len(seen) <= 20:
        return
    texts = pd.Series(seen).dropna()
    others = texts[pd.to_numeric(texts, errors="coerce").isna()]
    if len(others) < 0.1 * len(texts):
        example = f" such as {others.iloc[0]!r}" if len(others) else ""
        warnings.warn(
            f"Column {name!r} looks like measurements but holds text{example}, so each of its values is a "
            "category of its own. Convert it to numbers, or list it in `categorical`.",
            stacklevel=4,
        )
