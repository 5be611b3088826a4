"""Digests of code and data. Snakemake does not see edits under src/, but it does see a changed parameter."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]


def checksum(path: Path) -> str:
    """The sha256 of a file, or of the names and contents of the files under a folder."""
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_file())
        listing = "".join(f"{checksum(file)}  {file.relative_to(path).as_posix()}\n" for file in files)
        return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def content_digest(path: Path, options: dict[str, Any]) -> list[str]:
    """The checksums of a dataset, and of the file of labels if its reading options name one.

    What cannot be read has none. The job that reads it then fails, and says why.
    """
    checksums = []
    for file in [path, *([Path(options["labels"]).expanduser()] if options.get("labels") else [])]:
        with suppress(OSError):
            checksums.append(checksum(file))
    return checksums


@cache
def source_digest(names: tuple[str, ...], unused: tuple[str, ...] = ()) -> str:
    """One digest of the named modules and of every module of this package that they can load."""
    modules = used_files(names, unused)
    # A module's template and style sheet have its name.
    files = [file for path in sorted(modules) for file in sorted(path.parent.glob(f"{path.stem}.*"))]
    listing = "".join(checksum(file) for file in files if file.suffix in (".py", ".html", ".css"))
    return hashlib.sha256(listing.encode()).hexdigest()[:16]


def used_files(names: Iterable[str], unused: tuple[str, ...] = ()) -> set[Path]:
    """Follow imports, those inside functions included, without running any.

    Modules whose names start with one of `unused` are left out: the languages of other kinds of data.
    """
    found: set[Path] = set()
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        path = _locate(name)
        if path and path not in found and not name.startswith(unused):
            found.add(path)
            waiting += [name.rpartition(".")[0], *_imports(name, path)]
    return found


def _locate(name: str) -> Path | None:
    package, *parts = name.split(".")
    if package != PACKAGE.name:
        return None
    place = PACKAGE.joinpath(*parts)
    candidates = [place / "__init__.py", place.with_suffix(".py")]
    return next((path for path in candidates if path.is_file()), None)


@cache
def _imports(name: str, path: Path) -> list[str]:
    if name == PACKAGE.name:
        return []  # It loads nothing until one of its names is asked for: see `_home`.
    tree = ast.parse(path.read_bytes(), filename=path)
    names = list(_imported_names(tree))
    if "importlib.import_module" in names:
        # Which module it loads is decided at run time, so all of its neighbours count.
        package = name if path.stem == "__init__" else name.rpartition(".")[0]
        names += [f"{package}.{neighbour.stem}" for neighbour in path.parent.glob("*.py")]
    return [*names, *(_home(imported) for imported in names)]


def _imported_names(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@cache
def _home(name: str) -> str:
    """The module that an imported name comes from, looking through the package's top-level names."""
    module, _, attribute = name.rpartition(".")
    if module != PACKAGE.name:
        return module
    exported = _imported_names(ast.parse((PACKAGE / "__init__.py").read_bytes()))
    return next((full.rpartition(".")[0] for full in exported if full.endswith(f".{attribute}")), module)
