"""The handout page in Chromium, from the instructor's files to the marks."""

import json
import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from tests.book.editor.page_object import CORRECT_COST, DOUBLED_COST, Editor, HandoutPage
from tests.book.editor.sample_handout import (
    CORRECT_PINBALL,
    MARKUP,
    SWAPPED_PINBALL,
    grade_class,
    write_handout,
    write_zip,
)
from tests.book.extensions import test_theme as theme
from tests.book.keyboard import type_text

WRITTEN_ANSWER = "Its Hessian $X^T X$ is 半正定.\n/"
FIT_LINEAR = "def fit_linear(X, y):\n    return LinearRegression().fit(X, y)"


def answer_question(page):
    page.locator("#question-why textarea").click()
    for index, line in enumerate(WRITTEN_ANSWER.split("\n")):
        if index:
            page.keyboard.press("Enter")
        type_text(page, line)


def test_a_private_exercise_is_checked_saved_and_downloaded(new_context, site_url, tmp_path):
    handout = HandoutPage(new_context().new_page(), f"{site_url}handout.html")
    page, requests = handout.page, []
    page.context.on("request", lambda request: requests.append(request))
    assert "quiz_1.ipynb" in handout.choose_files(write_zip(write_handout(tmp_path)))
    expect(page.locator("#question-why")).to_contain_text(MARKUP)
    assert "passed" in Editor(page, "pinball_loss").submit_code("check", CORRECT_PINBALL)
    page.reload()
    expect(Editor(page, "pinball_loss").badge).to_have_text("Solved")
    handout.download_workbooks(tmp_path / "work")
    notebook = nbformat.read(tmp_path / "work/quiz_1.ipynb", 4)
    nbformat.validate(notebook)
    assert CORRECT_PINBALL in [cell.source for cell in notebook.cells]
    assert {(r.method, r.url.startswith(site_url)) for r in requests} == {("GET", True)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("prefix", "width", "options"), [("", 1400, ()), ("zh/", 390, ("--py",))], ids=str
)
def test_the_download_is_marked_as_a_workbook_filled_in_jupyter(
    new_context, site, site_url, tmp_path, prefix, width, options
):
    (tmp_path / "jupyter").mkdir()
    jupyter = write_handout(tmp_path / "jupyter")
    answers = {"def cost": DOUBLED_COST, "def fit_linear": FIT_LINEAR, "def pin": SWAPPED_PINBALL}
    answers["**Your answer"] = f"**Your answer to `why`**\n\n{WRITTEN_ANSWER}"
    for path in jupyter.glob("*.ipynb"):
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            matches = (text for start, text in answers.items() if cell.source.startswith(start))
            cell.source = next(matches, cell.source)
        nbformat.write(notebook, path)
    directory = write_handout(tmp_path, *options)

    page = new_context(viewport={"width": width, "height": 900}).new_page()
    requested_urls, errors = theme.record_requests_and_errors(page)
    handout = HandoutPage(page, f"{site_url}{prefix}handout.html")
    handout.drop_path(directory)
    expect(page.locator("#exercise-cost .katex-display")).to_be_visible()
    editor = Editor(page, "pinball_loss")
    assert "0.7999" in editor.submit_code("run", SWAPPED_PINBALL) + editor.output.inner_text()
    editor.textbox.press("ControlOrMeta+Enter")
    assert "Early arrivals" in editor.wait_for_search()
    expect(editor.underlines.first).to_be_visible()
    Editor(page, "cost").type_code(DOUBLED_COST)
    Editor(page, "fit_linear").type_code(FIT_LINEAR)
    expect(page.locator("#exercise-fit_linear")).to_contain_text("linreg serve")
    answer_question(page)
    page.locator("button.preview").click()
    expect(page.locator("#question-why .editor-result .katex")).to_have_count(1)
    assert page.evaluate(theme.MEASURE_OVERFLOW) == 0
    assert (theme.find_serious_violations(page), errors) == ([], [])

    requested_urls.clear()
    page.reload()
    handout.download_workbooks(tmp_path / "class/page")
    assert theme.compute_transfer_size(requested_urls, site, site_url) <= theme.MAX_INITIAL_BYTES
    jupyter.rename(tmp_path / "class/jupyter")
    students = grade_class(tmp_path)
    marks = [
        [(e["id"], e["score"], e["mistakes"]) for e in students[name]["exercises"]]
        for name in ("page", "jupyter")
    ]
    assert marks[0] == marks[1]
    assert [score for _id, score, _mistakes in marks[0]][:3] == [1, 2, 1]
    assert json.dumps(students["page"]).count(json.dumps(WRITTEN_ANSWER)) == 1


