"""A written question goes from the assignment to the workbook, and is pending until marked."""

from pathlib import PurePosixPath
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from autograder.cli.main import main
from autograder.core.errors import InputError
from autograder.core.questions import Question
from autograder.exercises.assignment_file import read_assignment
from autograder.submissions.written_answers import add_written_answers
from tests.answers import COST

ASSIGNMENT = r"""
exercises = ["cost"]

[[questions]]
id = "why_square"
prompt = 'Why does $J(\theta)$ square the errors?'
points = 3
rubric = [{ text = "Signs would cancel", points = 2 }, { text = "Smooth", points = 1 }]

[[questions]]
id = "derive"
prompt = "Derive it."
points = 5
"""


def test_answers_are_found_and_pending_until_all_are_marked(grade, tmp_path):
    assignment, handout, source = (
        tmp_path / "homework.toml",
        tmp_path / "handout",
        tmp_path / "class",
    )
    assignment.write_text(ASSIGNMENT)
    for options in ([], ["--py"]):
        assert main(["start", str(handout), "--assignment", str(assignment), *options]) == 0
    source.mkdir()
    script = (handout / "03_cost.py").read_text()
    assert "Signs would cancel" not in script + (handout / "03_cost.ipynb").read_text()
    script = script.replace('answer_derive = r"""\n', 'answer_derive = r"""\n$\\nabla J$')
    (source / "ann.py").write_text(script + COST)
    notebook = nbformat.read(handout / "03_cost.ipynb", 4)
    notebook.cells[-3].source = "The label was deleted."
    notebook.cells[-1].source += "The metadata was lost."
    notebook.cells[-1].metadata = notebook.cells[-2].metadata = {}
    notebook.cells.insert(-2, new_markdown_cell("A second cell."))
    nbformat.write(notebook, source / "bob.ipynb")

    run = grade(source, "--assignment", assignment)
    assert {key: [q["answer"] for q in s["questions"]] for key, s in run.students.items()} == {
        "ann": ["", r"$\nabla J$"],
        "bob": ["The label was deleted.\n\nA second cell.", "The metadata was lost."],
    }
    assert {(s["status"], s["score"], s["max_score"]) for s in run.students.values()} == {
        ("pending", None, 10)
    }

    rows = "id,exercise,score,comment\nann,why_square,0,\nann,derive,4,Good.\nbob,derive,5,"
    (run.out / "adjustments.csv").write_text(rows)
    run = grade(source)
    assert run.scores == {"ann": 6, "bob": None}
    assert "Not marked yet: why_square." in (run.out / "grades.csv").read_text("utf-8")
    assert "Good." in (run.out / "students/ann.html").read_text("utf-8")


PROMPT, LABEL = (
    "## Written question `derive`\n\n5 points\n\nDerive it.",
    "**Your answer to `derive`**",
)


@pytest.mark.parametrize(
    "sources",
    [
        [f"{PROMPT}\n\nMine.", LABEL],
        [PROMPT, "Mine.", LABEL],
        [PROMPT, "Mine."],
        [f"{PROMPT}\n\n{LABEL} Mine.\n\n**Your answer to `other`**\n\nNot this."],
        [f"{LABEL}\n\nMine.", "## An exercise\n\n★ · 2 points", "Not this.", PROMPT],
        ["**`derive` 的作答**\n\nMine."],
    ],
)
def test_answer_is_found_however_its_cells_were_edited(sources, gradebook):
    data = nbformat.writes(new_notebook(cells=list(map(new_markdown_cell, sources)))).encode()
    file = SimpleNamespace(path="a.ipynb", location=PurePosixPath("a.ipynb"), data=data)
    questions = [Question("derive", "Derive it.", 5), Question("other", "Why?", 1)]
    record = add_written_answers(
        gradebook({"a": 2}).records[0], SimpleNamespace(files=[file]), questions
    )
    assert record.written_answers["derive"] == "Mine."


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"derive"', '"Cost"', "no exercise, question or column has"),
        ('"derive"', '"why_square"', "no exercise, question or column has"),
        ("points = 5", "", "needs `points`"),
        (", points = 1 ", "", "`rubric` needs `points`"),
        ("Derive it.", r"Derive $\theta$.", "single quotes"),
    ],
)
def test_invalid_question_names_the_cause(tmp_path, old, new, cause):
    (tmp_path / "homework.toml").write_text(ASSIGNMENT.replace(old, new))
    with pytest.raises(InputError, match=cause):
        read_assignment(tmp_path / "homework.toml")
