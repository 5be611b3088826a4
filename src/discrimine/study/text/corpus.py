"""Cutting a dataset of text into shards of sentences, and putting their trees back into documents."""

import hashlib
import json
import logging
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from discrimine.io.datasets import read_dataset, write_dataset
from discrimine.io.parsing import find_model
from discrimine.io.texts import assemble, sentences_to_parse, tokenize_texts

log = logging.getLogger(__name__)


def split_corpus(
    raw: list[Path],
    documents: Path,
    sentences: Path,
    shards_folder: Path,
    origin: dict[str, Any],
    max_tokens: int,
    shard_size: int,
) -> None:
    """Write the documents, their tokenised sentences, and shards of those that are to be parsed.

    A shard is named after its content, so its trees stay valid whatever else changes in the corpus.
    """
    find_model()
    data = read_dataset(origin["path"], **origin["read"] | {"kind": "text", "labelled": True})
    write_dataset(data, documents)
    tokenized = tokenize_texts(data.X)
    sentences.write_text(json.dumps(tokenized), encoding="utf-8")
    short = sentences_to_parse(tokenized, max_tokens)
    shards_folder.mkdir(parents=True, exist_ok=True)
    for shard in cut_shards(short, shard_size):
        content = json.dumps(shard).encode()
        (shards_folder / f"{hashlib.sha256(content).hexdigest()[:16]}.json").write_bytes(content)
    log.info("%d documents have %d distinct sentences to parse", len(data), len(short))


def cut_shards(sentences: Iterable[str], size: int) -> Iterator[list[str]]:
    """Runs of about `size` sentences. Content decides where they end, so an edit moves few ends."""
    shard = []
    half = (size + 1) // 2
    for sentence in sentences:
        shard.append(sentence)
        if len(shard) >= half and zlib.crc32(sentence.encode()) % half == 0:
            yield shard
            shard = []
    if shard:
        yield shard


def gather_trees(
    documents: Path,
    sentences: Path,
    shards: list[Path],
    trees: list[Path],
    counts: Path,
    function_words: bool,
    near_duplicates: float | None,
) -> None:
    """Write the dataset of trees in each format asked for, and per document what became of its sentences."""
    parsed = {sentence: tree for shard in shards for sentence, tree in json.loads(shard.read_bytes()).items()}
    tokenized = json.loads(sentences.read_bytes())
    data, tally = assemble(read_dataset(documents), tokenized, parsed, function_words, near_duplicates)
    for path in trees:
        write_dataset(data, path)
    tally.assign(
        id=data.ids, label=data.y, group=data.ids if data.groups is None else data.groups
    ).to_parquet(counts)
    log.info("Of %d sentences, %d were parsed, %d were too long and %d failed", *tally.sum())
