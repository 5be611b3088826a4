"""Starting the Snakemake study that comes with the package."""

import os
import sys
from itertools import pairwise
from pathlib import Path

import discrimine

PROFILE_OPTIONS = ("--profile", "--workflow-profile")


def bundle() -> Path:
    """The folder that holds workflow/, config/ and resources/: within a wheel, or the root of a checkout."""
    package = Path(discrimine.__file__).parent
    return package / "bundle" if (package / "bundle").is_dir() else package.parents[1]


def command(arguments: list[str], quick: bool) -> list[str]:
    root = bundle()
    given = [part for word in arguments for part in _separated(word)]
    for place, (option, name) in enumerate(pairwise(given), 1):
        shipped = {
            **dict.fromkeys(PROFILE_OPTIONS, root / "workflow" / "profiles" / name),
            "--configfile": root / name,
        }.get(option)
        if shipped and not Path(name).exists() and shipped.exists():
            given[place] = str(shipped)
    if quick or "--quick" in given:
        given = [word for word in given if word != "--quick"]
        if "--configfile" not in given:
            given.append("--configfile")
        # It goes first, so that the user's own files override it.
        given.insert(given.index("--configfile") + 1, str(root / "config" / "quick.yaml"))
    chosen = any(word.startswith(("--cores", "-c", "--jobs", "-j", *PROFILE_OPTIONS)) for word in given)
    if not chosen and "SNAKEMAKE_PROFILE" not in os.environ:
        given = ["--cores", "all", *given]
    return [sys.executable, "-m", "snakemake", "--snakefile", str(root / "workflow" / "Snakefile"), *given]


def _separated(word: str) -> list[str]:
    named = word.startswith((*(f"{option}=" for option in PROFILE_OPTIONS), "--configfile="))
    return word.split("=", 1) if named else [word]


def run(arguments: list[str], quick: bool) -> None:
    """Become Snakemake, so that signals and the exit code need no forwarding."""
    os.execv(sys.executable, command(arguments, quick))
