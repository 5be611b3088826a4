"""The examples in the README and in the pages on data, the command and the library run as they stand."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest

from discrimine.io.options import FORMATS, ReadOptions

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"(?:^`([\w.]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", ["your-data.md", "command.md", "api.md", "methods.md", "../README.md"])
def test_examples_run(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("resources").symlink_to(ROOT / "resources")
    blocks, names = BLOCK.findall((ROOT / "docs" / page).read_text()), {}
    assert blocks
    for name, language, text in blocks:
        if name:
            Path(name).write_text(text)
        elif language == "python":
            exec(text, names)
        else:
            for example in text.split("$ discrimine ")[1:]:
                line, _, shown = example.partition("\n")
                # The figures may differ in their last digits between machines, so the first words must do.
                assert run(*shlex.split(line)).stdout.split()[:2] == shown.split()[:2]


def test_every_format_and_reading_option_is_described():
    page = (ROOT / "docs" / "your-data.md").read_text()
    names = [*FORMATS, *(option.name for option in fields(ReadOptions))]
    assert [name for name in names if not re.search(f"`{name}[`=]", page)] == []
