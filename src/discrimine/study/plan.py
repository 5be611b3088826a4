"""What the config asks for: which datasets, which methods on each, and with which parameters."""

import logging
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import combinations, product
from pathlib import Path
from typing import Any
from urllib.parse import quote

from discrimine.study.methods import METHODS
from discrimine.study.settings import ConfigError, suggest

PAPER_COLLECTIONS = ("traces", "authors")
GAKNN = "gaknn"
"""The name that selects the second paper's part of the study, which has its own tables."""


@dataclass(frozen=True)
class Task:
    """One classification problem: a dataset of the config, or one pair of its classes."""

    name: str
    source: str
    """Its key under `datasets:`."""
    kind: str
    collection: str
    """The section of the report that it appears in."""
    classes: list[str] | None
    simulated: bool

    @property
    def title(self) -> str:
        name = self.name if self.name == self.source else " / ".join(self.classes or [])
        return f"{name} (simulated)" if self.simulated else name

    def columns(self) -> dict[str, Any]:
        """What an experiment's rows say of the task that they were measured on."""
        return {"dataset": self.name, "title": self.title, "simulated": self.simulated}


@dataclass(frozen=True)
class Run:
    """One job: a method with one value for each of its parameters, on one task."""

    task: str
    method: str
    parameters: dict[str, Any]
    swept: dict[str, Any]
    """The parameters for which the config gave a list."""
    first: bool
    """The first values of a sweep stand for the method in tables and claims."""

    @property
    def setting(self) -> str:
        return ",".join(f"{name}={value}" for name, value in self.swept.items())

    @property
    def variant(self) -> str:
        """The run's folder under results/runs/TASK/."""
        return self.method if self.first else f"{self.method}/{quote(self.setting, safe='=,')}"

    def columns(self) -> dict[str, str]:
        """What tells this run's rows from the others' in results/scores.parquet."""
        name = self.method if self.first else f"{self.method}[{self.setting}]"
        return {"dataset": self.task, "method": name, "family": self.method, "setting": self.setting}


