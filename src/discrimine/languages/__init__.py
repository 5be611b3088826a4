"""Pattern languages: their names, and which ones suit given samples."""

from collections.abc import Sequence, Set
from importlib import import_module
from itertools import islice
from typing import Any

import pandas as pd
from scipy.sparse import issparse

from discrimine.languages.base import Corpus, Language
from discrimine.languages.sequences import SequenceLanguage
from discrimine.languages.symbols import encode

# Each name is also its module's, which loads on first use: traces need neither NLTK nor networkx.
CLASSES = {
    "iterative": "Iterative",
    "ngram": "NGram",
    "subsequence": "Subsequence",
    "subtree": "Subtree",
    "itemset": "Itemset",
    "subgraph": "Subgraph",
}
FOR_EVENTS = ("iterative", "ngram")
SAMPLES_INSPECTED = 200


def __getattr__(name: str) -> Any:
    for module, known in CLASSES.items():
        if name == known:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def named(name: str, **options: Any) -> Language:
    """The built-in language of this name. The inverse of `Language.describe`."""
    if name not in CLASSES:
        raise ValueError(f"Unknown pattern language {name!r}. Choose from: {', '.join(CLASSES)}.")
    return __getattr__(CLASSES[name])(**options)


def resolve(patterns: Any, X: Any, most: int | None = None) -> tuple[Language, ...]:
    """Read a `patterns` argument: "auto", a name, a language, its description, or a list of those.

    "auto" gives the languages that suit the samples, at most `most` of them.
    """
    if isinstance(patterns, str) and patterns == "auto":
        patterns = _suited(X)[:most]
    listed = patterns if isinstance(patterns, list | tuple) else [patterns]
    languages = tuple(dict.fromkeys(map(_language, listed)))
    if not languages or len(languages) > (most or len(languages)):
        raise ValueError(f"patterns must name one language here, got {len(languages)}.")
    return languages


def _language(choice: Any) -> Language:
    if isinstance(choice, Language):
        return choice
    if isinstance(choice, str):
        return named(choice)
    if isinstance(choice, dict) and "name" in choice:
        return named(**choice)
    raise ValueError(f"patterns must be 'auto', a language's name or a Language object, got {choice!r}.")


def _suited(X: Any) -> tuple[str, ...]:
    if isinstance(X, pd.DataFrame) or issparse(X):
        return ("itemset",)
    samples = list(islice((s for s in X if not hasattr(s, "__len__") or len(s)), SAMPLES_INSPECTED))
    if any(hasattr(sample, "edges") for sample in samples):
        return ("subgraph",)
    if samples and all(isinstance(sample, Set) for sample in samples):
        return ("itemset",)
    trees = sum(_is_tree(s) or (hasattr(s, "__iter__") and _is_tree(next(iter(s)))) for s in samples)
    return ("subtree",) if 2 * trees > len(samples) else FOR_EVENTS


def _is_tree(value: Any) -> bool:
    if isinstance(value, str):
        return value.lstrip().startswith("(") and ")" in value
    return hasattr(value, "subtrees")


def index_all(languages: Sequence[Language], X: Any) -> list[Corpus]:
    """Each language's corpus of the same samples. Languages on events share one encoding."""
    if all(isinstance(language, SequenceLanguage) for language in languages):
        X = encode(X, "event", ordered=True)
    return [language.index(X) for language in languages]
