"""Ordered induced subtrees, counted in the trees of a sample."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from discrimine.errors import DataError, SampleError
from discrimine.languages import subtree_kernels as kernels
from discrimine.languages.base import Batch, Children, Corpus, Ints, Language, Limits, Longs, Pattern, Vectors
from discrimine.languages.subtree_brackets import Forest, read_samples, write_codes
from discrimine.languages.subtree_drawing import draw_tree
from discrimine.languages.subtree_kernels import Places
from discrimine.languages.vectors import concatenate

FIRST_CHILDREN, FIRST_ENTRIES = 2**13, 2**19
"""Room for the output of one kernel call. It doubles when a single pattern needs more."""


@dataclass(frozen=True)
class Subtree(Language):
    """A pattern is a bracket string such as `(NP (DT) (NN))`, and its count is the trees that contain it.

    A match keeps labels, parents and the order of siblings; it may skip siblings. A sample is a list of
    bracket strings or `nltk.Tree`s. An outer ROOT, TOP or unlabelled bracket around a tree is ignored.

    Parameters
    ----------
    words : bool
        Whether a leaf without brackets of its own, like `dog` in `(NN dog)`, is a node too. By default such
        words are dropped, so a parser's output gives patterns of syntax and not of topic.
    """

    name = "subtree"
    words: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.words, bool):
            raise ValueError(f"words must be True or False, got {self.words!r}.")

    def index(self, X: Any) -> "TreeCorpus":
        return TreeCorpus(read_samples(X, self.words))

    def show(self, pattern: Pattern) -> str:
        return str(pattern)

    def draw(self, pattern: Pattern) -> str:
        """The pattern as an SVG picture."""
        tree = _read_patterns([pattern])
        return draw_tree([tree.vocabulary[label] for label in tree.label], tree.depth.tolist(), str(pattern))

    def locate(self, sample: Any, pattern: Pattern) -> list[tuple[Any, ...]]:
        return [(int(tree),) for _, trees in self.index([sample]).find([pattern]) for tree in trees]


class Matches(NamedTuple):
    """Pattern k matches at `places[spans[k, 0] : spans[k, 1]]`, and its last node is at `depths[k]`."""

    spans: Longs
    places: Places
    depths: Ints


class Prefix(NamedTuple):
    """The first nodes of some given patterns: which patterns end here, and how the others go on."""

    ending: list[int]
    steps: dict[tuple[int, int], "Prefix"]


class TreeCorpus(Corpus):
    """A code lists a pattern's nodes in preorder, each as the step (depth, label)."""

    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.lengths = forest.lengths
        self.tree_starts = np.append(np.flatnonzero(forest.depth == 0), len(forest.depth))
        self.sample_of_tree = np.repeat(np.arange(self.n_samples, dtype=np.uint32), self.lengths)
        self.nodes = kernels.tabulate(forest.label, forest.depth)
        self.frequency = np.bincount(forest.label)

    @property
    def n_units(self) -> int:
        return len(self.sample_of_tree)

    def fingerprints(self) -> list[Hashable]:
        steps = np.column_stack([self.forest.depth, self.forest.label])
        bounds = self.tree_starts[np.append(0, self.lengths.cumsum())]
        return [steps[first:last].tobytes() for first, last in pairwise(bounds)]

    def root(self) -> Batch:
        nothing = Matches(np.zeros((1, 2), np.int64), np.zeros(0, np.uint32), np.full(1, -1, np.int32))
        return Batch(np.zeros((1, 0, 2), np.int32), nothing)

    def extend(self, batch: Batch, nodes: Ints, limits: Limits) -> Children:
        size = batch.codes.shape[1] + 1
        waiting = np.ascontiguousarray(nodes if size <= limits.max_size else nodes[:0], np.int32)
        settings = int(limits.min_support), bool(limits.binary), bool(limits.vectors)
        tables: list[Longs] = []
        vectors, room = [], 1
        while len(waiting) or not tables:
            tally = np.zeros((len(self.frequency), 6), np.int64)
            table = np.empty((room * FIRST_CHILDREN, 6), np.int64)
            entries = np.empty((2, room * FIRST_ENTRIES * limits.vectors), np.int32)
            given = self.nodes, self.sample_of_tree, *batch.matches, waiting, *settings
            done, n_children, n_entries = kernels.extend(*given, *self._scratch(), tally, table, *entries)
            tables.append(table[:n_children])
            starts = np.append(0, table[:n_children, kernels.ENTRIES].cumsum())
            vectors.append(Vectors(starts, entries[0, :n_entries].copy(), entries[1, :n_entries].copy()))
            waiting, room = waiting[done:], room if done else 2 * room
        table = np.concatenate(tables)
        return Children(
            parent=table[:, kernels.OWNER].astype(np.int32),
            step=table[:, kernels.DEPTH : kernels.NEW_LABEL + 1].astype(np.int32),
            size=np.full(len(table), size, np.int32),
            support=table[:, kernels.SUPPORT].copy(),
            load=table[:, kernels.LOAD].copy(),
            vectors=concatenate(vectors),
        )

    def follow(self, batch: Batch, parent: Ints, step: Ints, load: Longs, limits: Limits) -> Matches:
        return self._follow(batch.matches, parent, step, load)

    def _follow(self, matches: Matches, parent: Ints, step: Ints, load: Longs) -> Matches:
        parent, step = np.ascontiguousarray(parent, np.int32), np.ascontiguousarray(step, np.int32)
        ends = load.cumsum()
        new = Matches(
            (ends - load).repeat(2).reshape(-1, 2), np.empty(load.sum(), np.uint32), step[:, 0].copy()
        )
        child_of_label = np.zeros(len(self.frequency), np.int32)
        kernels.follow(self.nodes, *matches, parent, step, *self._scratch(), child_of_label, *new[:2])
        return new

    def _scratch(self) -> Places:
        """Room for a kernel's cursors and found nodes. Pages that it does not touch take no memory."""
        return np.empty((2, len(self.nodes) + kernels.SPARE), np.uint32)

    def decode(self, codes: Ints) -> list[Pattern]:
        return write_codes(codes, self.forest.vocabulary)

    def count(self, patterns: Sequence[Pattern]) -> Vectors:
        samples = [np.zeros(0, np.uint32)] * (len(patterns) + 1)
        counts = [np.zeros(0, np.int64)] * (len(patterns) + 1)
        for index, trees in self.find(patterns):
            samples[index + 1], counts[index + 1] = np.unique(self.sample_of_tree[trees], return_counts=True)
        starts = np.cumsum([len(vector) for vector in samples], dtype=np.int64)
        return Vectors(
            starts, np.concatenate(samples).astype(np.int32), np.concatenate(counts).astype(np.int32)
        )

    def find(self, patterns: Sequence[Pattern]) -> Iterator[tuple[int, Places]]:
        """Each pattern that occurs, by index, with the trees that contain it. Shared prefixes match once."""
        stack = [(self._prefixes(patterns), self.root().matches, 0)]
        while stack:
            prefix, matches, place = stack.pop()
            if prefix.ending:
                trees = self.nodes[matches.places[slice(*matches.spans[place])], kernels.TREE]
                trees = trees[np.append(True, trees[1:] != trees[:-1])]
                yield from ((index, trees) for index in prefix.ending)
            if prefix.steps:
                steps = sorted(prefix.steps, reverse=True)
                step = np.array(steps, np.int32)
                below = self._follow(matches, np.full(len(step), place), step, self.frequency[step[:, 1]])
                occurring = np.flatnonzero(below.spans[:, 0] < below.spans[:, 1]).tolist()
                stack += [(prefix.steps[steps[child]], below, child) for child in occurring]

    def _prefixes(self, patterns: Sequence[Pattern]) -> Prefix:
        """The trie of the patterns' codes, without those that have a label which this corpus lacks."""
        given = _read_patterns(patterns)
        known = {name: label for label, name in enumerate(self.forest.vocabulary)}
        labels = np.array([known.get(name, -1) for name in given.vocabulary], np.int32)[given.label].tolist()
        depths = given.depth.tolist()
        top = Prefix([], {})
        for index, (first, last) in enumerate(pairwise([*np.flatnonzero(given.depth == 0), len(depths)])):
            if -1 not in labels[first:last]:
                prefix = top
                for step in zip(depths[first:last], labels[first:last], strict=True):
                    prefix = prefix.steps.get(step) or prefix.steps.setdefault(step, Prefix([], {}))
                prefix.ending.append(index)
        return top

    def reduce(self, codes: Ints) -> tuple[Longs, Ints]:
        # A node can go if it is a leaf, or a root with one child.
        depth = codes[:, :, 0]
        removable = np.diff(depth, append=0) <= 0
        removable[:, 0] = (depth == 1).sum(axis=1) <= 1
        container, removed = np.nonzero(removable)
        kept = np.arange(codes.shape[1] - 1)
        parts = codes[container[:, None], kept + (kept >= removed[:, None])]
        parts[removed == 0, :, 0] -= 1
        return container, parts


def _read_patterns(patterns: Sequence[Pattern]) -> Forest:
    try:
        return read_samples([[pattern] for pattern in patterns], words=True, unwrap=False)
    except SampleError as error:
        raise DataError(f"Pattern {error.index} is not a subtree: {error.cause}") from None
