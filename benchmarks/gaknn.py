"""A whole GAKNN fit, beside the same search built from DEAP and scikit-learn, and sklearn-genetic-opt."""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.harness import Case, Clock, Setup, Side

POPULATION, CROSSOVER, MUTATION, BITS, ROWS = 20, 0.9, 0.01, 4, 508


def cases(setup: Setup) -> Iterator[Case]:
    generations = 2 if setup.quick else 15
    tables = [
        ("508 mushrooms, K = 1", partial(mushrooms, setup), 1, "100×"),
        ("508 rows of breast cancer, K = 3", tumours, 3, "10×"),
    ]
    for title, data, k, goal in tables:
        own = Side("GAKNN", partial(ours, k, generations))
        for name, work in {"DEAP": with_deap, "sklearn-genetic-opt": with_genetic_opt}.items():
            yield Case(
                f"GAKNN fit, {title}, beside {name}",
                data,
                own,
                [Side(name, partial(work, k, generations), peer_environment=True)],
                goal=goal if work is with_deap else "",
                same=None,
                for_peers=as_numbers,
            )
    n = 300 if setup.quick else 20_000
    large = Side("GAKNN", defaults)
    yield Case(f"GAKNN default fit, {n:,} rows × 100 columns", partial(wide, n), large, goal="under 2 GB")


def mushrooms(setup: Setup) -> Any:
    import pandas as pd

    table = pd.read_csv(setup.resource("mushroom.csv.gz")).sample(ROWS, random_state=0)
    return table.drop(columns="label"), table["label"].to_numpy()


def tumours() -> Any:
    from sklearn.datasets import load_breast_cancer

    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    return X[:ROWS], y[:ROWS].to_numpy()


def wide(n: int) -> Any:
    from sklearn.datasets import make_classification

    return make_classification(n, 100, n_informative=10, random_state=0)


def as_numbers(data: Any) -> Any:
    """Indicators give scikit-learn overlap distance on its fast Euclidean path. `owner` is their column."""
    import numpy as np
    import pandas as pd

    X, y = data
    blocks = [
        ((c - c.min()) / (c.max() - c.min())).to_frame()
        if c.dtype.kind == "f"
        else pd.get_dummies(c.fillna("?"))
        for _, c in X.items()
    ]
    owner = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    return np.hstack(blocks).astype(float), pd.factorize(y)[0], owner


def ours(k: int, generations: int, data: Any, clock: Clock) -> None:
    from discrimine import GAKNN

    search = {
        "population": POPULATION,
        "generations": generations,
        "crossover": CROSSOVER,
        "mutation": MUTATION,
    }
    with clock:
        model = GAKNN("one-phase", n_neighbors=k, fitness="error", start="random", **search).fit(*data)
    last = model.history_.iloc[-1]
    clock.note = f"error {last['error']:.2%}, {last['evaluations']:.0f} evaluations"


def defaults(data: Any, clock: Clock) -> None:
    from discrimine import GAKNN

    with clock:
        GAKNN().fit(*data)


def with_deap(k: int, generations: int, data: Any, clock: Clock) -> None:
    import numpy as np
    from deap import algorithms, base, creator, tools
    from sklearn.neighbors import KNeighborsClassifier

    X, y, owner = data
    calls = []

    def error(bits: list[int]) -> tuple[float]:
        weights = np.reshape(bits, (-1, BITS)) @ 2 ** np.arange(BITS)
        calls.append(1)
        return (np.mean(KNeighborsClassifier(k).fit(X * np.sqrt(weights[owner]), y).predict(None) != y),)

    creator.create("Error", base.Fitness, weights=(-1.0,))
    creator.create("Bits", list, fitness=creator.Error)
    box = base.Toolbox()
    box.register("mate", tools.cxUniform, indpb=0.5)
    box.register("mutate", tools.mutFlipBit, indpb=MUTATION)
    random.seed(0)
    with clock:
        parents = []
        children = [creator.Bits(random.choices((0, 1), k=BITS * (owner[-1] + 1))) for _ in range(POPULATION)]
        for _ in range(generations):
            for child in children:
                child.fitness.values = error(child)
            parents = tools.selBest(parents + children, POPULATION)
            children = algorithms.varAnd(tools.selTournament(parents, POPULATION, 2), box, CROSSOVER, 1)
    clock.note = f"error {parents[0].fitness.values[0]:.2%}, {len(calls)} evaluations"


def with_genetic_opt(k: int, generations: int, data: Any, clock: Clock) -> None:
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn_genetic import GAFeatureSelectionCV

    X, y, _ = data
    search = GAFeatureSelectionCV(
        KNeighborsClassifier(k), cv=3, population_size=POPULATION, generations=generations - 1, verbose=False
    )
    with clock:
        search.fit(X, y)
    clock.note = "its own search: 0/1 weights, 3 folds"
