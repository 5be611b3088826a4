"""Runs of adjacent events."""

from dataclasses import dataclass
from typing import Any, ClassVar

from discrimine.languages import scanning
from discrimine.languages.sequences import SequenceCorpus, SequenceLanguage
from discrimine.languages.symbols import SymbolLists


@dataclass(frozen=True)
class NGram(SequenceLanguage):
    """Lists of events, counted by their contiguous matches, overlapping ones included."""

    name: ClassVar[str] = "ngram"

    def corpus(self, lists: SymbolLists) -> SequenceCorpus:
        return SequenceCorpus(lists, scanning.CONTIGUOUS, reach=1)

    def show(self, pattern: Any) -> str:
        return " · ".join(map(str, pattern))
