import re
from pathlib import Path

from snakemake.exceptions import WorkflowError

from discrimine.study.calls import STAGE, needs, stage
from discrimine.study.plan import Plan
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


def one_of(names):
    """A wildcard constraint that matches these names and no others."""
    return "|".join(map(re.escape, names)) or "(?!)"
