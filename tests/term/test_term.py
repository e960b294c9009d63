"""`linreg term` joins assignments by person, and weights and drops their marks."""

import csv
import itertools
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from autograder.cli.main import main
from autograder.term.students import TermStudent
from autograder.term.totals import compute_term_mark
from tests.answers import COST, NUMPY

RIGHT = NUMPY + COST
HALF = "def cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean()\n"


@pytest.fixture
def add_assignment(grade, write_submissions, tmp_path):
    """A function that grades `files` on `cost` into marks/`name`."""

    def add(name, files, export=""):
        source, options = write_submissions(files), ["--only", "cost", "--no-locations"]
        if export:
            (tmp_path / "export.csv").write_text(export)
            options += ["--gradebook", tmp_path / "export.csv"]
        run = grade(source, *options)
        assert run.status == 0, run.printed
        shutil.rmtree(source)
        return Path(shutil.move(run.out, tmp_path / "marks" / name))

    return add


@pytest.fixture
def run_term(tmp_path, capsys):
    def run(*options):
        out = tmp_path / "marks" / "term"
        directories = sorted(map(str, (tmp_path / "marks").iterdir()))
        status = main(["term", *directories, "--out", str(out), *options])
        result = SimpleNamespace(status=status, out=out, printed="".join(capsys.readouterr()))
        if status == 0:
            with (out / "grades.csv").open(encoding="utf-8-sig") as file:
                result.rows = {row["id"]: row for row in csv.DictReader(file)}
            result.scores = {key: row["score"] for key, row in result.rows.items()}
        return result

    return run


def test_weights_drops_excuses_and_warnings(add_assignment, run_term):
    export = (
        "Student,ID,SIS Login ID,Section,HW (5)\n=Ann,101,ann,A,\nBob,102,bob,A,\nCy,103,cy,A,EX\n"
    )
    add_assignment("hw1", {"ann_101_9001_hw.py": RIGHT, "bob_102_9002_hw.py": HALF}, export)
    add_assignment("hw2", {"ANN.py": HALF, "bob.py": HALF, "cy.py": RIGHT})
    last = add_assignment("hw3", {"ann_101_9003_hw.py": RIGHT, "cy_103_9004_hw.pdf": "Synthetic."})
    run = run_term("--weight", "hw3=2")
    assert run.scores == {"101": "87.5", "102": "25", "103": ""}
    assert (run.rows["101"]["name"], run.rows["103"]["hw1"]) == ("'=Ann", "EX")
    assert "102: hw3" in run.printed
    page = BeautifulSoup((run.out / "index.html").read_bytes(), "html.parser")
    assert [item.bdi.text for item in page.select("main > .files li")] == ["Bob"]
    assert [(card.h3.text, card.bdi.text) for card in page.select(".card")] == [
        ("missing-half", "Bob")
    ]
    assert all((run.out / link["href"]).is_file() for link in page.select("a"))

    (last / "adjustments.csv").write_text("id,exercise,score\n103,,1")
    run = run_term("--drop-lowest", "1")
    assert run.scores == {"101": "100", "102": "50", "103": "100"}
    assert "Grade them again:\n  hw3" in run.printed
    assert "no assignment would count" in run_term("--drop-lowest", "3").printed
    assert "not one of hw1, hw2, hw3" in run_term("--weight", "hw4=2").printed
    (last / "results.json").unlink()
    assert "has no results.json" in run_term().printed


def test_moodle_participant_ids_are_not_joined(add_assignment, run_term):
    header, directory = "Identifier,Full name,Email address,Grade\n", "_assignsubmission_file/hw.py"
    add_assignment(
        "hw1",
        {f"Ann Sample_7{directory}": RIGHT, f"Bob Sample_8{directory}": HALF},
        header
        + "Participant 7,Ann Sample,ann@example.org,\nParticipant 8,Bob Sample,bob@example.org,",
    )
    add_assignment("hw2", {f"Ann Sample_8{directory}": RIGHT, f"Bob Sample_7{directory}": HALF})
    assert run_term().scores == {"ann@example.org": "100", "bob@example.org": "50"}
    add_assignment("hw3", {f"Ann Sample_1{directory}": RIGHT, f"Ann Sample_2{directory}": HALF})
    assert "1 and 2 both fit" in run_term().printed


def test_a_changed_id_is_followed_and_the_lms_mark_is_listed(
    add_assignment, run_term, grade, write_submissions
):
    header = "Student,ID,SIS Login ID,Section,HW (5)\nPoints Possible,,,,10\n"
    add_assignment("hw1", {"ann_101_9001_hw.py": HALF}, header + "Ann,101,ann,A,9")
    add_assignment("hw2", {"ann_333_9002_hw.py": RIGHT}, header + "Ann,333,ann,A,10")
    run = run_term()
    assert run.scores == {"333": "75"}
    assert "adjustments.csv:\n  333: hw1: 90% ≠ 50%\nWrote" in run.printed
    assert (
        "holds a term's marks"
        in grade(write_submissions({"a.py": RIGHT}), "--out", run.out).printed
    )


def test_a_directory_of_c658d56_is_joined(run_term, tmp_path):
    shutil.copytree(
        Path(__file__).parents[1] / "compatibility/c658d56/output", tmp_path / "marks/hw1"
    )
    scores = run_term().scores
    assert [scores[key] for key in ("1001", "1002", "1003")] == ["100", "70", ""]


@given(
    st.lists(st.tuples(st.integers(0, 100), st.integers(1, 9)), min_size=3, max_size=6),
    st.integers(0, 2),
)
def test_the_dropped_marks_give_the_best_possible_total(pairs, drop_count):
    records = {
        str(index): SimpleNamespace(
            mark=SimpleNamespace(status="graded", score=score, max_score=100)
        )
        for index, (score, _weight) in enumerate(pairs)
    }
    weights = {str(index): weight for index, (_score, weight) in enumerate(pairs)}
    subsets = map(np.transpose, itertools.combinations(pairs, len(pairs) - drop_count))
    expected = max(np.average(scores, weights=kept_weights) for scores, kept_weights in subsets)
    actual = compute_term_mark(TermStudent("a", "", records), weights, drop_count).score
    assert actual == pytest.approx(expected, abs=0.0051)
