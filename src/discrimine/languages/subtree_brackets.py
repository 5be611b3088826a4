"""Reading and writing trees in bracket notation. Nothing here recurses, so depth costs no stack."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discrimine.errors import LimitError, SampleError
from discrimine.languages.base import Ints, Longs

MAX_BRACKETS_PER_TREE = 1_000_000
"""Pairs of brackets, and so also the deepest nesting."""
MAX_CHARACTERS_IN_ALL = 2**31 - 2
"""Nodes are numbered in 32 bits."""
WRAPPERS = ("ROOT", "TOP")
OPEN, CLOSE, ROOT, TOP = range(4)


class Forest(NamedTuple):
    """Trees as their nodes in preorder. A node of depth 0 starts the next tree."""

    vocabulary: list[str]
    label: Ints
    depth: Ints
    lengths: Longs
    """Trees per sample."""


def read_samples(X: Iterable[Any], words: bool, unwrap: bool = True) -> Forest:
    """Check and encode samples, each a list of trees or a single one.

    A leaf without brackets of its own is a word, and is left out unless `words`. With `unwrap`, so is an
    outer ROOT, TOP or unlabelled bracket around a single tree.
    """
    samples = [_as_texts(sample, index) for index, sample in enumerate(X)]
    lengths = np.array([len(texts) for texts in samples], np.int64)
    texts = [text for sample in samples for text in sample]
    if sum(map(len, texts)) > MAX_CHARACTERS_IN_ALL:
        raise LimitError(f"The trees take more than {MAX_CHARACTERS_IN_ALL:,} characters in all.")
    try:
        vocabulary, label, depth = _read_texts(texts, words, unwrap)
    except SampleError as error:
        sample = int(np.searchsorted(lengths.cumsum(), error.index, side="right"))
        number = error.index - int(lengths[:sample].sum()) + 1
        text = texts[error.index]
        excerpt = text if len(text) <= 60 else f"{text[:30]} ... {text[-25:]}"
        raise SampleError(sample, f"tree {number} of {lengths[sample]} {error.cause}: {excerpt!r}") from None
    return Forest(vocabulary, label, depth, lengths)


def write_codes(codes: Ints, vocabulary: list[str]) -> list[Any]:
    """The bracket strings of trees of one size, given as (depth, label) in preorder."""
    depth = codes[:, :, 0].astype(np.int64)
    closed = np.column_stack([depth[:, :-1] + 1 - depth[:, 1:], depth[:, -1] + 1])
    kinds, which = np.unique(closed * len(vocabulary) + codes[:, :, 1], return_inverse=True)
    closings, labels = np.divmod(kinds, len(vocabulary))
    pieces = [f"({vocabulary[label]}{')' * n}" for n, label in zip(closings, labels, strict=True)]
    return list(
        map(" ".join, zip(*np.array(pieces, object)[which.reshape(depth.shape).T].tolist(), strict=True))
    )


def _as_texts(sample: Any, index: int) -> list[str]:
    if isinstance(sample, str) or _is_nltk_tree(sample):
        sample = [sample]
    if isinstance(sample, bytes | Mapping | Set) or not np.iterable(sample):
        raise SampleError(index, f"expected a list of trees, got {type(sample).__name__}.")
    texts = [_flatten(tree) if _is_nltk_tree(tree) else tree for tree in sample]
    for text in texts:
        if not isinstance(text, str):
            raise SampleError(
                index, f"a tree is a bracket string or an nltk.Tree, not {type(text).__name__}."
            )
        if len(text) > MAX_BRACKETS_PER_TREE and text.count("(") > MAX_BRACKETS_PER_TREE:
            raise SampleError(index, f"a tree has more than the limit of {MAX_BRACKETS_PER_TREE:,} nodes.")
    return texts


def _is_nltk_tree(value: Any) -> bool:
    return isinstance(value, list) and hasattr(value, "label")


def _flatten(tree: Any) -> str:
    """An nltk.Tree as a bracket string. It stops past the limit on size, as a tree may contain itself."""
    parts: list[str] = []
    stack, end, opened = [iter([tree])], object(), 0
    while stack and opened <= MAX_BRACKETS_PER_TREE:
        node: Any = next(stack[-1], end)
        if node is end:
            stack.pop()
            parts.append(")" if stack else "")
        elif _is_nltk_tree(node):
            parts.append(f" ({_as_token(node.label())}")
            stack.append(iter(node))
            opened += 1
        else:
            parts.append(f" {_as_token(node)}")
    return "".join(parts)


def _as_token(label: Any) -> str:
    text = str(label)
    return text if text.isalnum() else re.sub(r"\s", "_", text).replace("(", "-LRB-").replace(")", "-RRB-")


def _read_texts(texts: list[str], words: bool, unwrap: bool) -> tuple[list[str], Ints, Ints]:
    """Errors carry the index of the tree."""
    names, tokens, ends = _tokenize(texts)
    opens = tokens == OPEN
    level = np.cumsum(opens.view(np.int8) - (tokens == CLOSE).view(np.int8), dtype=np.int32)
    _check_balance(level, ends)
    bare = tokens > CLOSE
    bare[1:] &= ~opens[:-1]
    if not words:
        _check_words(bare, opens, tokens)
    places = np.flatnonzero(opens | bare if words else opens)
    label, depth = tokens[places + opens[places]], level[places] - opens[places]
    tree = np.cumsum(depth == 0, dtype=np.int32) - 1
    unlabelled = label <= CLOSE
    _refuse(tree[unlabelled & ((depth > 0) | (label == CLOSE))], "has a bracket without a label")
    label[unlabelled] = ROOT
    if unwrap:
        wrapped = np.isin(label[depth == 0], (ROOT, TOP))
        wrapped &= np.bincount(tree[depth == 1], minlength=len(texts)) == 1
        depth = depth - wrapped[tree]
        label, depth = label[depth >= 0], depth[depth >= 0]
    # Labels are numbered in their sorted order, so neither words nor wrappers leave a trace.
    used = sorted(np.flatnonzero(np.bincount(label)).tolist(), key=names.__getitem__)
    renumbered = np.zeros(len(names), np.int32)
    renumbered[used] = np.arange(len(used))
    return [names[token] for token in used], renumbered[label], depth


def _tokenize(texts: list[str]) -> tuple[list[str], Ints, Longs]:
    """The distinct tokens, all tokens by number, and where those of each text end."""
    # Runs without a space, such as "(NN)))", repeat so often that it pays to cut up each only once.
    runs, run_of, text_ends = _number(map(str.split, texts))
    spaced = (run.replace("(", " ( ").replace(")", " ) ").split() for run in runs)
    names, parts, run_ends = _number(spaced, first=("(", ")", *WRAPPERS))
    sizes = np.diff(run_ends, prepend=0)[run_of]
    ends = np.append(0, sizes.cumsum())
    tokens = parts[np.arange(ends[-1]) + np.repeat(run_ends[run_of] - ends[1:], sizes)]
    return names, tokens, ends[text_ends]


def _number(lists: Iterable[list[str]], first: tuple[str, ...] = ()) -> tuple[list[str], Ints, Longs]:
    """The distinct strings of some lists, all their strings by number, and where each list ends."""
    numbers = defaultdict(count(len(first)).__next__, {name: k for k, name in enumerate(first)})
    numbered: list[int] = []
    ends = []
    for strings in lists:
        numbered += map(numbers.__getitem__, strings)
        ends.append(len(numbered))
    return list(numbers), np.array(numbered, np.int32), np.array(ends, np.int64)


def _check_balance(level: Ints, ends: Longs) -> None:
    """The level of nesting after each token must come down to 0 at the end of each tree, and only there."""
    sizes = np.diff(ends, prepend=0)
    _refuse(np.flatnonzero(sizes == 0), "is empty")
    surplus = np.diff(level[ends - 1], prepend=0)
    unbalanced = np.flatnonzero(surplus)
    if len(unbalanced):
        extra = int(surplus[unbalanced[0]])
        more, fewer = ("'('", "')'") if extra > 0 else ("')'", "'('")
        _refuse(unbalanced, f"has unbalanced brackets, with {abs(extra)} more {more} than {fewer}")
    _refuse(np.flatnonzero(level[ends - sizes] == 0), "does not start with a bracket")
    outside = level <= 0
    outside[ends - 1] = False
    broken = np.searchsorted(ends, np.flatnonzero(outside), side="right")
    _refuse(broken, "has unbalanced brackets or is several trees, as it goes on after its root is closed")


def _check_words(bare: NDArray[np.bool_], opens: NDArray[np.bool_], tokens: Ints) -> None:
    """A parser puts each word alone under its tag. Bare leaves that often have siblings are likely labels."""
    places = np.flatnonzero(bare)
    alone = opens[places - 2] & (tokens[places + 1] == CLOSE)
    if alone.sum() < 0.9 * len(places):
        warnings.warn(
            "Leaves without brackets of their own were dropped as words, but many have siblings. If they are "
            "labels, write (A (B) (C)) for (A B C), or pass patterns=Subtree(words=True).",
            stacklevel=2,
        )


def _refuse(trees: NDArray[np.integer], cause: str) -> None:
    if len(trees):
        raise SampleError(int(trees[0]), cause)
