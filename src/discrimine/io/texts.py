"""Turning a dataset of English text into one of parse trees."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import pandas as pd
from joblib import Parallel, delayed
from tqdm import tqdm

from discrimine.errors import DataError
from discrimine.io.parsing import drop_words, find_model, parse_tokens
from discrimine.io.reissues import group_reissues
from discrimine.io.samples import Dataset
from discrimine.io.sentences import split_sentences, tokenize
from discrimine.io.source import DataWarning

MOST_TOKENS = 300
"""The highest `max_tokens`. BLLIP itself stops at 398."""


def parse_dataset(
    data: Dataset,
    function_words: bool = False,
    n_jobs: int | None = None,
    verbose: bool = False,
    *,
    near_duplicates: float | None = None,
    max_tokens: int = 80,
    overparsing: int = 3,
) -> Dataset:
    """Parse each text into a list of word-free trees. A `DataWarning` counts the sentences left out.

    Parameters
    ----------
    data : Dataset of kind "text"
    function_words : bool
        Keep articles, pronouns, prepositions and the like as leaves.
    n_jobs : int or None
        Processes; -1 means every core.
    verbose : bool
        Show progress on stderr.
    near_duplicates : float or None
        Put texts in one group if they share this fraction of their five-word phrases.
    max_tokens : int
        Longer sentences are left out.
    overparsing : int
        Higher is slower and more accurate.
    """
    if data.kind != "text":
        raise DataError(f"Only text can be parsed, and this dataset holds {data.kind}.")
    if not 1 <= max_tokens <= MOST_TOKENS or not overparsing >= 1:
        raise ValueError(f"max_tokens must be from 1 to {MOST_TOKENS}, and overparsing at least 1.")
    if near_duplicates is not None and not 0 < near_duplicates <= 1:
        raise ValueError(f"near_duplicates must be above 0 and at most 1, got {near_duplicates!r}.")
    find_model()
    documents = tokenize_texts(data.X)
    sentences = sentences_to_parse(documents, max_tokens)
    jobs = (delayed(parse_tokens)(sentence.split(), overparsing) for sentence in sentences)
    trees = Parallel(n_jobs, return_as="generator")(jobs)
    shown = tqdm(trees, "Parsing", len(sentences), unit=" sentences", disable=not verbose, leave=False)
    parsed = dict(zip(sentences, shown, strict=True))
    return assemble(data, documents, parsed, function_words, near_duplicates)[0]


def tokenize_texts(texts: Iterable[str]) -> list[list[str]]:
    """Each text's sentences, with a space between any two tokens."""
    return [[" ".join(tokenize(sentence)) for sentence in split_sentences(text)] for text in texts]


def sentences_to_parse(documents: Sequence[Sequence[str]], max_tokens: int) -> list[str]:
    """The distinct sentences that are short enough."""
    return list(
        dict.fromkeys(one for document in documents for one in document if one.count(" ") < max_tokens)
    )


def assemble(
    data: Dataset,
    documents: Sequence[Sequence[str]],
    parsed: Mapping[str, str | None],
    function_words: bool,
    near_duplicates: float | None,
) -> tuple[Dataset, pd.DataFrame]:
    """The dataset of trees, and per document what became of its sentences.

    `parsed` has None for a sentence that failed, and lacks one that was too long.
    """
    samples = [
        [drop_words(tree, function_words) for tree in map(parsed.get, document) if tree]
        for document in documents
    ]
    counts = pd.DataFrame(
        {
            "sentences": list(map(len, documents)),
            "parsed": list(map(len, samples)),
            "too_long": [sum(sentence not in parsed for sentence in document) for document in documents],
        }
    )
    counts["failed"] = counts["sentences"] - counts["parsed"] - counts["too_long"]
    _report(counts, data.ids)
    groups = data.groups
    if near_duplicates is not None:
        groups = data.ids[group_reissues(data.X, near_duplicates, groups)]
    return replace(data, X=samples, groups=groups, kind="trees"), counts


def _report(counts: pd.DataFrame, ids: Sequence[str]) -> None:
    sentences, parsed, too_long, failed = counts.sum()
    losses = f"Of {sentences:,} sentences, {too_long:,} were too long and {failed:,} failed to parse."
    if not parsed:
        raise DataError(f"No tree came of the text, which must be English prose with full stops. {losses}")
    if parsed < sentences:
        warnings.warn(f"{losses} They are left out.", DataWarning, stacklevel=2)
    if empty := [name for name, trees in zip(ids, counts["parsed"], strict=True) if not trees]:
        named = ", ".join(empty[:10]) + ", ..." * (len(empty) > 10)
        warnings.warn(
            f"Documents without a tree are kept as empty samples: {named}", DataWarning, stacklevel=2
        )
