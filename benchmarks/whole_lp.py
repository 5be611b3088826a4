"""An NDPMine fit in each language, search included, beside HiGHS on the same LP over every frequent pattern.

The peer is handed its matrix for nothing, so a ratio is at most that against any miner followed by HiGHS.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.harness import Case, Clock, Setup, Side
from benchmarks.harness.inputs import read


def cases(setup: Setup) -> Iterator[Case]:
    step = 8 if setup.quick else 1

    def schedule(every: int = 1) -> Any:
        return read(setup.resource("siemens/schedule.jsonl.gz"), step * every)

    def presidents() -> Any:
        X, y = read(setup.resource("sotu.jsonl.gz"), step)
        kept = [i for i, label in enumerate(y) if label in ("clinton", "obama")]
        return [X[i] for i in kept], [y[i] for i in kept]

    def chess() -> Any:
        return read(setup.resource("chess.csv.gz"), step)

    def cpdb() -> Any:
        return read(setup.public("cpdb"), step)

    for name, samples, language, support, size, nu, scale, goal in [
        ("schedule", schedule, "iterative", 133, 3, 0.4, "linear", "100×"),
        ("schedule", schedule, "ngram", 133, 6, 0.4, "linear", "10×"),
        ("a quarter of schedule", partial(schedule, 4), "subsequence", 133, 3, 0.4, "linear", "10×"),
        ("Clinton and Obama", presidents, "subtree", 40, None, 0.3, "linear", "10×"),
        ("chess", chess, "itemset", 160, 2, 0.4, "binary", "10×"),
        ("CPDB", cpdb, "subgraph", 2, 10, 0.4, "binary", "10×; under 2.3 s"),
    ]:
        size = min(size or 3, 3) if setup.quick else size
        settings = {"patterns": language, "min_support": support, "max_size": size, "nu": nu, "scale": scale}
        yield Case(
            f"NDPMine fit, {language}: {name}, support ≥ {support}, size ≤ {size or '∞'}, ν = {nu}, {scale}",
            partial(load, samples, settings),
            Side("discrimine", ours),
            [
                Side("HiGHS, whole LP", partial(highs, "choose"), peer_environment=True),
                Side("HiGHS, whole LP, no presolve", partial(highs, "off"), peer_environment=True),
            ],
            goal=goal,
            same=partial(math.isclose, abs_tol=1e-6),
            for_peers=count_everything,
            limit=75,
        )


def load(samples: Callable[[], Any], settings: dict[str, Any]) -> Any:
    return *samples(), settings


def count_everything(data: Any) -> Any:
    """The count of every frequent pattern in each sample, the classes as ±1, and ν."""
    import numpy as np

    from discrimine import mine
    from discrimine.languages import named
    from discrimine.languages.vectors import as_matrix

    X, y, settings = data
    patterns = mine(X, settings["patterns"], settings["min_support"], settings["max_size"])["pattern"]
    counts = as_matrix(named(settings["patterns"]).index(X).count(list(patterns)), len(y)).astype(float)
    sign = np.where(np.array(y) == y[0], 1.0, -1.0)
    return counts.sign() if settings["scale"] == "binary" else counts, sign, settings["nu"]


def ours(data: Any, clock: Clock) -> float:
    from discrimine import NDPMine

    X, y, settings = data
    model = NDPMine(**settings, tol=1e-7, refit=None, n_jobs=1)
    with clock:
        model.fit(X, y)
    clock.note = f"γ = {model.objective_:.7f}"
    return float(model.objective_)


def highs(presolve: str, data: Any, clock: Clock) -> float:
    import highspy
    import numpy as np
    from scipy import sparse

    counts, sign, nu = data
    gains = (sparse.diags_array(sign) @ counts).T
    n_patterns, n = gains.shape
    gamma = -np.ones((n_patterns, 1))
    matrix = sparse.block_array(
        [[gains, gamma], [-gains, gamma], [np.vstack([sign**2, sign]), None]], format="csc"
    )
    class_size = np.where(sign > 0, (sign > 0).sum(), (sign < 0).sum())

    lp = highspy.HighsLp()
    lp.num_row_, lp.num_col_ = matrix.shape
    lp.col_cost_ = np.append(np.zeros(n), 1)
    lp.col_lower_ = np.zeros(n + 1)
    lp.col_upper_ = np.append(1 / (2 * nu * class_size), np.inf)
    lp.row_lower_ = np.append(np.full(2 * n_patterns, -np.inf), [1, 0])
    lp.row_upper_ = np.append(np.zeros(2 * n_patterns), [1, 0])
    lp.a_matrix_.start_, lp.a_matrix_.index_, lp.a_matrix_.value_ = matrix.indptr, matrix.indices, matrix.data
    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("presolve", presolve)
    solver.passModel(lp)
    del gains, matrix, lp
    with clock:
        solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        raise RuntimeError(f"HiGHS ended with {solver.getModelStatus()}")
    return solver.getObjectiveValue()
