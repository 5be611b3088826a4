"""Getting a public dataset by address and checksum, from a local mirror if one has it."""

import logging
import shutil
from pathlib import Path

import pooch
import requests

from discrimine.errors import DataError
from discrimine.study.digests import checksum

logger = logging.getLogger(__name__)


def fetch(files_folder: Path, url: str, files: dict[str, str], mirror: str | None) -> None:
    """Put each of `files`, a map from name to sha256, into the folder."""
    local = Path(mirror).expanduser() if mirror else None
    if local and not local.is_dir():
        raise DataError(
            f"The mirror {local} is not a folder. Correct `mirror` in the config, or set it to null."
        )
    for name, sha256 in files.items():
        if copy := local and _look_up(local, name, sha256):
            logger.info("Taking %s from the mirror", copy)
            shutil.copyfile(copy, files_folder / name)
        else:
            _download(url + name, sha256, files_folder / name)


def _look_up(mirror: Path, name: str, sha256: str) -> Path | None:
    copies = [path for path in sorted(mirror.rglob(name)) if path.is_file()]
    right = next((path for path in copies if checksum(path) == sha256), None)
    if copies and not right:
        raise DataError(f"{copies[0]} has the sha256 {checksum(copies[0])}, but the config expects {sha256}.")
    return right


def _download(address: str, sha256: str, target: Path) -> None:
    try:
        pooch.retrieve(address, f"sha256:{sha256}", fname=target.name, path=target.parent)
    except requests.RequestException as error:
        advice = f"Put {target.name} in a folder and name that as `mirror` in the config."
        raise DataError(f"Could not download {address}: {error}. {advice}") from None
    except ValueError as error:
        raise DataError(f"{address} is not the file that the config describes. {error}") from None
