"""Parsing one shard of sentences. It imports little, so that few edits make the slow jobs run again."""

import json
import logging
from pathlib import Path

from discrimine.io.parsing import parse_tokens

SENTENCES_PER_LOG_LINE = 100


def parse_shard(sentences: Path, trees: Path, overparsing: int) -> None:
    """Write a map from each sentence to its tree with words, or to null."""
    waiting = json.loads(sentences.read_bytes())
    parsed = {}
    for done, sentence in enumerate(waiting, 1):
        parsed[sentence] = parse_tokens(sentence.split(), overparsing)
        if done % SENTENCES_PER_LOG_LINE == 0 or done == len(waiting):
            logging.getLogger(__name__).info("Parsed %d of %d sentences", done, len(waiting))
    trees.write_text(json.dumps(parsed), encoding="utf-8")
