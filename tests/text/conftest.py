import os
from pathlib import Path

import nltk
import pytest

from discrimine.io.parsing import find_model
from discrimine.io.sentences import nltk_resource

SHARED_MODELS = Path(__file__).resolve().parents[3] / "shared/data/nltk_data"


@pytest.fixture
def punkt(monkeypatch):
    """Lets this process and its children find NLTK's data, and skips the test if there is none."""
    if SHARED_MODELS.is_dir() and "NLTK_DATA" not in os.environ:
        monkeypatch.setenv("NLTK_DATA", str(SHARED_MODELS))
        monkeypatch.setattr(nltk.data, "path", [str(SHARED_MODELS), *nltk.data.path])
    try:
        nltk_resource("tokenizers", "punkt_tab")
    except FileNotFoundError as error:
        pytest.skip(str(error))


@pytest.fixture
def parser(punkt):
    try:
        find_model()
    except (ImportError, FileNotFoundError) as error:
        pytest.skip(str(error))
