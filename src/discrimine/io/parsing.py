"""Constituency parsing with BLLIP, and dropping the words from its trees."""

import re
import shlex
import sys
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from discrimine.io.sentences import nltk_resource

FUNCTION_TAGS = frozenset("CC DT EX IN MD PDT POS PRP PRP$ RP TO WDT WP WP$ WRB".split())  # noqa: SIM905
FUNCTION_WORDS = frozenset(
    "am is are was were be been being 'm 's 're has have had having 've 'd do does did not n't".split()  # noqa: SIM905
)
"""Those that share their tags with ordinary verbs and adverbs."""


def find_model() -> Path:
    """The folder of the parser's model. If anything that parsing needs is missing, it says what to run."""
    if find_spec("bllipparser") is None:
        command = shlex.join([sys.executable, "-m", "pip", "install", "bllipparser"])
        raise ImportError(f"The BLLIP parser is not installed. With a C++ compiler at hand, run: {command}")
    nltk_resource("tokenizers", "punkt_tab")
    return nltk_resource("models", "bllip_wsj_no_aux/parser")


def parse_tokens(tokens: Sequence[str], overparsing: int = 3) -> str | None:
    """The best tree of one sentence, with its words, or None if the parser finds none.

    `overparsing` is how many times the work of finding a first tree goes into looking for better ones.
    """
    parser = _parser()
    parser.set_parser_options(nbest=1, overparsing=overparsing)
    # "^^" is BLLIP's own mark for the end of a constituent, and as a word it aborts the process.
    parses = parser.parse(["^" if token == "^^" else token for token in tokens], rerank=False)
    if not len(parses):
        return None
    top = parses[0].ptb_parse
    return str(top[0]) if len(top) == 1 else str(top).replace("(S1", "(ROOT", 1)


def drop_words(tree: str, keep_function_words: bool = False) -> str:
    """Leave only a parse tree's syntax. A function word that is kept becomes a node: `(DT (the))`."""

    def leaf(match: re.Match[str]) -> str:
        tag, word = match[1], match[2].lower()
        kept = keep_function_words and (tag in FUNCTION_TAGS or word in FUNCTION_WORDS)
        return f"({tag} ({word}))" if kept else f"({tag})"

    return re.sub(r"\(([^\s()]+) ([^\s()]+)\)", leaf, tree)


@cache
def _parser() -> Any:
    """BLLIP keeps its model in global variables, so a process can load it only once."""
    model = find_model()
    from bllipparser import RerankingParser

    parser = RerankingParser()
    parser.load_parser_model(str(model))
    return parser
