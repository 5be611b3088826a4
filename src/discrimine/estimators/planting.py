"""From an estimator's search parameters to its forest."""

import math
from typing import Any

import numpy as np

from discrimine.errors import LimitError
from discrimine.estimators.inputs import Training
from discrimine.jit import thread_count
from discrimine.languages import index_all
from discrimine.languages.base import NO_SIZE_LIMIT, Language, Limits
from discrimine.search.budget import Budget, absolute_support
from discrimine.search.deepening import deepen
from discrimine.search.forest import Forest
from discrimine.search.listing import size_limit
from discrimine.search.tree import Tree


def plant(
    model: Any, data: Training, languages: tuple[Language, ...], deadline: float = math.inf
) -> tuple[Forest, list[LimitError]]:
    """A tree per language: empty under a given `max_size`, and whole under "auto".

    Sets the model's `min_support_` and `max_size_`. Also returns the limits that held "auto" back.
    """
    corpora = index_all(languages, data.X)
    if model.min_support == "auto":  # low enough for a fault that only a few samples show
        model.min_support_ = 2 + min(len(data.labels) // 2000, int(np.bincount(data.labels).min()) // 20)
    else:
        model.min_support_ = absolute_support(model.min_support, corpora[0].n_units)
    limits = Limits(model.min_support_, size_limit(None if model.max_size == "auto" else model.max_size))
    memory = int(min(model.max_memory or math.inf, 2**62)) // len(languages)
    budget = Budget(memory, deadline, thread_count(model.n_jobs))
    trees = [
        Tree(language, corpus, limits, budget) for language, corpus in zip(languages, corpora, strict=True)
    ]
    obstacles = [deepen(tree) for tree in trees] if model.max_size == "auto" else []
    largest = max(tree.limits.max_size for tree in trees)
    model.max_size_ = None if largest == NO_SIZE_LIMIT else largest
    return Forest(trees), [obstacle for obstacle in obstacles if obstacle]
