"""nbval compares real outputs, so a bug in `solutions` fails a chapter."""

import os
import shutil
import subprocess
import sys

from book.extensions import pages

DOUBLED_COST_PATCH = """
_original = cost

def cost(X, y, theta):
    return 2 * _original(X, y, theta)
"""


def test_breaking_cost_fails_the_chapter(tmp_path):
    shutil.copytree(pages.PROJECT_ROOT / "solutions", tmp_path / "solutions")
    shutil.copy(pages.get_source_path("03_cost"), tmp_path)
    with (tmp_path / "solutions" / "costs.py").open("a") as file:
        file.write(DOUBLED_COST_PATCH)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    environment.pop("MPLBACKEND", None)
    options = [
        "--nbval",
        "--nbval-current-env",
        "--nbval-sanitize-with",
        pages.BOOK_DIRECTORY / "nbval.cfg",
    ]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-x", "--color=no", *options, "03_cost.ipynb"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert "Cell outputs differ" in result.stdout
    assert "cost(" in result.stdout.partition("Cell outputs differ")[2]
