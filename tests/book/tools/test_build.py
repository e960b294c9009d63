"""The build never looks for PyTorch, so the site is the same with it and without it."""

import subprocess
import sys
from pathlib import Path

from book.extensions import pages

# Every import and every `find_spec` asks this finder first. No handler can catch its exit.
BUILD_SCRIPT = """
import os, runpy, sys, traceback

class TorchDetector:
    def find_spec(name, path=None, target=None):
        if name == "torch":
            traceback.print_stack()
            os._exit(1)

sys.meta_path.insert(0, TorchDetector)
runpy.run_module("book.tools.build", run_name="__main__")
"""


def test_the_build_does_not_look_for_torch(tmp_path: Path) -> None:
    command = [sys.executable, "-c", BUILD_SCRIPT, "--out", tmp_path, "--lang", "en"]
    subprocess.run(command, cwd=pages.PROJECT_ROOT, check=True)
    chapter = (tmp_path / "html" / "12_pytorch_api.html").read_text("utf-8")
    assert "exercise-local" in chapter
