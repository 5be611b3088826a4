"""Splitting English text into sentences of Penn Treebank tokens, which is what the parser was trained on."""

import re
import shlex
import sys
import unicodedata
from functools import cache
from pathlib import Path

import nltk
from nltk.tokenize import NLTKWordTokenizer, PunktTokenizer

MAX_TOKEN_LENGTH = 60
"""Longer tokens are cut, since the parser copies words into buffers of a fixed size."""

_PLAIN_FORMS = {
    "'": "‘’‚‛′ʼ´‹›",
    '"': "“”„‟″«»",
    "-": "‐‑−",
    " -- ": "—―⸺",
    "(": "[",  # The model has never seen a square bracket, and takes one for a word.
    ")": "]",
    "$": "£€¥₹",
    "\n\n": "\u2029",
}
_TO_PLAIN = {ord(mark): plain for plain, marks in _PLAIN_FORMS.items() for mark in marks}


def nltk_resource(folder: str, package: str) -> Path:
    """Where NLTK keeps one of its data packages."""
    try:
        return Path(str(nltk.data.find(f"{folder}/{package}")))
    except LookupError:
        command = shlex.join([sys.executable, "-m", "nltk.downloader", "punkt_tab", "bllip_wsj_no_aux"])
        raise FileNotFoundError(
            f"NLTK lacks {package}. Point NLTK_DATA at a folder that has it, or run: {command}"
        ) from None


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, in ASCII. A blank line ends one; a single line break is a space."""
    paragraphs = re.split(r"\n\s*\n", "\n".join(_to_ascii(text).splitlines()))
    unwrapped = (" ".join(re.sub(r"(?<=\w-)[ \t]*\n\s*(?=\w)", "", part).split()) for part in paragraphs)
    sentences = (sentence for paragraph in unwrapped for sentence in _punkt().tokenize(paragraph))
    return [sentence for sentence in sentences if any(map(str.isalnum, sentence))]


def tokenize(sentence: str) -> list[str]:
    """The tokens of one of the sentences that `split_sentences` gives."""
    return [token[:MAX_TOKEN_LENGTH] for token in NLTKWordTokenizer().tokenize(sentence)]


@cache
def _punkt() -> PunktTokenizer:
    nltk_resource("tokenizers", "punkt_tab")
    return PunktTokenizer("english")


def _to_ascii(text: str) -> str:
    # An en dash joins a range such as 1990–95, and is a dash elsewhere.
    text = re.sub(r"(?<=\w)[–‒](?=\w)", "-", text)
    text = re.sub("[–‒]", " -- ", text).translate(_TO_PLAIN)
    return re.sub(r"[^\t-\r -~]", _stand_in, unicodedata.normalize("NFKD", text))


def _stand_in(match: re.Match[str]) -> str:
    """Accents and invisible marks go. A foreign word stays an unknown word, with its capital."""
    character = match[0]
    if character.isalpha():
        return "X" if character.isupper() else "x"
    if character.isdigit():
        return "0"
    category = unicodedata.category(character)
    return "" if category == "Cf" or category.startswith("M") else " "
