"""Files that commit c658d56 wrote open whole on today's code."""

import json
import pickle
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from autograder import check
from autograder.cli.main import main
from autograder.core.i18n import set_language
from autograder.execution.host.selection import find_confinement_error
from autograder.exercises.assignment_file import read_assignment
from autograder.exercises.catalogue import select_exercises
from autograder.parsing import solution_source
from solutions.saving import load_model

pytestmark = pytest.mark.usefixtures("stored")

STUB_BODY = "raise NotImplementedError"
CONFINEMENT_OPTIONS = ["--unconfined"] if find_confinement_error() else []


@pytest.fixture(autouse=True)
def _reset_language():
    yield
    set_language(None)


def check_file(path, capsys):
    """Run `linreg check`, and return the status and mistake ids of each exercise."""
    main(["check", str(path), "--json"])
    verdicts = json.loads(capsys.readouterr().out)["exercises"]
    return {verdict["id"]: (verdict["status"], verdict["mistakes"]) for verdict in verdicts}


def fill_stubs(path, *bodies):
    text = path.read_text("utf-8")
    for body in bodies:
        text = text.replace(STUB_BODY, body, 1)
    path.write_text(text, "utf-8")


def read_results():
    results = json.loads(Path("output/results.json").read_bytes())
    fields = ("status", "score", "max_score", "late", "report")
    students = {s["id"]: [s[field] for field in fields] for s in results["students"] if s["files"]}
    return results["format"], results["seed"], students


def test_assignment_file_is_read():
    assignment = read_assignment(Path("assignment.toml"))
    assert [(e.id, e.points, e.seconds) for e in assignment.exercises] == [
        ("cost", 3, 2),
        ("gradient", 2, 2),
    ]
    assert (assignment.title, assignment.language) == ("Homework 1", "en")
    assert assignment.due == datetime(2030, 3, 1, 17)
    limits = assignment.limits
    assert (limits.memory_mb, limits.threads, limits.file_mb) == (2048, 32, 16)


def test_output_directory_is_updated_in_place():
    expected = read_results()
    options = ["--assignment", "assignment.toml", "--gradebook", "export.csv"]
    assert main(["grade", "download", "--out", "output", *options, *CONFINEMENT_OPTIONS]) == 0
    assert read_results() == expected
    assert not list(Path("output").rglob("*.new*"))


def test_notebook_workbook_is_checked(capsys):
    path = Path("workbooks/03_cost.ipynb")
    assert check_file(path, capsys) == {e.id: ("not_attempted", []) for e in select_exercises("3")}
    notebook = json.loads(path.read_bytes())
    (cell,) = (c for c in notebook["cells"] if "".join(c["source"]).startswith("def cost("))
    cell["source"] = solution_source.get_solution_source(*select_exercises("cost"))
    path.write_text(json.dumps(notebook), "utf-8")
    assert check_file(path, capsys)["cost"] == ("passed", [])


def test_script_workbook_of_one_exercise_is_checked(capsys):
    path = Path("workbooks/03_cost.py")
    fill_stubs(path, "return np.mean((X @ theta - y) ** 2)")
    assert check_file(path, capsys) == {"cost": ("failed", ["missing-half"])}


@pytest.mark.parametrize("name", ["extra.ipynb", "extra.py"])
@pytest.mark.parametrize(
    ("bodies", "expected"),
    [
        (
            ["return abs(y_true - y_pred).sum()", "yield from values.cumsum()"],
            {"total_error": ("passed", []), "running_totals": ("passed", [])},
        ),
        (
            ["return (y_true - y_pred).sum()", "yield from values[::-1].cumsum()"],
            {
                "total_error": ("failed", ["signs-kept"]),
                "running_totals": ("failed", ["from-the-end"]),
            },
        ),
    ],
)
def test_private_handout_is_checked(capsys, name, bodies, expected):
    fill_stubs(Path("handout", name), *bodies)
    assert check_file(Path("handout", name), capsys) == expected


def test_private_handout_draws_its_picture(monkeypatch):
    def running_totals(values):
        yield from values[::-1].cumsum()

    monkeypatch.chdir("handout")
    assert "<svg" in check(running_totals).picture


def test_private_handout_beside_a_new_one(capsys):
    example = Path(__file__).parents[2] / "examples/private/assignment.toml"
    main(["start", "handout", "--assignment", str(example)])
    capsys.readouterr()
    assert check_file("handout/extra.ipynb", capsys).keys() == {"total_error", "running_totals"}


def test_private_handout_takes_the_checks_of_its_changed_assignment(capsys):
    fill_stubs(Path("handout/extra.py"), "return abs(y_true - y_pred).max()")
    path = Path("private/totals.py")
    path.write_text(path.read_text().replace("y_pred).sum())", "y_pred).max())", 1))
    main(["start", "handout", "--assignment", "private/assignment.toml"])
    capsys.readouterr()
    assert check_file("handout/extra.py", capsys)["total_error"] == ("passed", [])


def test_notebook_downloaded_from_the_site(capsys):
    verdicts = check_file("browser/linreg-work.ipynb", capsys)
    assert (verdicts["cost"][0], verdicts["mean_absolute_error"][0]) == ("passed", "error")


def test_json_model_loads():
    names, theta, mean, std = load_model("models/model.json")
    assert names == ["distance", "楼层"]
    assert [theta.tolist(), mean.tolist(), std.tolist()] == [
        [20.5, 1 / 3, -2.25],
        [4, 0.1],
        [2, 0.7],
    ]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_pickled_model_loads():
    model = pickle.loads(Path("models/model.pkl").read_bytes())
    np.testing.assert_allclose(model.predict([[10, 1], [0, 0]]), [22, 5])
