"""Unique iterative patterns (Lo et al., KDD 2009), the paper's language for traces."""

from dataclasses import dataclass
from typing import Any, ClassVar

from discrimine.languages import scanning
from discrimine.languages.sequences import SequenceCorpus, SequenceLanguage
from discrimine.languages.symbols import SymbolLists


@dataclass(frozen=True)
class Iterative(SequenceLanguage):
    """Lists of distinct events. Delete every event not in the pattern, then count contiguous matches."""

    name: ClassVar[str] = "iterative"

    def corpus(self, lists: SymbolLists) -> SequenceCorpus:
        return SequenceCorpus(lists, scanning.DISTINCT)

    def show(self, pattern: Any) -> str:
        return " → ".join(map(str, pattern))
