"""A sandbox that blocks too much or too little is rejected before grading. Mocks cause both."""

import json
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy as np
import pytest

from autograder.batch import gradescope_run
from autograder.execution.host.selection import find_confinement_error

pytestmark = pytest.mark.skipif(bool(find_confinement_error()), reason="no confinement here")

COST = """
def cost(X, y, theta):
    import numpy.polynomial
    return ((X @ theta - y) ** 2).mean() / 2
"""
# A file system on which Landlock's rules are accepted, and allow nothing.
IGNORE_RULES = """
import pathlib, py_landlock
add_path_rule = py_landlock.Landlock.add_path_rule
def add_other_rules(self, *paths, access):
    mount = pathlib.Path({mount!r}).resolve()
    paths = [p for p in map(pathlib.Path, paths) if not p.is_relative_to(mount)]
    return add_path_rule(self, *(p for p in paths if not mount.is_relative_to(p)), access=access)
py_landlock.Landlock.add_path_rule = add_other_rules
"""
NO_LANDLOCK = "import py_landlock\npy_landlock.Landlock.apply = lambda self: None"
NO_SECCOMP = """
import pyseccomp
class Filter(pyseccomp.SyscallFilter):
    def load(self): {body}
pyseccomp.SyscallFilter = Filter
"""
LANDLOCK = "--sandbox", "landlock"
SITE_PACKAGES = str(Path(np.__file__).parents[1])


@pytest.fixture
def mock_server(tmp_path, monkeypatch):
    """A function that has the fork server run `source` as it starts."""

    def install_mock(source):
        (tmp_path / "mock").mkdir()
        (tmp_path / "mock/sitecustomize.py").write_text(source)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "mock"))

    return install_mock


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (IGNORE_RULES.format(mount=SITE_PACKAGES), ["/mnt/c", f"Blocked: {np.__file__}"]),
        (IGNORE_RULES.format(mount=sysconfig.get_path("stdlib")), ["blocks Python's libraries"]),
        (IGNORE_RULES.format(mount=tempfile.gettempdir() + "/linreg-"), None),
        (NO_LANDLOCK, ["does not confine", "Not blocked: read("]),
        (NO_SECCOMP.format(body="pass"), ["does not confine", "Not blocked: socket()"]),
        (NO_SECCOMP.format(body="raise OSError('no filter')"), ["cannot start", "no filter"]),
    ],
    ids=["venv", "stdlib", "unrelated", "landlock", "seccomp", "startup"],
)
def test_a_faulty_sandbox_is_rejected(grade, write_submissions, mock_server, source, expected):
    mock_server(source)
    run = grade(write_submissions({"ann.py": COST}), *LANDLOCK, "--only", "cost")
    if expected is None:
        assert run.scores == {"ann": 2}
        return
    assert run.status == 2
    assert [text for text in expected if text not in run.printed] == []
    assert not run.out.exists()
    assert grade(write_submissions({}), "--only", "cost", "--unconfined").scores == {"ann": 2}


def test_a_blocked_temporary_directory_is_rejected(
    grade, write_submissions, mock_server, tmp_path, monkeypatch
):
    (mount := tmp_path / "mount").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(mount))
    mock_server(IGNORE_RULES.format(mount=str(mount)))
    run = grade(write_submissions({"ann.py": COST}), *LANDLOCK, "--only", "cost")
    assert "Set TMPDIR" in run.printed


@pytest.mark.slow
def test_auto_replaces_a_faulty_sandbox_with_webassembly(grade, write_submissions, mock_server):
    mock_server(NO_LANDLOCK)
    source = COST.replace("    return", "    import pyodide\n    return")
    run = grade(write_submissions({"ann.py": source}), "--only", "cost")
    assert run.scores == {"ann": 2}
    assert "Not blocked: read(" in run.printed


def test_a_needed_library_outside_the_sandbox_is_rejected(
    grade, write_submissions, mock_server, examples, tmp_path, monkeypatch
):
    mock_server("")
    (tmp_path / "mock/extra_library.py").touch()
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "mock")])
    source = (examples / "private/pinball.py").read_text() + '\n    needs = ("extra_library",)\n'
    (tmp_path / "pinball.py").write_text(source)
    (tmp_path / "set.toml").write_text('private = ["pinball.py"]')
    options = *LANDLOCK, "--assignment", tmp_path / "set.toml"
    run = grade(write_submissions({"ann.py": COST}), *options)
    assert (run.status, "extra_library.py" in run.printed) == (2, True)


@pytest.mark.parametrize("unconfined", [False, True])
def test_gradescope_does_not_use_a_faulty_sandbox(mock_server, tmp_path, unconfined):
    files = {
        "source/settings.json": json.dumps({"visibility": "visible", "unconfined": unconfined}),
        "source/assignment.toml": 'exercises = ["cost"]',
        "submission/hw.py": COST,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    mock_server(IGNORE_RULES.format(mount=SITE_PACKAGES))
    gradescope_run.main(tmp_path)
    report = json.loads((tmp_path / "results/results.json").read_bytes())
    assert report["extra_data"]["status"] == ("graded" if unconfined else "needs_review")
    expected = "cost: passed" if unconfined else "on a Linux file system"
    assert expected in report["tests"][0]["output"]
