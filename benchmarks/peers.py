"""Time nbgrader and otter, in a virtual environment of their own, on two processes each."""

import csv
import os
import shutil
import subprocess
import venv
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from benchmarks.timing import ENVIRONMENT, run_command, time_call

_TEST_SETUP = """import numpy as np
A, b, t = np.array([[1., 1], [1, 2], [1, 3]]), np.arange(1., 4), np.ones(2)
"""
# One small case each, where linreg runs eleven.
_TEST_SOURCES = {
    "predict": "assert np.allclose(predict(A, t), [2, 3, 4])",
    "cost": "assert np.isclose(cost(A, b, t), 0.5)",
    "gradient": "assert np.allclose(gradient(A, b, t), [1, 2])",
    "gradient_descent": "assert np.allclose(gradient_descent(A, b, t, 0.1, 1)[0], [0.9, 0.8])",
    "fit_linear": "assert np.allclose(fit_linear(A[:, 1:], b + 1).coef_, [1])",
    "sgd_step": "import torch\np = torch.ones(1, requires_grad=True)\np.sum().backward()\n"
    "sgd_step([p], 0.5)\nassert p.item() == 0.5 and not p.grad",
}
_OTTER_SCRIPT = """import sys
from otter.api import grade_submission
print(sum(grade_submission(path, "autograder.zip", quiet=True).total for path in sys.argv[1:]))"""


@cache
def _install_peers() -> Path:
    """Create the peers' virtual environment if it is missing, and return its `bin` directory."""
    directory = Path(os.environ.get("LINREG_PEERS", "_build/peers")).resolve()
    if not (directory / "bin/otter").exists():
        venv.create(directory, with_pip=True)
        requirements = Path(__file__).with_name("peers.txt")
        subprocess.run([directory / "bin/pip", "install", "-q", "-r", requirements], check=True)
    return directory / "bin"


def _run_peer(directory: Path, program: str, *arguments: str | Path) -> str:
    environment = ENVIRONMENT | {"PATH": f"{_install_peers()}{os.pathsep}{os.environ['PATH']}"}
    return run_command(_install_peers() / program, *arguments, cwd=directory, env=environment)


def _time_shards(grade_shard: Callable[[int], object], attempts: int = 4) -> float:
    """Time `grade_shard` on shards 0 and 1 at once. Retry, since a kernel can fail to start."""
    try:
        with ThreadPoolExecutor(2) as pool:
            return time_call(lambda: list(pool.map(grade_shard, (0, 1))))
    except RuntimeError:
        if attempts == 1:
            raise
        return _time_shards(grade_shard, attempts - 1)


def add_test_cells(notebook: NotebookNode) -> NotebookNode:
    """Give each answer in `notebook` nbgrader's metadata and a test cell, in place."""
    for index, cell in reversed(list(enumerate(notebook.cells))):
        if cell.id in _TEST_SOURCES:
            common = {"schema_version": 3, "task": False}
            answer = {"grade": False, "solution": True, "locked": False, "grade_id": cell.id}
            test = {"grade": True, "solution": False, "locked": True, "grade_id": f"test_{cell.id}"}
            cell.metadata["nbgrader"] = common | answer
            test_cell = new_code_cell(_TEST_SETUP + _TEST_SOURCES[cell.id])
            test_cell.metadata["nbgrader"] = common | test | {"points": 2}
            notebook.cells.insert(index + 1, test_cell)
    return notebook


def estimate_nbgrader(directory: Path, paths: Sequence[Path], sample_size: int) -> float:
    """Return nbgrader's seconds for all `paths`, extrapolated from the first `sample_size`.

    The line goes through the time for two notebooks, so that start-up is counted only once. That
    time is a median, since the extrapolation multiplies its error.
    """
    seconds = _time_nbgrader(directory, paths[:sample_size])
    if sample_size >= len(paths):
        return seconds
    start_seconds = median(_time_nbgrader(directory, paths[:2]) for _ in range(3))
    slope = (seconds - start_seconds) / (sample_size - 2)
    return seconds + slope * (len(paths) - sample_size)


def _time_nbgrader(directory: Path, paths: Sequence[Path]) -> float:
    """Return the seconds of `nbgrader autograde` on `paths`, without set-up and export."""
    courses = [Path(mkdtemp(dir=directory)) for _shard in (0, 1)]
    for shard, course in enumerate(courses):
        submissions = {f"submitted/{path.stem}": path for path in paths[shard::2]}
        for target, path in {"source": paths[0], **submissions}.items():
            (course / target / "ps").mkdir(parents=True)
            shutil.copy(path, course / target / "ps/work.ipynb")
        _run_peer(course, "nbgrader", "generate_assignment", "ps")
    command = ["nbgrader", "autograde", "ps", "--force"]
    seconds = _time_shards(lambda shard: _run_peer(courses[shard], *command))
    rows: list[dict[str, str]] = []
    for course in courses:
        _run_peer(course, "nbgrader", "export")
        rows += csv.DictReader((course / "grades.csv").read_text().splitlines())
    if not any(float(row["score"]) for row in rows):
        raise RuntimeError("Every score from nbgrader is 0, so its time is invalid.")
    return seconds


def time_otter(directory: Path, paths: Sequence[Path], exercise_ids: Sequence[str]) -> float:
    """Return otter's seconds for each of `paths`, imported once per process and without Docker."""
    course = directory / "otter"
    (course / "tests").mkdir(parents=True)
    for name in exercise_ids:
        code = "\n".join(f">>> {line}" for line in (_TEST_SETUP + _TEST_SOURCES[name]).splitlines())
        suite = {"type": "doctest", "cases": [{"code": code, "hidden": False}]}
        test = {"name": name, "points": 2, "suites": [suite]}
        (course / f"tests/{name}.py").write_text(f"OK_FORMAT = True\ntest = {test!r}\n")
    (course / "otter_config.json").write_text("{}")
    _run_peer(course, "otter", "generate")

    def grade_shard(shard: int) -> None:
        output = _run_peer(course, "python", "-c", _OTTER_SCRIPT, *paths[shard::2])
        if not float(output.split()[-1]):
            raise RuntimeError("Every score from otter is 0, so its time is invalid.")

    return _time_shards(grade_shard) / len(paths)
