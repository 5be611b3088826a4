"""A fitted GAKNN: training rows and a pool of weightings, with what can be read from them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from discrimine.errors import DataError
from discrimine.genetic.columns import Categories, Cells, Encoding
from discrimine.genetic.evolution import Score
from discrimine.genetic.genome import Candidates
from discrimine.genetic.kernels import Floats, Ints
from discrimine.genetic.neighbours import Neighbours


@dataclass
class Model:
    classes: NDArray[Any]
    encoding: Encoding
    points: Floats
    labels: Ints
    pool: Candidates
    scores: list[Score]
    history: list[dict[str, float]]
    member: int = 0
    """The row of the pool that is in use."""

    def __post_init__(self) -> None:
        vectors = self.pool.weights[self.member]
        self.k = int(self.pool.k[self.member])
        self.slot_weights = self.encoding.slot_weights(vectors, self.pool.levels[self.member])
        # Kernels work with the whole-number weights, whose ties are exact. Users see the largest as 1.
        self.top = float(vectors.mean(axis=0, dtype=float).max())
        self.class_weights = np.broadcast_to(vectors, (len(self.classes), vectors.shape[1])) / np.float64(
            self.top
        )
        self.weights = vectors.mean(axis=0, dtype=float) / self.top
        self.chosen = np.argsort(-self.weights, kind="stable")[: np.count_nonzero(self.weights)]

    def using(self, member: int) -> Self:
        return replace(self, member=range(len(self.scores))[member])

    def shares(self, table: list[Cells], threads: int = 1) -> NDArray[np.float64]:
        return self._rows(threads).shares(self.slot_weights, self.k, self.encoding.encode(table))

    def voters(self, table: list[Cells]) -> pd.DataFrame:
        rows = self._rows()
        places, distances, votes = rows.voters(self.slot_weights, self.k, self.encoding.encode(table)[0])
        head = {
            "row": rows.order[places],
            "class": self.classes[rows.labels[places]],
            "distance": np.sqrt(distances.astype(float) / self.top),
            "vote": votes,
        }
        values = pd.DataFrame([self.encoding.describe(point) for point in rows.points[places]])
        values = values[self.chosen].set_axis([self.encoding.names[c] for c in self.chosen], axis=1)
        return pd.concat([pd.DataFrame(head), values], axis=1)

    def explain(self, table: list[Cells]) -> pd.DataFrame:
        point, coded = self.encoding.encode(table)[0], self.encoding.n_coded
        terms = np.square(self.points - point)
        terms[:, :coded] = terms[:, :coded] > 0
        terms *= self.slot_weights[self.labels % len(self.slot_weights)]
        distances = terms.sum(axis=1)
        own = self.labels == self.shares(table)[0].argmax()
        nearest, rival = (np.flatnonzero(side)[distances[side].argmin()] for side in (own, ~own))
        lines = {
            "column": self.encoding.names,
            "weight": self.weights,
            "value": pd.Series([cells[0] for cells in table], dtype=object),
            "nearest": pd.Series(self.encoding.describe(self.points[nearest]), dtype=object),
            "rival": pd.Series(self.encoding.describe(self.points[rival]), dtype=object),
            "rival_class": self.classes[self.labels[rival]],
            "contribution": np.bincount(self.encoding.slot_column, terms[rival] - terms[nearest]) / self.top,
        }
        chosen = pd.DataFrame(lines).iloc[self.chosen]
        return chosen.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)

    def chosen_columns(self) -> pd.DataFrame:
        lines = []
        for place in self.chosen:
            column, choice = self.encoding.columns[place], self.pool.levels[self.member, place]
            level = column.levels[choice - 1] if isinstance(column, Categories) and choice else None
            lines.append(
                {
                    "column": self.encoding.names[place],
                    "kind": "categorical" if isinstance(column, Categories) else "numeric",
                    "weight": self.weights[place],
                    "hierarchy": level.hierarchy if level else None,
                    "level": level.height if level else 0,
                }
            )
        return pd.DataFrame(lines).astype({"hierarchy": "Int64"})

    def pool_table(self) -> pd.DataFrame:
        weights = self.pool.weights.mean(axis=1, dtype=float)
        return pd.DataFrame(self.scores).assign(
            n_features=self.pool.n_features,
            n_neighbors=self.pool.k,
            weights=list(weights / weights.max(axis=1, keepdims=True)),
        )

    def get_state(self) -> dict[str, Any]:
        coded = self.encoding.n_coded
        return {
            "classes": self.classes.tolist(),
            "columns": self.encoding.get_state(),
            "slots": [*self.points.T[:coded].astype(int).tolist(), *self.points.T[coded:].tolist()],
            "labels": self.labels.tolist(),
            "pool": {name: values.tolist() for name, values in vars(self.pool).items()},
            "scores": [list(score) for score in self.scores],
            "history": self.history,
            "member": self.member,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Kernels check no bounds, so a state whose parts do not fit together stops here."""
        classes, encoding = np.array(state["classes"]), Encoding.from_state(state["columns"])
        points, labels = np.array(state["slots"], np.float32).T, np.array(state["labels"], np.int64)
        types = {"weights": np.float32, "levels": np.uint8, "k": np.int64}
        pool = Candidates(*(np.array(state["pool"][name], dtype) for name, dtype in types.items()))
        size, width = len(state["scores"]), len(encoding.columns)
        if not (
            labels.ndim == 1
            and points.shape == (len(labels), len(encoding.slot_column))
            and np.array_equal(np.unique(labels), np.arange(len(classes)))
            and pool.weights.shape in {(size, 1, width), (size, len(classes), width)}
            and (pool.levels.shape, pool.k.shape) == ((size, width), (size,))
            and np.isfinite(points).all()
            and (np.isfinite(pool.weights) & (pool.weights >= 0)).all()
            and pool.weights.any(axis=2).all()
            and (pool.levels < encoding.n_levels).all()
            and ((pool.k >= 1) & (pool.k <= len(labels))).all()
        ):
            raise DataError("The model's rows, labels and weights do not fit together.")
        scores = [Score(*score) for score in state["scores"]]
        return cls(classes, encoding, points, labels, pool, scores, state["history"], state["member"])

    def _rows(self, threads: int = 1) -> Neighbours:
        return Neighbours(self.points, self.encoding.n_coded, self.labels, threads=threads)
