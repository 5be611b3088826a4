"""Runs one stage for a rule: `python -m discrimine.study CALL FILES`, both in JSON."""

import inspect
import json
import logging
import pkgutil
import sys
import traceback
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from discrimine.files import replacing


def run_stage(call: dict[str, Any], files: dict[str, Any]) -> None:
    """Call the stage with its inputs, outputs and settings as keywords.

    It writes to scratch paths, which take the outputs' places only once it has returned.
    """
    stage = pkgutil.resolve_name(call["stage"])
    arguments = dict(call["settings"])
    if "threads" in inspect.signature(stage).parameters:
        arguments["threads"] = files["threads"]
    for name, paths in files["input"].items():
        arguments[name] = Path(paths) if isinstance(paths, str) else [Path(path) for path in paths]
    with ExitStack() as scratches:

        def scratch(path: str) -> Path:
            # Snakemake itself marks a folder as finished, with a file that it puts there afterwards.
            return Path(path) if path in files["folders"] else scratches.enter_context(replacing(path))

        for name, paths in files["output"].items():
            arguments[name] = scratch(paths) if isinstance(paths, str) else [scratch(path) for path in paths]
        stage(**arguments)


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
