"""Events in order, with anything between them."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar

from discrimine.languages import scanning
from discrimine.languages.sequences import SequenceCorpus, SequenceLanguage
from discrimine.languages.symbols import SymbolLists


@dataclass(frozen=True)
class Subsequence(SequenceLanguage):
    """Lists of events, counted by the most gapped matches whose spans do not overlap."""

    name: ClassVar[str] = "subsequence"
    max_gap: int | None = None
    """The most events that may lie between two neighbours of the pattern. None means any number."""

    def __post_init__(self) -> None:
        if self.max_gap is None:
            return
        if not isinstance(self.max_gap, Integral) or self.max_gap < 0:
            raise ValueError(f"max_gap must be None or a whole number from 0 up, got {self.max_gap!r}.")
        object.__setattr__(self, "max_gap", int(self.max_gap))

    def corpus(self, lists: SymbolLists) -> SequenceCorpus:
        reach = scanning.ANY if self.max_gap is None else min(self.max_gap + 1, scanning.ANY)
        return SequenceCorpus(lists, scanning.GAPPED, reach)

    def show(self, pattern: Any) -> str:
        return " … ".join(map(str, pattern))
