"""Imports point downwards only."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "discrimine"
LAYERS = [
    {"errors", "files", "folds", "jit"},
    {"languages"},
    {"search"},
    {"estimators", "genetic"},
    {"io"},
    {"evaluation"},
    {"study"},
    {"cli"},
    {"__init__", "__main__"},
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}


def imported(source):
    """Every module named by an import statement, those inside functions too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def violations(part, source):
    for name in imported(source):
        package, _, rest = name.partition(".")
        target = rest.partition(".")[0]
        # A public name such as discrimine.NDPMine may come from anywhere below evaluation.
        height = HEIGHT.get(target, HEIGHT["io"])
        upwards = package == "discrimine" and rest and target != part and height >= HEIGHT[part]
        if upwards or (package == "snakemake" and HEIGHT[part] < HEIGHT["study"]):
            yield name


@pytest.mark.parametrize(
    "part", sorted({path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")})
)
def test_imports_point_downwards(part):
    paths = [PACKAGE / part] if part.endswith(".py") else (PACKAGE / part).rglob("*.py")
    found = {path.name: list(violations(Path(part).stem, path.read_text(encoding="utf-8"))) for path in paths}
    assert not {name: wrong for name, wrong in found.items() if wrong}


def test_an_upward_import_is_noticed():
    source = "import snakemake\ndef f():\n    from discrimine.io import models\nfrom discrimine import errors"
    assert list(violations("search", source)) == ["snakemake", "discrimine.io.models"]
