"""The lazily grown pattern tree.

Between passes only count vectors are held. A pass goes depth first through batches of nodes and has match
lists only for the batches on its stack; it rebuilds those of a frontier node's ancestors on the way down.
The same route regrows whatever did not fit in memory.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from discrimine.languages.base import Batch, Children, Corpus, Floats, Ints, Language, Limits, Longs, Vectors
from discrimine.languages.vectors import take
from discrimine.search.budget import Budget, OutOfRoomError
from discrimine.search.columns import Columns, Fetch, Origin
from discrimine.search.links import Links, Pending, Route, merge
from discrimine.search.nodes import Mask, Nodes

WAVE = 4
"""Batches expanded at a time. It does not follow the threads, so results do not either."""
FIRST_LOAD, MOST_LOAD = 2**14, 2**19
MOST_OUTPUT = 2**21
"""A batch's load adapts between those two so that its children take about this many words."""
HELD_SHARE = 0.75
"""Of the memory allowed, what nodes may take. The rest is for match lists."""
NODE_WORK = 300
"""What making a node and pricing it a few hundred times costs, in matches."""
NOT_HELD = -1


class Judge(Protocol):
    """Scores patterns during a pass, and decides how far it goes."""

    threshold: float
    """A node is expanded only while its bound is above this. It may rise during the pass."""

    def assess(self, vectors: Vectors, sizes: Ints, fetch: Fetch) -> Floats:
        """Take note of new patterns, and bound the score of each one's descendants."""

    def worth_holding(self, vectors: Vectors, bounds: Floats) -> Mask:
        """Which new patterns, with their descendants, may still matter in a later pass. By default all."""
        return np.ones(len(bounds), np.bool_)


class Visit(NamedTuple):
    """A batch that has been built, and the children found for those of its nodes that had none."""

    batch: Batch
    ids: Longs
    fresh: Ints
    children: Children


