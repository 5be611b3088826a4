"""How a rule calls a stage: the parameters that make up its command, and the resources that it asks for."""

import json
import shlex
import sys
from collections.abc import Callable
from typing import Any

from discrimine.study.digests import source_digest

STAGE = "{params.python} {params.call:q} {params.files:q} >{log:q} 2>&1"
"""The shell command of every rule. `script:` and `run:` start slower, and fail under a path with a space."""


def stage(
    name: str, settings: Any = None, uses: Any = (), unused: Any = (), hints: dict[str, Any] | None = None
) -> dict[str, Callable[..., str]]:
    """The `params:` of a rule that runs `name`, given as "module:function" within `discrimine.study`.

    The job reruns when `settings` change, or the module, or a module that it imports. `uses` names modules
    that it loads by name, and `unused` those that this job never reaches. Each of the three may be a function
    of the wildcards. `hints` are settings that cannot change the result, and rerun nothing.
    """
    target = f"discrimine.study.{name}"

    def call(wildcards: Any) -> str:
        given, used, spared = (
            part(wildcards) if callable(part) else part for part in (settings, uses, unused)
        )
        modules = ("discrimine.study.__main__", target.partition(":")[0], *used)
        return json.dumps(
            {"stage": target, "settings": given or {}, "code": source_digest(modules, tuple(spared))},
            sort_keys=True,
        )

    # Snakemake does not track a parameter that takes `input` or `threads`, so moving the
    # environment or changing the number of cores reruns nothing.
    def python(wildcards: Any, threads: int) -> str:
        return shlex.join([sys.executable, "-P", "-m", "discrimine.study"])

    def files(wildcards: Any, input: Any, output: Any, threads: int) -> str:
        outputs = dict(output.items())
        folders = [path for name, path in outputs.items() if name.endswith("_folder")]
        return json.dumps(
            {
                "input": dict(input.items()),
                "output": outputs,
                "folders": folders,
                "threads": threads,
                "hints": hints or {},
            }
        )

    return {"python": python, "call": call, "files": files}


def untracked(name: str, settings: Callable[[Any], Any]) -> dict[str, Callable[..., str]]:
    """As `stage`, for a job that runs only when its output is missing.

    Snakemake does not look for changes in the jobs downstream of one that it reruns, as they should follow
    anyway. Those that take its output as `ancient` do not, and would stay stale.
    """
    parameters = stage(name, settings)
    return parameters | {"call": lambda wildcards, threads: parameters["call"](wildcards)}


def needs(mem_mb: int, minutes: int) -> dict[str, Callable[..., int]]:
    """The `resources:` of a rule. Each retry doubles both."""
    return {
        "mem_mb": lambda wildcards, attempt: mem_mb * 2 ** (attempt - 1),
        "runtime": lambda wildcards, attempt: minutes * 2 ** (attempt - 1),
    }
