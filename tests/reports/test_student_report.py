"""A student's report shows the graded code, and links to the book."""

import re
from pathlib import Path

import pytest

from autograder.batch import listings
from autograder.exercises.catalogue import load_course, load_sections
from autograder.reports.pages import build_exercise_url
from tests.answers import COST, GRADIENT, NUMPY

OPTIONS = ("--only", "cost,gradient", "--no-locations")
WRONG_COST = """def cost(X, y, theta):
    # </pre><script>\u202e
    return square(X @ theta + y).mean() / 2
"""


def read_report(run):
    return (run.out / "students/ann.html").read_text("utf-8")


def list_line_numbers(page):
    return list(map(int, re.findall(r'data-line="(\d+)"', page)))


def test_only_a_failed_answer_and_its_helpers_are_shown(grade, write_submissions):
    source = NUMPY + "def square(x): return x * x\ndef unused(): pass\n" + WRONG_COST + GRADIENT
    page = read_report(grade(write_submissions({"ann.py": source}), *OPTIONS))
    assert list_line_numbers(page) == [2, 4, 5, 6]
    assert r"# &lt;/pre&gt;&lt;script&gt;\u202e" in page
    assert re.findall(r'href="(.*?)"', page) == [
        f"http://127.0.0.1:8000/03_cost.html#{anchor}"
        for anchor in (load_sections()["3.2"]["anchor"], "exercise-cost")
    ]


def test_long_code_is_truncated_and_keeps_the_answer(grade, write_submissions):
    helper = f"def square(x):\n    # {'w' * 5000}\n" + "    x = +x\n" * 300 + "    return x * x\n"
    page = read_report(grade(write_submissions({"ann.py": helper + WRONG_COST}), *OPTIONS))
    numbers = list_line_numbers(page)
    assert (len(numbers), numbers[-3:]) == (listings.MAX_LINE_COUNT, [304, 305, 306])
    assert "Lines not shown: 156." in page
    assert "w" * listings.MAX_LINE_LENGTH not in page


def test_book_url_is_used_and_inherited(grade, write_submissions, tmp_path):
    path = tmp_path / "set.toml"
    path.write_text('book_url = "https://example.org/ml"\nlanguage = "zh"')
    grade(write_submissions({"ann.py": NUMPY + COST}), "--assignment", path, *OPTIONS)
    page = read_report(grade(write_submissions({"ann.py": WRONG_COST}), *OPTIONS))
    assert 'href="https://example.org/ml/zh/03_cost.html#exercise-cost"' in page


@pytest.mark.parametrize(
    "value", ['"javascript:alert(1)"', '"file:///book"', '"example.org"', '"https://"', "1"]
)
def test_other_book_urls_are_refused(grade, write_submissions, tmp_path, value):
    (tmp_path / "set.toml").write_text(f"book_url = {value}")
    run = grade(write_submissions({"ann.py": COST}), "--assignment", tmp_path / "set.toml")
    assert (run.status, "`book_url` must be an http" in run.printed) == (2, True)


def test_each_url_names_the_page_that_holds_its_exercise():
    for exercise in load_course():
        page = build_exercise_url("", exercise).partition(".html")[0]
        source = (Path(__file__).parents[2] / f"book{page}.ipynb").read_text("utf-8")
        assert re.search(rf"\{{exercise\}} {exercise.id}\b", source)


@pytest.mark.parametrize(("language", "blank_note"), [("en", "none of the"), ("zh", "均未作答")])
def test_a_misspelled_name_is_reported(grade, write_submissions, language, blank_note):
    run = grade(
        write_submissions({"ann.py": COST.replace("cost", "computeCost")}),
        *OPTIONS,
        "--lang",
        language,
    )
    for text in (run.printed, (run.out / "grades.csv").read_text("utf-8")):
        assert "`computeCost`" in text
        assert blank_note not in text.lower()
