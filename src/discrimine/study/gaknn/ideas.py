"""The paper's future directions, each on data simulated to need it and on mushroom."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from discrimine.study.gaknn.splits import Split, Table, read_table

SIMULATED_ROWS, SIMULATED_TRAINING_ROWS = 1500, 150
COLOURS = {
    "pale": ["white", "buff", "gray"],
    "earthy": ["brown", "cinnamon", "chocolate", "black"],
    "warm": ["red", "orange", "yellow", "pink"],
    "cool": ["green", "purple"],
    "dull": ["pale", "earthy"],
    "vivid": ["warm", "cool"],
}
ODOURS = {
    "sweet": ["almond", "anise"],
    "sharp": ["creosote", "pungent", "spicy"],
    "rotten": ["fishy", "foul", "musty"],
    "unpleasant": ["sharp", "rotten"],
}


def try_ideas(files: list[Path], scores: Path, seed: int, splits: int, train_rows: int) -> None:
    rng = np.random.default_rng(seed)
    mushroom = read_table("mushroom", files)
    senses = {name: _parents(COLOURS) for name in mushroom[0] if "color" in name} | {"odor": _parents(ODOURS)}
    cars, brands = _cars(rng)
    trials: list[tuple[str, Table, int, dict[str, Any]]] = [
        ("signatures (simulated)", _signatures(rng), SIMULATED_TRAINING_ROWS, {"per_class": True}),
        ("cars (simulated)", cars, SIMULATED_TRAINING_ROWS, {"taxonomies": {"brand": brands}}),
        ("mushroom", mushroom, train_rows, {"per_class": True, "taxonomies": senses}),
    ]
    lines = []
    for name, table, n_train, ideas in trials:
        for number in range(splits):
            split = Split(table, seed, number, n_train)
            without = split.judge(split.evolve())["test_error"]
            for idea, value in ideas.items():
                line = split.judge(split.evolve(**{idea: value}))
                lines.append({"table": name, "idea": idea, "error_without": without, **line})
    pd.DataFrame(lines).to_parquet(scores)


def _parents(children: dict[str, list[str]]) -> dict[str, str]:
    return {child: parent for parent, names in children.items() for child in names}


def _signatures(rng: np.random.Generator) -> Table:
    """Four classes. Each is narrow in two columns of its own, and uniform in the other six."""
    y = rng.integers(4, size=SIMULATED_ROWS)
    own = np.arange(8) // 2 == y[:, None]
    X = np.where(own, rng.normal(0.5, 0.03, own.shape), rng.random(own.shape))
    return pd.DataFrame(X).add_prefix("x"), pd.Series(y)


def _cars(rng: np.random.Generator) -> tuple[Table, list[dict[str, str]]]:
    """120 brands of 12 makers from two regions. The class is whether the region suits the buyer's age."""
    brand, young = rng.integers(120, size=SIMULATED_ROWS), rng.random(SIMULATED_ROWS) < 0.5
    X = pd.DataFrame(rng.integers(3, size=(SIMULATED_ROWS, 4))).add_prefix("noise").astype(str)
    X = X.assign(brand=[f"brand {b}" for b in brand], young=young)
    origin = {f"brand {b}": f"maker {b // 10}" for b in range(120)}
    origin |= {f"maker {maker}": f"region {maker // 6}" for maker in range(12)}
    price = {f"brand {b}": f"price band {b % 3}" for b in range(120)}
    return (X, pd.Series((brand < 60) == young)), [price, origin]
