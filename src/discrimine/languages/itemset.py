"""Sets of items, from sets, sparse baskets or the column=value pairs of a table."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from discrimine.errors import DataError
from discrimine.languages import scanning
from discrimine.languages.base import Ints, Language, Pattern
from discrimine.languages.sequences import SequenceCorpus
from discrimine.languages.symbols import SymbolLists, encode
from discrimine.languages.values import rank


class ItemsetCorpus(SequenceCorpus):
    """Baskets as sequences in one order, rarest item first, which keeps match lists short."""

    def __init__(self, baskets: csr_array, items: list[str | int]) -> None:
        frequency = np.bincount(baskets.indices, minlength=len(items))
        order = sorted(np.flatnonzero(frequency), key=lambda k: (frequency[k], rank(items[k])))
        baskets = baskets[:, order]
        baskets.sort_indices()
        vocabulary = [items[k] for k in order]
        lists = SymbolLists(vocabulary, baskets.indices.astype(np.int32), baskets.indptr.astype(np.int64))
        super().__init__(lists, scanning.EARLIEST)
        self.by_name = np.array(sorted(range(len(order)), key=lambda k: rank(vocabulary[k])), np.int32)

    def decode(self, codes: Ints) -> list[Pattern]:
        return super().decode(self.by_name[np.sort(np.argsort(self.by_name)[codes], axis=1)])

    def code(self, pattern: Any) -> list[int]:
        return sorted(set(super().code(pattern)))


@dataclass(frozen=True)
class Itemset(Language):
    """Sets of items, which count 1 where they are contained. A pattern is a sorted tuple."""

    name: ClassVar[str] = "itemset"

    def index(self, X: Any) -> ItemsetCorpus:
        if issparse(X):
            return ItemsetCorpus(csr_array(X != 0), list(range(X.shape[1])))
        if isinstance(X, np.ndarray) and X.ndim == 2:
            X = pd.DataFrame(X).add_prefix("x")
        if isinstance(X, pd.DataFrame):
            return ItemsetCorpus(*_table_baskets(X))
        lists = encode(X, "item", ordered=False)
        shape = len(lists.offsets) - 1, len(lists.vocabulary)
        baskets = csr_array((np.ones(len(lists.symbols), bool), lists.symbols, lists.offsets), shape=shape)
        baskets.sum_duplicates()
        return ItemsetCorpus(baskets, lists.vocabulary)

    def show(self, pattern: Any) -> str:
        return "{" + ", ".join(map(str, pattern)) + "}"

    def locate(self, sample: Any, pattern: Any) -> list[tuple[Any, ...]]:
        return [tuple(pattern)] if self.index(self.alone(sample)).positions(pattern) else []

    def alone(self, sample: Any) -> Any:
        if isinstance(sample, pd.Series):
            return sample.to_frame().T
        if issparse(sample):
            return sample.reshape(1, -1)
        return sample if isinstance(sample, pd.DataFrame) else [sample]


def _table_baskets(table: pd.DataFrame) -> tuple[csr_array, list[str | int]]:
    """One item per column and value. A missing value gives no item."""
    ids: dict[str | int, int] = {}
    cells = np.empty(table.shape, np.int64)
    for place, (name, column) in enumerate(table.items()):
        try:
            codes, values = pd.factorize(column)
        except TypeError:
            raise DataError(
                f"Column {name!r} holds lists. If they are the samples, pass X[{name!r}]."
            ) from None
        items = [ids.setdefault(f"{name}={_spell(value, name)}", len(ids)) for value in values]
        cells[:, place] = np.array([*items, -1])[codes]
    rows, columns = np.nonzero(cells >= 0)
    baskets = csr_array((np.ones(len(rows), bool), (rows, cells[rows, columns])), (len(table), len(ids)))
    return baskets, list(ids)


def _spell(value: Any, column: Any) -> str:
    if isinstance(value, datetime):  # a text file spells a day without its midnight
        return str(value).removesuffix(" 00:00:00")
    if not isinstance(value, float | np.floating):
        return str(value)
    # pandas turns whole numbers into floats when their column has a gap; 3.0 must stay the item that 3 is.
    if not float(value).is_integer():
        raise DataError(
            f"Column {column!r} holds measurements such as {value}, and item sets need categories. "
            "Cut it into ranges first (pandas.cut), or use GAKNN."
        )
    return str(int(value))