class Tree:
    """The frequent patterns of one language in one corpus, as far as they have been needed."""

    def __init__(self, language: Language, corpus: Corpus, limits: Limits, budget: Budget) -> None:
        self.language, self.corpus, self.limits, self.budget = language, corpus, limits, budget
        self.root = corpus.root()
        self.work = 0
        """Matches, vector entries and nodes made so far: a measure of time that any machine agrees on."""
        self.nodes = Nodes(self.root.codes.shape[2])
        self._load = float(FIRST_LOAD)
        self._origins: dict[int, Origin] = {}

    def frontier(self) -> Longs:
        """The held nodes that may have children which are not held."""
        room = self.nodes.size < self.limits.max_size + self.language.grows_in_place
        return np.flatnonzero(room & ~self.nodes.expanded)

    def repeats(self) -> bool:
        """Whether any pattern counts more than once in a sample. If any does, one of size 1 does."""
        first = self.corpus.extend(self.root, np.zeros(1, np.int32), self.limits)
        return bool(first.vectors.counts.max(initial=0) > 1)

    def columns(self, ids: Longs) -> Columns:
        """Copy held nodes out of the tree."""
        named = self._origins
        new = np.array([node for node in ids.tolist() if node not in named], np.int64)
        for places in self.nodes.by_depth(new):
            for node, code in zip(new[places].tolist(), self.nodes.codes(new[places]), strict=True):
                named[node] = Origin(self.language, self.corpus, code)
        return Columns(
            [named[node] for node in ids.tolist()], self.nodes.size[ids], take(self.nodes.vectors, ids)
        )

    def keep(self, wanted: Mask) -> None:
        """Free every other node. The wanted ones include their ancestors."""
        self.nodes.keep(wanted)
        self._origins.clear()

    def grow(self, check: Callable[[], None] = lambda: None) -> None:
        """Hold every pattern within the limits. `check` is called often, and may raise to end the growth."""
        self._pass(self.frontier(), np.full(len(self.nodes), np.inf), None, check)

    def grow_by_level(self, check: Callable[[], None]) -> Iterator[None]:
        """Like `grow`, but pause after each level. Its match lists wait for the next level if they fit."""
        parked: list[Pending] = []
        while len(frontier := self.frontier()):
            resumed, parked = parked, []
            self._pass(frontier, np.full(len(self.nodes), np.inf), None, check, resumed, parked)
            yield

    def explore(self, judge: Judge, bounds: Floats) -> None:
        """Show the judge every pattern that is not held and that the bounds of held nodes cannot dismiss."""
        frontier = self.frontier()
        self._pass(
            frontier[(bounds[frontier] > judge.threshold) | (frontier == 0)], bounds, judge, lambda: None
        )

    def _pass(
        self,
        start: Longs,
        bounds: Floats,
        judge: Judge | None,
        check: Callable[[], None],
        resumed: list[Pending] | None = None,
        parked: list[Pending] | None = None,
    ) -> None:
        """Expand the `start` nodes, reached from the root or from the `resumed` stack that leads to them.

        Given a list to park them in, their children are not expanded.
        """
        if not len(start):
            return
        route = Route(self.nodes, start[:0] if resumed else start, bounds)
        stack, waiting = resumed or [], 0
        visits = [] if resumed else [self._visit(self.root, np.zeros(1, np.int64))]
        while visits or stack:
            for visit in visits:
                links, new = route.below(visit.ids), self._receive(visit, judge)
                if parked is None:
                    links = merge(links, new)
                elif len(new.ids):
                    waiting += 4 * int(self.nodes.load[visit.ids].sum())
                    parked.append(self._pending(visit, new))
                    if waiting + self.nodes.nbytes > self.budget.memory * HELD_SHARE:
                        parked.clear()
                if len(links.ids):
                    stack.append(self._pending(visit, links))
            self._adapt(visits)
            self.budget.check_time()
            check()
            wave = self._next_wave(stack, -math.inf if judge is None else judge.threshold)
            visits = self.budget.map(self._descend, wave)

    def _pending(self, visit: Visit, links: Links) -> Pending:
        node = visit.ids[links.parent[0]]
        scan_cost = self.corpus.lengths.sum() if node == 0 else self.nodes.load[max(node, 0)]
        return Pending(visit.batch, links, int(scan_cost))

    def _next_wave(self, stack: list[Pending], threshold: float) -> list[tuple[Batch, Links]]:
        wave: list[tuple[Batch, Links]] = []
        room = int(self.budget.memory * (1 - HELD_SHARE)) // 4
        while stack and len(wave) < WAVE:
            batch, links, scan_cost = stack.pop()
            links = links.at(links.bound > threshold) if threshold > -math.inf else links
            if not len(links.ids):
                continue
            if links.load[0] > self.budget.memory // 4:
                raise OutOfRoomError(f"one pattern's matches ({4 * links.load[0]:,} bytes) exceed max_memory")
            # Each batch cut from these links scans their parents again, so large parents get large batches.
            most = min(self._load * max(1, scan_cost / (2 * MOST_LOAD)), room / (4 * WAVE))
            cut = max(1, int(np.searchsorted(np.cumsum(links.load[: int(most) + 1]), most, side="right")))
            if cut < len(links.ids):
                stack.append(Pending(batch, links.at(slice(cut, None)), scan_cost))
            wave.append((batch, links.at(slice(cut))))
            if links.load[0] > room / WAVE:
                break
        return wave

    def _descend(self, task: tuple[Batch, Links]) -> Visit:
        batch, links = task
        return self._visit(
            self.corpus.descend(batch, links.parent, links.step, links.load, self.limits), links.ids
        )

    def _visit(self, batch: Batch, ids: Longs) -> Visit:
        fresh = np.flatnonzero((ids == NOT_HELD) | ~self.nodes.expanded[ids]).astype(np.int32)
        children = self.corpus.extend(batch, fresh, self.limits)
        if not self.limits.vectors:
            nothing = np.zeros(0, np.int32)
            children = children._replace(
                vectors=Vectors(np.zeros(len(children.size) + 1, np.int64), nothing, nothing)
            )
        return Visit(batch, ids, fresh, children)

    def _adapt(self, visits: list[Visit]) -> None:
        output = max((self.nodes.bytes_for(visit.children) for visit in visits), default=0) / 4
        most = min(MOST_OUTPUT, self.budget.memory * (1 - HELD_SHARE) / (8 * WAVE))
        self._load = min(max(self._load * min(4, most / (output + 1)), 256), MOST_LOAD)

    def _receive(self, visit: Visit, judge: Judge | None) -> Links:
        """Have new children judged, hold them if there is room, and link those that may have children."""
        children, parents = visit.children, visit.ids[visit.children.parent]
        self.work += (
            self.corpus.effort(children) + 2 * len(children.vectors.samples) + NODE_WORK * len(parents)
        )
        ids, bounds = np.full(len(parents), NOT_HELD), np.full(len(parents), np.inf)
        holding = parents != NOT_HELD
        if judge is not None and len(parents):
            bounds = judge.assess(children.vectors, children.size, partial(self._new_columns, visit))
            holding &= judge.worth_holding(children.vectors, bounds)
        kept = children if holding.all() else _some(children, np.flatnonzero(holding))
        if self.nodes.nbytes + self.nodes.bytes_for(kept) <= self.budget.memory * HELD_SHARE:
            ids[holding] = self.nodes.append(parents[holding], kept)
            done = visit.ids[visit.fresh]
            self.nodes.expanded[done[done != NOT_HELD]] = True
        elif judge is None:
            raise OutOfRoomError(f"{len(self.nodes) - 1 + len(parents):,} patterns do not fit in max_memory")
        links = Links(children.parent, children.step, children.load, ids, bounds)
        return links.at(children.size < self.limits.max_size + self.language.grows_in_place)

    def _new_columns(self, visit: Visit, chosen: Longs) -> Columns:
        children = _some(visit.children, chosen)
        codes = np.concatenate([visit.batch.codes[children.parent], children.step[:, None]], axis=1)
        return Columns(
            [Origin(self.language, self.corpus, code) for code in codes], children.size, children.vectors
        )


def _some(children: Children, chosen: Longs) -> Children:
    return Children._make([*(array[chosen] for array in children[:-1]), take(children.vectors, chosen)])
