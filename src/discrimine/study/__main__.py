"""Runs one stage for a rule: `python -m discrimine.study CALL FILES`, both in JSON."""

import gc
import glob
import inspect
import json
import logging
import pkgutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from discrimine.files import replacing


def run_stage(call: dict[str, Any], files: dict[str, Any]) -> None:
    """Call the stage with its inputs, outputs and settings as keywords.

    It writes to scratch paths, which take the outputs' places only once it has returned.
    """
    # Imports are most of a short job, and collecting garbage among modules, then or at exit, finds none.
    gc.disable()
    stage = pkgutil.resolve_name(call["stage"])
    gc.freeze()
    gc.enable()
    arguments = call["settings"] | files["hints"]
    offered = {"threads": files["threads"]}
    for name, paths in files["input"].items():
        offered[name] = Path(paths) if isinstance(paths, str) else [Path(path) for path in paths]
    # A rule can wait for an input that its stage does not open.
    arguments |= {
        name: value for name, value in offered.items() if name in inspect.signature(stage).parameters
    }
    with ExitStack() as scratches:

        def scratch(path: str) -> Path:
            for leftover in Path(path).parent.glob(f".partial-????????-{glob.escape(Path(path).name)}"):
                leftover.unlink()  # from a job that was killed
            return scratches.enter_context(_new_folder(path) if path in files["folders"] else replacing(path))

        for name, paths in files["output"].items():
            arguments[name] = scratch(paths) if isinstance(paths, str) else [scratch(path) for path in paths]
        stage(**arguments)


@contextmanager
def _new_folder(target: str) -> Iterator[Path]:
    with TemporaryDirectory(prefix=".partial-", dir=Path(target).parent) as holder:
        scratch = Path(holder, Path(target).name)
        scratch.mkdir()
        yield scratch
        scratch.rename(target)


def main(arguments: list[str]) -> int:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("discrimine").setLevel(logging.INFO)
    logging.captureWarnings(True)
    try:
        run_stage(*map(json.loads, arguments))
    except (ValueError, OSError, ImportError, MemoryError) as error:
        # Snakemake shows a failed job's log, where the cause should be the last thing that one reads.
        if type(error) in (ValueError, MemoryError):
            traceback.print_exc()
        print(f"Error: {str(error) or type(error).__name__}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