class Plan:
    def __init__(self, settings: dict[str, Any], root: Path) -> None:
        self.settings = settings
        self.root = root
        self.sources = {name: entry for name, entry in settings["datasets"].items() if entry is not None}
        self.methods = {name: entry for name, entry in settings["methods"].items() if entry is not None}
        self._only_datasets = _names(settings["only_datasets"])
        self._only_methods = _names(settings["only_methods"])
        self.all_tasks = self._list_tasks()
        labels = [label for task in self.all_tasks.values() for label in _labels(task)]
        _check_names("only_datasets", self._only_datasets, [*labels, GAKNN])
        _check_names("only_methods", self._only_methods, list(self.methods))
        for name, experiment in settings["experiments"].items():
            # The defaults name embedded datasets, which a config may have set to null.
            known = [*labels, *settings["datasets"], *PAPER_COLLECTIONS]
            _check_names(f"experiments.{name}.datasets", experiment and experiment["datasets"], known)
        if "wl_kernel" in self.methods and not find_spec("grakel"):
            self._drop_wl_kernel()
        self.chosen_methods = [name for name in self.methods if name in (self._only_methods or METHODS)]
        self.tasks = {name: task for name, task in self.all_tasks.items() if self._chosen(task)}
        if not self.runs() and not self.includes(GAKNN):
            raise ConfigError("Nothing to run: no chosen method applies to a chosen dataset and protocol.")

    def includes(self, part: str) -> bool:
        """Whether a part of the study that has data of its own passes both selections."""
        return all(only is None or part in only for only in (self._only_datasets, self._only_methods))

    def collections(self) -> dict[str, list[Task]]:
        grouped: dict[str, list[Task]] = {}
        for task in self.tasks.values():
            if self.runs(task.name):
                grouped.setdefault(task.collection, []).append(task)
        return grouped

    def runs(self, *tasks: str) -> list[Run]:
        """The chosen runs on the given tasks, or on all chosen ones."""
        methods = [name for name in METHODS if name in self.chosen_methods]
        return [run for task in tasks or self.tasks for name in methods for run in self.sweep(task, name)]

    def sweep(self, task: str, method: str) -> list[Run]:
        """The runs of a method on a task: none if it does not apply, and one unless a parameter is a list."""
        if self.all_tasks[task].kind not in METHODS[method].kinds or not self.protocols(method):
            return []
        space = self.space(task)
        given = {name: space[name] for name in METHODS[method].shared} | self.methods.get(method, {})
        lists = {name: values for name, values in sorted(given.items()) if isinstance(values, list)}
        choices = [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]
        return [Run(task, method, given | swept, swept, index == 0) for index, swept in enumerate(choices)]

    def run(self, task: str, variant: str) -> Run:
        for run in self.sweep(task, variant.partition("/")[0]):
            if run.variant == variant:
                return run
        raise ConfigError(f"The config has no run of {variant} on {task}.")

    def protocols(self, method: str) -> list[str]:
        return [name for name in METHODS[method].protocols if name in self.settings["protocols"]]

    def space(self, task: str) -> dict[str, Any]:
        """The pattern space that the paper's methods share on a task."""
        entry = self.all_tasks[task]
        return self.settings["spaces"][entry.kind] | self.sources[entry.source].get("space", {})

    def first_space(self, task: str) -> dict[str, Any]:
        """The same, with each sweep at its first value."""
        return {
            name: value[0] if isinstance(value, list) else value for name, value in self.space(task).items()
        }

    def subjects(self, experiment: str) -> dict[str, list[str]]:
        """Per name in an experiment's `datasets`, the chosen tasks that it stands for."""
        given = self.settings["experiments"][experiment]
        if given is None or not {"ndpmine", "softmine"} <= set(self.chosen_methods):
            return {}
        tasks = [task for task in self.tasks.values() if task.kind in ("events", "trees")]
        found = {
            name: [task.name for task in tasks if name in _labels(task) and task.collection != f"your_{name}"]
            for name in given["datasets"]
        }
        return {name: chosen for name, chosen in found.items() if chosen}

    def local_file(self, origin: dict[str, Any]) -> Path | None:
        """The file or folder that a dataset names, unless it is simulated or fetched."""
        if "path" in origin:
            return Path(origin["path"]).expanduser()
        return self.root / "resources" / origin["resource"] if "resource" in origin else None

    def _list_tasks(self) -> dict[str, Task]:
        tasks: dict[str, Task] = {}
        for source, entry in self.sources.items():
            kind = entry.get("kind", "events").replace("text", "trees")
            classes = [str(label) for label in entry["classes"]] if "classes" in entry else None
            simulated = "simulator" in entry and "path" not in entry
            # A user's dataset that is called "traces" is not one of the paper's, and decides no claim.
            collection = entry.get("collection", f"your_{source}" if source in PAPER_COLLECTIONS else source)
            problems: dict[str, list[str] | None] = {source: classes}
            if entry.get("pairs"):
                pairs = combinations(classes or [], 2)
                problems = {"_".join([source, *map(_slug, pair)]): list(pair) for pair in pairs}
            for name, kept in problems.items():
                if name in tasks:
                    raise ConfigError(f"Two datasets would both be called {name!r}. Rename {source!r}.")
                tasks[name] = Task(name, source, kind, collection, kept, simulated)
        return tasks

    def _chosen(self, task: Task) -> bool:
        # A dataset's own name wins over a collection's.
        labels = [task.name, task.source] if task.collection in self.sources else _labels(task)
        return self._only_datasets is None or any(label in self._only_datasets for label in labels)

    def _drop_wl_kernel(self) -> None:
        del self.methods["wl_kernel"]
        if any(task.kind == "graphs" and self._chosen(task) for task in self.all_tasks.values()):
            logging.getLogger("snakemake.logging").warning(
                "wl_kernel is left out: `pip install grakel` adds it."
            )


def _labels(task: Task) -> list[str]:
    """The names by which `only_datasets` can choose a task."""
    return [task.name, task.source, task.collection]


def _slug(label: str) -> str:
    return "".join(letter if letter.isalnum() else "-" for letter in label)


def _names(given: str | list[str] | None) -> list[str] | None:
    return [name.strip() for name in given.split(",")] if isinstance(given, str) else given


def _check_names(key: str, names: list[str] | None, known: list[str]) -> None:
    for name in names or []:
        if name not in known:
            raise ConfigError(f"In the config, {key} names {name!r}. {suggest(name, dict.fromkeys(known))}")
