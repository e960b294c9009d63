import shutil
from pathlib import Path

import pytest


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A copy of the files that commit c658d56 read and wrote, as the working directory."""
    directory = shutil.copytree(Path(__file__).with_name("c658d56"), tmp_path / "stored")
    monkeypatch.chdir(directory)
    return directory
