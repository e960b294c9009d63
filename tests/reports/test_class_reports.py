import csv
import io
import json
from dataclasses import replace
from pathlib import PurePosixPath

from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from autograder.core.gradebook import FileDisposition, Gradebook, Notice, Student
from autograder.core.verdict import Verdict
from autograder.exercises.catalogue import select_exercises
from autograder.reports import class_statistics, exports, pages
from autograder.reports.report_paths import assign_report_paths
from autograder.reports.summary import format_summary, print_lines
from book.tools.browser import launch_chromium

MARKUP = '"><script>x</script>`<img src=x>`{{ 7*7 }}'


def test_grades_csv_has_one_escaped_row_per_student(gradebook):
    graded_class = gradebook({Student("007", "样例甲", late=True): 1.5, "=1+1": "@a.pdf"})
    data = exports.render_grades_csv(graded_class)
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [
        ["id", "name", "status", "score", "max_score", "cost", "late", "notes", "report"],
        ["007", "样例甲", "graded", "1.5", "2", "1.5", "late", "", "007.html"],
        ["'=1+1", "", "needs_review", "", "2", "", "", "'@a.pdf", "review.html"],
    ]


def test_results_json_has_no_score_for_work_that_needs_review(gradebook):
    results = json.loads(exports.render_results_json(gradebook({"007": 0, "=a": "A PDF."})))
    assert (results["format"], results["seed"]) == (1, 918273645)
    assert [(s["id"], s["status"], s["score"]) for s in results["students"]] == [
        ("007", "graded", 0),
        ("=a", "needs_review", None),
    ]


def test_statistics_exclude_students_who_need_review(gradebook):
    graded_class = gradebook({"a": 2, "b": 0.6, "c": 0.4, "d": "A PDF."})
    assert class_statistics.compute_score_distribution(
        graded_class
    ) == class_statistics.ScoreDistribution(1, 0.6, 0.4, 2, [0, 0, 1, 1, 0, 0, 0, 0, 0, 1])
    (exercise_row,) = class_statistics.summarize_exercises(graded_class)
    assert (exercise_row.score_fraction, exercise_row.status_counts) == (
        0.5,
        {"passed": 1, "failed": 2},
    )
    (mistake,) = class_statistics.rank_mistakes(graded_class)
    assert [record.student.id for record in mistake.records] == ["b", "c"]


def test_class_report_lists_each_mistake_with_its_section_and_students(gradebook):
    page = BeautifulSoup(pages.render_class_report(gradebook({"a": 2, "b": 1}), []), "html.parser")
    card = page.select_one(".card")
    assert "Reteach section 3.2" in card.text
    assert "1/2" in card.text
    assert [link["href"] for link in card.select("a")] == ["b.html"]


def test_exercises_are_ranked_by_those_who_attempted_them(gradebook):
    (record,) = gradebook({"a": 1}).records
    exercises = select_exercises("mean_absolute_error,cost")
    skipped = Verdict("mean_absolute_error", "not_attempted", 0, 1, [], "")
    borrowed = replace(record.result.exercises[0], score=0.5, mistakes=["borrowed-answer"])
    record = replace(record, result=replace(record.result, exercises=[skipped, borrowed]))
    page = BeautifulSoup(
        pages.render_class_report(Gradebook("", 1, exercises, [record]), []), "html.parser"
    )
    assert [cell.text for cell in page.select(".exercises td.number")] == ["25%", "–"]
    assert [tag.text for tag in page.select(".sortable .tag")] == [
        "Struggling",
        "Imports solutions",
    ]

    report = BeautifulSoup(
        pages.render_student_report(record, exercises, "", "http://b"), "html.parser"
    )
    assert [card["id"] for card in report.select(".card")] == ["cost", "mean_absolute_error"]
    assert report.select_one("details:not([open]) .card a").text.startswith("Section 3.1: ")


def test_students_table_sorts_by_keyboard(gradebook, tmp_path):
    path = tmp_path / "index.html"
    path.write_bytes(
        pages.render_class_report(gradebook({"s10": 2, "s2": 0.5, "s3": "A PDF."}), [])
    )
    with launch_chromium() as browser:
        page = browser.new_page()
        page.goto(path.as_uri())
        orders = []
        for heading in ("Score", "Score", "Student"):
            page.get_by_role("button", name=heading).press("Enter")
            orders.append(" ".join(page.locator(".sortable td a").all_inner_texts()))
    assert orders == ["s3 s2 s10", "s10 s2 s3", "s2 s3 s10"]


def test_class_report_renders_without_scores(gradebook):
    assert b"A PDF." in pages.render_class_report(gradebook({"a": "A PDF."}), [])


def test_names_and_output_are_escaped_in_reports(gradebook):
    graded_class = gradebook({Student(MARKUP, MARKUP): 1, "b": MARKUP})
    first = graded_class.records[0]
    verdict = replace(first.result.exercises[0], message=MARKUP, picture=f"<svg>{MARKUP}</svg>")
    result = replace(first.result, exercises=[verdict])
    record = replace(
        first, result=result, dispositions=[FileDisposition(MARKUP, "ignored", MARKUP)]
    )
    student_page = pages.render_student_report(record, graded_class.exercises, MARKUP)
    class_page = pages.render_class_report(
        replace(graded_class, unowned_paths=[MARKUP]), [Notice(MARKUP, [MARKUP])]
    )
    for html in (student_page, class_page):
        page = BeautifulSoup(html, "html.parser")
        assert MARKUP in page.text
        assert not page.select("main script, link, svg")
        assert all(image["src"].startswith("data:") for image in page.select("img"))


def test_names_are_escaped_in_the_terminal(gradebook, capsys):
    print_lines(format_summary(gradebook({"\x1b[2J\u202ea\nb": "样例.pdf"}), cached_count=0))
    assert capsys.readouterr().out.splitlines()[-1] == r"  \x1b[2J\u202ea b: 样例.pdf"


@given(st.sets(st.text(min_size=1) | st.sampled_from(["a", "A", "a~2", "..", "nul", "a/b", "a_b"])))
def test_report_paths_are_unique_and_inside_the_directory(ids):
    paths = [PurePosixPath(path) for path in assign_report_paths(ids, {}).values()]
    assert len({str(path).casefold() for path in paths}) == len(ids)
    for path in paths:
        assert path.parent == PurePosixPath("students")
        assert path.stem != "nul"
        assert len(path.name.encode()) < 255
