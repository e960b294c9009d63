"""Quiz answers are stored, counted, downloaded and loaded."""

import json

import pytest
from playwright.sync_api import expect

from book.extensions.quiz import read_answer_key

ANSWER_KEY = read_answer_key("03_cost")
FIRST_QUIZ, SECOND_QUIZ, *_ = ANSWER_KEY


def choose_option(page, name, is_correct):
    option = ".option.correct" if is_correct else ".option:not(.correct)"
    page.locator(f"#quiz-{name} {option} input").first.press("Space")
    page.wait_for_function(f"localStorage.getItem('linreg-quiz:{name}')")


def load_work(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load my work", exact=True).click()
    chooser.value.set_files(path)


@pytest.fixture
def page(new_context, site_url):
    """Chapter 3, with the first quiz answered correctly and the second not."""
    page = new_context().new_page()
    page.goto(site_url + "03_cost.html")
    choose_option(page, FIRST_QUIZ, is_correct=True)
    choose_option(page, SECOND_QUIZ, is_correct=False)
    return page


def test_answer_is_restored_in_the_other_language(page, site_url):
    page.goto(f"{site_url}zh/03_cost.html#quiz-{FIRST_QUIZ}")
    expect(page.locator(f"#quiz-{FIRST_QUIZ} .correct input")).to_be_checked()
    expect(page.locator(f"#quiz-{SECOND_QUIZ} .option:not(.correct) input").first).to_be_checked()


def test_answers_are_counted_and_move_to_another_browser(page, new_context, site_url, tmp_path):
    page.goto(site_url + "progress.html")
    expect(page.locator(".quiz-total")).to_contain_text("1 of")
    expect(page.locator(f"[data-quiz={SECOND_QUIZ}]")).to_have_attribute("data-status", "failed")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").click()
    download.value.save_as(tmp_path / "work.ipynb")

    other_page = new_context().new_page()
    other_page.goto(site_url + "progress.html")
    expect(other_page.locator(".quiz-total")).to_contain_text("0 of")
    load_work(other_page, tmp_path / "work.ipynb")
    expect(other_page.locator(".progress-report")).to_contain_text("Quiz answers in the file: 2.")
    assert other_page.evaluate("({ ...localStorage })") == page.evaluate("({ ...localStorage })")
    expect(other_page.locator(".quiz-total")).to_contain_text("1 of")


def test_loading_keeps_a_right_answer_and_ignores_invalid_ones(page, site_url, tmp_path):
    quizzes = {FIRST_QUIZ: "Z", SECOND_QUIZ: ANSWER_KEY[SECOND_QUIZ], "unknown": "A", "x": [1]}
    notebook = {"cells": [], "metadata": {"linreg": {"format": 1, "quizzes": quizzes}}}
    (tmp_path / "work.ipynb").write_text(json.dumps(notebook))
    page.goto(site_url + "progress.html")
    load_work(page, tmp_path / "work.ipynb")
    expect(page.locator(".quiz-total")).to_contain_text("2 of")
    assert page.evaluate("localStorage.length") == 2


def test_blocked_storage_is_reported(new_context, site_url):
    page = new_context().new_page()
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.goto(site_url + "03_cost.html")
    page.locator(f"#quiz-{FIRST_QUIZ} input").first.press("Space")
    expect(page.locator(f"#quiz-{FIRST_QUIZ} [role=alert]")).to_contain_text("not saved")
