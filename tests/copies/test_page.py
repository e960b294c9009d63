"""`linreg grade` writes copies.html after the marks, for the instructor only."""

import random
import shutil

import pytest
from bs4 import BeautifulSoup

from autograder.batch import run as batch_run
from autograder.copies import course_material
from autograder.exercises.catalogue import select_exercises
from autograder.parsing.solution_source import get_solution_source
from benchmarks.honest_class import disguise_code
from tests.answers import COST, NUMPY, build_notebook
from tests.copies.samples import LONG_COMMENT, UNUSUAL_COST

OPTIONS = ("--only", "cost", "--no-locations")
SOLUTION = get_solution_source(*select_exercises("cost"))
CLASS = {
    "ann.py": UNUSUAL_COST.replace("* scale", "* scale  # </pre><script>alert(1)</script>"),
    "bob.py": disguise_code(UNUSUAL_COST, random.Random(0)),
    "cy.ipynb": build_notebook(NUMPY, SOLUTION),
    "di.py": NUMPY + COST,
    "ed.py": NUMPY + COST,
}


def read_page(run, name="copies.html"):
    return BeautifulSoup((run.out / name).read_bytes(), "html.parser")


def list_matches(run):
    return [summary.b.text for summary in read_page(run).select("summary")]


def test_copies_are_listed_for_the_instructor_only(grade, write_submissions):
    run = grade(write_submissions(CLASS), "--only", "cost")
    assert list_matches(run) == ["cy", "ann ↔ bob"]
    assert set(run.scores.values()) == {2}
    page = read_page(run)
    assert "# Prediction minus target for each example, shape (m,)." in [
        mark.text for mark in page.select("#published mark")
    ]
    assert "<script>alert(1)" in page.select_one(".students pre").text
    assert not page.script
    assert "In a class this small" in page.text
    assert f"Students with possible copies: 3. {run.out / 'copies.html'}" in run.printed
    link = read_page(run, "index.html").find("a", href="copies.html")
    assert "possible copies: 3" in link.parent.text
    for path in [run.out / "grades.csv", run.out / "results.json", *run.out.glob("students/*")]:
        assert "copies" not in path.read_text("utf-8")


def test_students_who_are_not_graded_again_are_compared(grade, write_submissions):
    source = write_submissions({name: CLASS[name] for name in ("ann.py", "di.py", "ed.py")})
    write_submissions({"fay.py": NUMPY + COST})
    assert list_matches(grade(source, *OPTIONS)) == []
    (source / "ann.py").unlink()
    write_submissions({"bob.py": CLASS["bob.py"]})
    assert list_matches(grade(source, *OPTIONS)) == ["ann ↔ bob"]
    assert list_matches(grade(source, *OPTIONS)) == ["ann ↔ bob"]  # From the result cache.
    run = grade(source, *OPTIONS, "--student", "di")
    assert list_matches(run) == ["ann ↔ bob"]

    shutil.rmtree(run.out / ".linreg")
    run = grade(source, *OPTIONS)
    assert list_matches(run) == []
    assert "Code not compared: 1." in run.printed
    assert [item.text for item in read_page(run).select(".callout li")] == ["ann"]


def test_only_new_answers_are_parsed_again(grade, write_submissions, monkeypatch):
    page = (grade(write_submissions(CLASS), *OPTIONS).out / "copies.html").read_bytes()
    texts, extract = [], course_material.extract_code_features
    monkeypatch.setattr(
        course_material, "extract_code_features", lambda a: texts.append(a.text) or extract(a)
    )
    run = grade(write_submissions({"di.py": f"{NUMPY}# New.\n{COST.lstrip()}"}), *OPTIONS)
    assert [text[:6] for text in texts[1:]] == ["# New."]  # The first is the stub.
    assert (run.out / "copies.html").read_bytes() == page


def test_new_work_replaces_the_old(grade, write_submissions):
    assert list_matches(grade(write_submissions({"cy.py": NUMPY + SOLUTION}), *OPTIONS)) == ["cy"]
    assert list_matches(grade(write_submissions({"cy.py": NUMPY + COST}), *OPTIONS)) == []


def test_an_earlier_solution_that_an_answer_calls_is_not_evidence(grade, write_submissions):
    predict = get_solution_source(*select_exercises("predict"))
    cost = "def cost(X, y, theta):\n    return np.mean((predict(X, theta) - y) ** 2) / 2"
    run = grade(write_submissions({"cy.py": f"{NUMPY}{predict}\n{cost}"}), *OPTIONS)
    assert (run.scores, list_matches(run)) == ({"cy": 2}, [])


def test_written_answers_and_wrong_results_are_shown(grade, write_submissions, tmp_path):
    assignment = tmp_path / "homework.toml"
    assignment.write_text('exercises = ["cost"]\n[[questions]]\nid="why"\nprompt="Why?"\npoints=1')
    script = f'{UNUSUAL_COST.replace("gap, 2", "gap, 2.5")}\nanswer_why = "{LONG_COMMENT}"'
    run = grade(write_submissions({"ann.py": script, "bob.py": script}), "--assignment", assignment)
    page = read_page(run)
    assert [mark.text for mark in page.select(".prose mark")] == [LONG_COMMENT] * 2
    assert "no familiar mistake explains: you return" in page.text
    assert read_page(run, "index.html").find("a", href="copies.html")  # After the search too.


def test_a_failure_is_reported_and_leaves_no_outdated_page(grade, write_submissions, monkeypatch):
    source = write_submissions({"di.py": CLASS["di.py"]})
    assert (grade(source, *OPTIONS).out / "copies.html").exists()
    monkeypatch.setattr("autograder.copies.groups.find_copies", lambda *_: 1 / 0)
    run = grade(write_submissions({"di.py": NUMPY + UNUSUAL_COST}), *OPTIONS)
    assert run.scores == {"di": 2}
    assert "The search for copies failed, and the marks stand: ZeroDivisionError" in run.printed
    assert not (run.out / "copies.html").exists()


def test_the_marks_are_written_first(grade, write_submissions, tmp_path, monkeypatch):
    def stop_run(*_arguments):
        raise SystemExit

    monkeypatch.setattr(batch_run, "write_copies_page", stop_run)
    with pytest.raises(SystemExit):
        grade(write_submissions({"di.py": CLASS["di.py"]}), *OPTIONS)
    assert {"grades.csv", "results.json", "index.html"} <= {p.name for p in tmp_path.glob("out/*")}
