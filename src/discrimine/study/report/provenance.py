"""What it takes to get the same numbers again: config, seeds, versions, commit and the inputs' checksums."""

import json
import platform
import subprocess
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from discrimine.study.digests import PACKAGE, checksum

PACKAGES = (
    *("discrimine", "snakemake", "numpy", "scipy", "pandas", "pyarrow", "numba", "highspy"),
    *("scikit-learn", "networkx", "nltk", "matplotlib", "bllipparser", "grakel"),
)


def describe_run(config: dict[str, Any], summaries: list[Path], tables: list[Path]) -> dict[str, Any]:
    inputs: dict[str, str] = {}
    for path in summaries:
        inputs |= json.loads(path.read_bytes())["checksums"]
    return {
        "commit": _commit(),
        "seed": config["seed"],
        "machine": _machine(),
        "versions": _versions(),
        "inputs": inputs | {path.name: checksum(path) for path in tables},
        "config": config,
    }


def _commit() -> str:
    """The checkout's commit. An installed package has none, even if it lies inside another repository."""
    checkout = PACKAGE.parents[1]
    if (checkout / ".git").exists():
        command = ["git", "describe", "--always", "--abbrev=40", "--dirty=, with uncommitted changes"]
        with suppress(OSError, subprocess.CalledProcessError):
            return subprocess.check_output(command, cwd=checkout, text=True).strip()
    return "none: not run from a git checkout"


def _machine() -> str:
    processor = platform.processor()
    with suppress(OSError, StopIteration), Path("/proc/cpuinfo").open(encoding="utf-8") as lines:
        processor = next(line for line in lines if line.startswith("model name")).partition(":")[2].strip()
    return ", ".join(filter(None, [processor, f"{platform.system()} {platform.machine()}"]))


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in PACKAGES:
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions
