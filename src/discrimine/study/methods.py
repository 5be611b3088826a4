"""The methods that the study compares. This module names their code and loads none of it."""

from dataclasses import dataclass, field
from typing import Any

PROTOCOLS = ("published", "strict")
PATTERN_KINDS = ("events", "trees", "graphs", "items", "table")
SPACE = ("patterns", "min_support", "max_size")


@dataclass(frozen=True)
class Method:
    title: str
    estimator: str
    """Its class, as "module:name"."""
    kinds: tuple[str, ...] = PATTERN_KINDS
    protocols: tuple[str, ...] = ("strict",)
    shared: tuple[str, ...] = ()
    """The parameters that it takes from the data type's pattern space."""
    svm: bool = False
    """Whether it only chooses the patterns, for an SVM to classify by."""
    compiled: bool = True
    """Whether it has kernels to load before the clock starts."""
    presets: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Parameters that a protocol sets, unless the config does."""

    @property
    def module(self) -> str:
        return self.estimator.partition(":")[0]


def _covering(name: str) -> Method:
    estimator = f"discrimine.estimators.{name.lower()}:{name}"
    return Method(name, estimator, protocols=PROTOCOLS, shared=(*SPACE, "coverage"), svm=True)


_NDPMINE = "discrimine.estimators.ndpmine:NDPMine"
_PAPER_LP = {"scale": "linear", "refit": None}
_BASELINES = "discrimine.study.baselines"

METHODS = {
    "mmrfs": _covering("MMRFS"),
    "ddpmine": _covering("DDPMine"),
    "softmine": _covering("SoftMine"),
    "ndpmine": Method(
        "NDPMine",
        _NDPMINE,
        protocols=PROTOCOLS,
        shared=SPACE,
        svm=True,
        presets={
            "published": {**_PAPER_LP, "fit_intercept": False, "class_weight": None},
            "strict": _PAPER_LP,
        },
    ),
    "ndpmine_default": Method("NDPMine, defaults", _NDPMINE),
    "ngram_logistic": Method("n-grams, L1 logistic", f"{_BASELINES}:NgramLogistic", ("events",)),
    "ngram_boosting": Method("n-grams, boosting", f"{_BASELINES}:NgramBoosting", ("events",)),
    "productions": Method("tf-idf productions", f"{_BASELINES}:ProductionSVM", ("trees",), compiled=False),
    "wl_kernel": Method("WL kernel", f"{_BASELINES}:WeisfeilerLehmanSVM", ("graphs",), compiled=False),
    "gaknn": Method("GAKNN", "discrimine.genetic.gaknn:GAKNN", ("table",)),
}


def unused_languages(kind: str) -> list[str]:
    """How the names start of the language modules that no job on this kind of data loads."""
    own = {"trees": "discrimine.languages.subtree", "graphs": "discrimine.languages.subgraph"}
    return [prefix for other, prefix in own.items() if other != kind]
