"""Answers are marked by keyboard and without names, and the saved file gives the marks."""

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from autograder.reports.written_text import render_written_text
from book.tools.browser import launch_chromium
from tests.answers import COST, NUMPY
from tests.book.keyboard import type_text

ASSIGNMENT = r"""
exercises = ["cost"]

[[questions]]
id = "why"
prompt = 'Why $\theta$?'
points = 3
rubric = [{ text = "Signs", points = 2 }, { text = 'Uses $e^2$', points = 1 }]
"""
ANSWERS = {"ann": r"First $\frac{a}{b}$", "bob": "Second", "cy": "Third"}


def test_keys_mark_answers_and_the_saved_file_is_read(grade, write_submissions, tmp_path):
    (tmp_path / "homework.toml").write_text(ASSIGNMENT)
    files = {f"{key}.py": f'{NUMPY}{COST}\nanswer_why = r"{text}"' for key, text in ANSWERS.items()}
    source = write_submissions(files)
    out = grade(source, "--assignment", tmp_path / "homework.toml").out
    with launch_chromium() as browser:
        page = browser.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto((out / "index.html").as_uri())
        page.get_by_role("link", name="why").click()
        assert not {"ann", "bob", "cy"} & set(page.locator("body").inner_text().split())
        expect(page.locator(".answer mfrac")).to_be_visible()
        for text in page.locator(".answer .written").all_inner_texts():
            type_text(page, {"Firs": "12c-1 for “js”, 好", "Seco": "10", "Thir": "11"}[text[:4]])
            page.keyboard.press("Escape")
            page.keyboard.press("j")
        page.reload()
        expect(page.get_by_role("status")).to_have_text("Marked: 2 / 3")
        with page.expect_download() as download:
            page.keyboard.press("s")
        download.value.save_as(out / download.value.suggested_filename)

        run = grade(source)
        assert run.scores == {"ann": 5, "bob": 2, "cy": None}
        comment = "[+2] Signs\n[+1] Uses $e^2$\n-1 for “js”, 好"
        assert run.students["ann"]["adjustments"][0]["comment"] == comment
        other_page = browser.new_page()
        other_page.goto((out / "marking-why.html").as_uri())
        expect(other_page.locator(".rubric :checked")).to_have_count(2)

    (out / "adjustments.csv").write_text("id,exercise,score\nbob,why,1")
    assert "bob: why: 0 → 1" in grade(source).printed
    cards = BeautifulSoup((out / "marking-why.html").read_bytes(), "html.parser")
    assert cards.select_one("[data-id=bob]")["data-score"] == "0"  # Saving must not copy the 1.


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script> <img src=x> [a](http://a) ![b](http://b) <http://c>",
        r"$\text{<script>x</script><img src=x>} \href{http://a}{b} &lt;img&gt;$",
        r"$$\frac{<img src=x>$$ $\newcommand{\a}{\a\a}\a$ $" + "{" * 1400 + "}" * 1400 + "$",
    ],
)
def test_markup_in_an_answer_stays_text(text):
    page = BeautifulSoup(render_written_text(text), "html.parser")
    assert page.text
    assert not page.select("script, img, [href], [src]")


@pytest.mark.parametrize(
    "text", ["$x^2$", "$$x^2$$", r"\(x^2\)", r"\[x^2\]", r"\begin{align}x^2\end{align}"]
)
def test_each_delimiter_gives_a_formula(text):
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in render_written_text(text)
