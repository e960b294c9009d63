"""A cached result is never reused after a change to something that decided it."""

import json
import os
import shutil

import pytest

from autograder.batch import libraries

PRIVATE = """
import os
from pathlib import Path
from autograder import Case, Exercise

def scaled(x):
    return {factor} * x

class Scaled(Exercise):
    id = title = statement = "scaled"
    example = Case(x=[1, 2])

    def cases(self, rng):
        yield Case(x=rng.uniform(1, 9, 3))
"""
FACTORS = {
    "file": 'float(Path(__file__).with_name("factor.txt").read_text())',
    "environment": 'float(os.environ["FACTOR"])',
    "source": "{value}",
}
CLASS = {"two.py": "def scaled(x): return 2 * x", "three.py": "def scaled(x): return 3 * x"}
COST = "def cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean() / 2\n"


@pytest.fixture
def set_factor(tmp_path, monkeypatch):
    """A function that sets the factor of a private exercise, and returns `grade`'s options."""

    def write_exercise(source, value):
        (tmp_path / "factor.txt").write_text(str(value))
        monkeypatch.setenv("FACTOR", str(value))
        path = tmp_path / "scaled.py"
        path.write_text(PRIVATE.format(factor=FACTORS[source].format(value=value)))
        os.utime(path, (1e9, 1e9))  # Python's bytecode cache cannot see such a change.
        (tmp_path / "set.toml").write_text('private = ["scaled.py"]')
        return "--assignment", tmp_path / "set.toml"

    monkeypatch.setattr("sys.dont_write_bytecode", False)
    return write_exercise


def list_passed(run):
    return [name for name, score in run.scores.items() if score == 2]


@pytest.mark.parametrize("source", FACTORS)
def test_a_changed_private_exercise_gives_new_marks(grade, write_submissions, set_factor, source):
    assert list_passed(grade(write_submissions(CLASS), *set_factor(source, 2))) == ["two"]
    run = grade(write_submissions(CLASS), *set_factor(source, 3))
    assert list_passed(run) == ["three"]
    shutil.rmtree(run.out / ".linreg")
    assert list_passed(grade(write_submissions(CLASS), *set_factor(source, 2))) == ["two"]
    assert not list(run.out.rglob("*.new*"))


def test_marks_on_a_changed_private_exercise_are_not_carried_over(
    grade, write_submissions, set_factor
):
    download = write_submissions(CLASS)
    grade(download, *set_factor("file", 2))
    (download / "two.py").unlink()
    assert list_passed(grade(download, *set_factor("file", 2))) == ["two"]
    assert "Pass the `--assignment`" in grade(download).printed
    assert "A private exercise has changed" in grade(download, *set_factor("file", 3)).printed


@pytest.mark.parametrize("path", ["extra.py", "extra/__init__.py", "extra/inner/data.txt"])
@pytest.mark.parametrize("location", ["PYTHONPATH", "site", "pth", "editable"])
def test_a_changed_library_invalidates_the_cache(
    grade, write_submissions, tmp_path, monkeypatch, location, path
):
    user_site, directory = tmp_path / "site", tmp_path / location
    (user_site / "extra-1.dist-info").mkdir(parents=True)
    (directory / "extra/inner").mkdir(parents=True)
    (directory / "extra/__init__.py").touch()
    monkeypatch.setattr("site.USER_SITE", str(user_site))
    if location == "PYTHONPATH":
        monkeypatch.setenv("PYTHONPATH", str(directory))
    elif location == "pth":
        (user_site / "extra.pth").write_text(f"{directory}\n")
    elif location == "editable":
        origin = {"url": directory.as_uri(), "dir_info": {"editable": True}}
        (user_site / "extra-1.dist-info/direct_url.json").write_text(json.dumps(origin))
    download = write_submissions({"ann.py": "def plot():\n    import extra\n" + COST})
    grade(download, "--only", "cost")
    (directory / "extra/__pycache__").mkdir()
    assert "Unchanged" in grade(download, "--only", "cost").printed
    (directory / path).write_text("VERSION = 2")
    assert "Unchanged" not in grade(download, "--only", "cost").printed


def test_other_students_on_the_import_path_do_not_invalidate_it(
    grade, write_submissions, monkeypatch
):
    download = write_submissions({"ann.py": COST, "bob.py": COST})
    monkeypatch.setenv("PYTHONPATH", str(download.parent))
    grade(download, "--only", "cost")
    run = grade(write_submissions({"bob.py": COST + "# Changed."}), "--only", "cost")
    assert "Unchanged since the last run: 1." in run.printed


def test_a_library_too_large_to_scan_disables_the_cache(grade, write_submissions, monkeypatch):
    monkeypatch.setattr(libraries, "MAX_ENTRY_COUNT", 5)
    download = write_submissions({"ann.py": "import numpy\n" + COST})
    grade(download, "--only", "cost")
    run = grade(download, "--only", "cost")
    assert (run.scores, "Unchanged" in run.printed) == ({"ann": 2}, False)


def test_lateness_is_not_cached(grade, write_submissions):
    download = write_submissions({"sample_LATE_1001_5001_hw.py": COST})
    assert grade(download, "--only", "cost").students["1001"]["late"]
    (download / "sample_LATE_1001_5001_hw.py").rename(download / "sample_1001_5001_hw.py")
    run = grade(download, "--only", "cost")
    assert (run.students["1001"]["late"], "Unchanged" in run.printed) == (False, True)