@pytest.mark.slow
def test_work_is_kept_apart_and_loaded_answers_replace_nothing(new_context, site_url, tmp_path):
    directory = write_handout(tmp_path)
    handout = HandoutPage(new_context().new_page(), f"{site_url}handout.html")
    page = handout.page
    handout.choose_files(write_zip(directory))
    Editor(page).type_code(DOUBLED_COST)
    answer_question(page)
    handout.download_workbooks(tmp_path / "work")
    Editor(page).type_code(CORRECT_COST)
    assert "quiz_1_checks.py is missing" in handout.choose_files(directory / "quiz_1.ipynb")
    (tmp_path / "large.zip").write_bytes(bytes(21 * 2**20))
    assert "may have up to 20 MB" in handout.choose_files(tmp_path / "large.zip")
    assert Editor(page).code == CORRECT_COST

    handout.choose_files(directory / "03_cost.ipynb")
    assert "NotImplementedError" in Editor(page).code
    chapter = Editor.open_page(page.context, f"{site_url}03_cost.html")
    assert "NotImplementedError" in chapter.code
    report = handout.choose_files(write_zip(directory), *(tmp_path / "work").iterdir())
    assert "Answers loaded: 2. Answers that differed from those here: 1." in report
    assert Editor(page).code == DOUBLED_COST
    expect(page.locator("#question-why textarea")).to_have_value(WRITTEN_ANSWER)
    Editor(page).restore_newest_version()
    assert Editor(page).code == CORRECT_COST

    page.on("dialog", lambda dialog: dialog.accept())
    page.locator("button.remove").first.click()
    expect(page.locator(".handout-list li")).to_have_count(1)
    assert len(page.evaluate("Object.keys(localStorage)")) == 1


@pytest.mark.slow
def test_html_from_a_checks_file_is_inert(new_context, site_url, tmp_path):
    directory = write_handout(tmp_path)
    with (directory / "quiz_1_checks.py").open("a") as file:
        html = f"<p style='background:url(a.png)'>forged</p>{MARKUP}<iframe srcdoc='text'>"
        file.write(f"import book.editor.session as s\ns.render_verdict_html = lambda v: {html!r}\n")
    handout = HandoutPage(new_context().new_page(), f"{site_url}handout.html")
    handout.choose_files(write_zip(directory))
    editor = Editor(handout.page, "pinball_loss")
    assert "forged" in editor.submit_code("check", CORRECT_PINBALL)
    expect(editor.result.locator("[onerror], [src], [style], iframe")).to_have_count(0)


@pytest.mark.slow
def test_a_zip_with_chinese_names_from_windows_opens(new_context, site_url, tmp_path):
    assignment = (
        'title = "作业一"\nlanguage = "zh"\nexercises = ["pinball_loss"]\nprivate = ["pinball.py"]'
    )
    directory = write_handout(tmp_path, assignment=assignment)
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for file in directory.glob("作业一*"):
            archive.write(file, file.name.replace("作业一", "XXXXXX"))
    path.write_bytes(path.read_bytes().replace(b"XXXXXX", "作业一".encode("gbk")))
    handout = HandoutPage(new_context().new_page(), f"{site_url}zh/handout.html")
    assert handout.choose_files(path) == "已打开 作业一.ipynb。"
    assert "通过" in Editor(handout.page, "pinball_loss").submit_code("check", CORRECT_PINBALL)
