import re
from pathlib import Path

from snakemake.exceptions import WorkflowError

from discrimine.study.calls import STAGE, needs, stage, untracked
from discrimine.study.digests import content_digest
from discrimine.study.methods import METHODS, unused_languages
from discrimine.study.plan import PAPER_COLLECTIONS, Plan
from discrimine.study.settings import ConfigError, load_settings

# Defaults and data are found from this file, so that --directory, `module` and an installed package all work.
ROOT = Path(str(workflow.current_basedir.get_path_or_uri(secret_free=True))).parents[1]
RESOURCES = ROOT / "resources"

try:
    config.update(load_settings(ROOT, config))
    PLAN = Plan(config, ROOT)
except ConfigError as error:
    raise WorkflowError(str(error)) from None

# The report's sections that other rule files add, after those on the datasets.
SECTIONS = []
# The data files that those sections rest on, for the report to record their checksums.
TABLES = []


def one_of(names):
    """A wildcard constraint that matches these names and no others."""
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    dataset=one_of(PLAN.all_tasks),
    source=one_of(PLAN.sources),
    collection=one_of(PLAN.collections()),
    variant=f"(?:{one_of(PLAN.methods)})(?:/[^/]+)?",


def origin_of(source, part):
    """A dataset's entry in the config, or its `test` entry."""
    return PLAN.sources[source] if part == "main" else PLAN.sources[source]["test"]


def prefix():
    """What Snakemake puts before every relative path of a rule when this workflow is a module."""
    return str(rules.fetch.output.files_folder).rpartition("results/downloads/")[0]


def local_path(origin):
    """A user's path is not under the prefix. Without one it is kept relative, so that a study can be moved."""
    path = PLAN.local_file(origin)
    if path and prefix():
        return path.absolute()
    return path.relative_to(Path.cwd()) if path and path.is_relative_to(Path.cwd()) else path


def raw_input(source, part="main"):
    """The file or folder that a dataset is read from, as a list. A simulated one has none."""
    origin = origin_of(source, part)
    path = local_path(origin)
    if path is None:
        return [f"results/downloads/{source}/{part}"] if "download" in origin else []
    # A missing input stops the whole study at once. With --keep-going only this dataset's job should fail.
    if not path.exists() and workflow.execution_settings and workflow.execution_settings.keep_going:
        return []
    return [str(path)]


def raw_origin(source, part="main"):
    """Where and how to read a dataset. The checksum notices a change that leaves no newer time stamp."""
    origin, options = origin_of(source, part), PLAN.sources[source].get("read", {})
    if path := local_path(origin):
        return {"path": str(path), "read": options, "checksum": content_digest(path, options)}
    if "download" not in origin:
        return {"simulator": origin["simulator"]}
    first, *others = origin["download"]["files"]
    return {"path": prefix() + raw_input(source, part)[0] + ("" if others else f"/{first}"), "read": options}


def other_languages(dataset):
    """The modules that no job on this dataset loads."""
    return unused_languages(PLAN.all_tasks[dataset].kind)
