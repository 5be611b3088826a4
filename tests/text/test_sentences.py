import random
import textwrap

import pytest

from discrimine.io.sentences import MAX_TOKEN_LENGTH, split_sentences
from discrimine.io.texts import tokenize_texts

pytestmark = pytest.mark.usefixtures("punkt")

CLEAN = """"I can't -- won't -- go," said Zoe (a well-known chef). Mr. Muller paid $5 in 1990-95... or so."""
TOKENS = [
    "`` I ca n't -- wo n't -- go , '' said Zoe ( a well-known chef ) .",
    "Mr. Muller paid $ 5 in 1990-95 ... or so .",
]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff“I can’t—won’t – go,” said Zoë [a well‑known chef].\u00a0"
        "Mr. Mül\u00adler paid £5 in 1990–95… or so.",
        *(textwrap.fill(CLEAN, width) for width in (12, 25, 47)),
        textwrap.fill(CLEAN, 47, subsequent_indent="  ").replace("\n", "\r\n"),
    ],
)
def test_typography_and_wrapping_change_nothing(text):
    assert tokenize_texts([text]) == [TOKENS]


def test_a_blank_line_ends_a_sentence_and_a_rule_is_none():
    assert split_sentences("A heading\r\n \r\nIt rains.\n\n* * *\n") == ["A heading", "It rains."]


def test_any_text_gives_tokens_that_the_parser_accepts():
    rng = random.Random(0)
    pieces = [*"ab. \n\"'()[]\0\x1c\ud800é你😀—", "x" * 500, "<s>"]
    texts = ["".join(rng.choices(pieces, k=30)) for _ in range(300)]
    tokens = [token for text in tokenize_texts(texts) for sentence in text for token in sentence.split(" ")]
    assert len(tokens) > 1000
    assert all(
        token.isascii() and token.isprintable() and 0 < len(token) <= MAX_TOKEN_LENGTH for token in tokens
    )
