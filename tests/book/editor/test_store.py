"""Answers persist across reloads, tabs, languages, files and storage errors, without Python."""

import json
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from autograder.exercises.catalogue import load_course
from tests.book.editor.page_object import CORRECT_COST, DOUBLED_COST, Editor

STORAGE_KEY = "linreg-work:cost"
SOLVED_RECORD = {
    "format": 1,
    "code": CORRECT_COST,
    "checked": {"code": CORRECT_COST, "status": "passed"},
    "replaced": [],
}
FILL_STORAGE = """for (let size = 2 ** 22, n = 0; size >= 1; n++) {
    try { localStorage[n] = "x".repeat(size) } catch { size = Math.floor(size / 2) }
}"""
BLOCK_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Access is denied", "SecurityError") }
})"""


@pytest.fixture
def context(new_context):
    offline_context = new_context()
    offline_context.route("**/python/worker.js", lambda route: route.abort())
    return offline_context


@pytest.fixture
def chapter_url(site_url):
    return f"{site_url}03_cost.html"


@pytest.fixture
def progress_page(context, site_url):
    page = context.new_page()
    page.goto(f"{site_url}progress.html")
    page.locator(".progress-total").wait_for()
    return page


def write_storage(page, text, key=STORAGE_KEY):
    page.evaluate("([key, text]) => localStorage[key] = text", [key, text])
    page.reload()


def download_notebook(page, directory):
    with page.expect_download() as download_info:
        page.get_by_role("button", name="Download my work").click()
    download_info.value.save_as(directory / "ada.ipynb")
    return directory / "ada.ipynb"


def upload_notebook(page, data):
    file = {"name": "work.ipynb", "mimeType": "application/json", "buffer": data}
    page.locator("input[type=file]").set_input_files(file)
    return page.locator(".progress-report:not(:empty)").inner_text()


def build_notebook(*cells, version=1):
    return json.dumps({"metadata": {"linreg": {"format": version}}, "cells": cells}, indent=1)


def build_cell(source, **metadata):
    return {
        "cell_type": "code",
        "source": source.splitlines(True),
        "metadata": {"linreg": metadata},
    }


def run_linreg(*arguments):
    command = [sys.executable, "-m", "autograder", *arguments]
    return subprocess.run(command, capture_output=True, text=True).stdout


def test_code_survives_a_second_tab_a_reload_and_a_change_of_language(context, chapter_url):
    first, second = Editor.open_page(context, chapter_url), Editor.open_page(context, chapter_url)
    first.type_code(DOUBLED_COST)
    expect(second.textbox).to_contain_text("np.mean")
    Editor(second.page, "mean_absolute_error").type_code("# 第二")
    first.page.reload()
    assert Editor(first.page).code == DOUBLED_COST
    first.page.locator("a.language-link").click()
    first.page.wait_for_url("**/zh/**")
    assert Editor(first.page).code == DOUBLED_COST
    assert Editor(first.page, "mean_absolute_error").code == "# 第二"


def test_reset_asks_for_confirmation(context, chapter_url):
    editor = Editor.open_page(context, chapter_url)
    stub = editor.code
    editor.type_code(CORRECT_COST)
    editor.page.once("dialog", lambda dialog: dialog.dismiss())
    editor.click_button("reset")
    assert editor.code == CORRECT_COST
    editor.page.once("dialog", lambda dialog: dialog.accept())
    editor.click_button("reset")
    assert editor.code == stub


def test_history_is_newest_first_and_moves_with_the_download(
    context, chapter_url, progress_page, tmp_path
):
    write_storage(progress_page, json.dumps(SOLVED_RECORD))
    editor = Editor.open_page(context, chapter_url)
    editor.page.on("dialog", lambda dialog: dialog.accept())
    editor.click_button("reset")
    editor.type_code("# <b>2")
    editor.click_button("reset")
    versions = editor.root.locator(".editor-history pre")
    assert versions.all_text_contents() == ["# <b>2", CORRECT_COST]

    file = download_notebook(progress_page, tmp_path)
    progress_page.evaluate("localStorage.clear()")
    expect(versions).to_have_count(0)
    upload_notebook(progress_page, file.read_bytes())
    editor.restore_newest_version()
    assert (editor.code, versions.all_text_contents()) == ("# <b>2", [CORRECT_COST])
    editor.restore_newest_version()
    expect(editor.badge).to_have_text("Not checked")


def test_undo_reverts_a_reset_or_a_restore_and_loses_no_version(
    context, chapter_url, progress_page
):
    write_storage(progress_page, json.dumps(SOLVED_RECORD | {"replaced": [DOUBLED_COST]}))
    editor = Editor.open_page(context, chapter_url)
    editor.page.on("dialog", lambda dialog: dialog.accept())
    for change_version in (lambda: editor.click_button("reset"), editor.restore_newest_version):
        change_version()
        assert editor.code != CORRECT_COST
        editor.page.keyboard.press("ControlOrMeta+z")
        record = json.loads(editor.page.evaluate(f"localStorage['{STORAGE_KEY}']"))
        assert (record["code"], record["replaced"]) == (CORRECT_COST, [DOUBLED_COST])
        expect(editor.badge).to_have_text("Solved")


def test_an_edit_in_another_tab_leaves_the_caret(context, chapter_url, progress_page):
    write_storage(progress_page, json.dumps(SOLVED_RECORD))
    first, second = Editor.open_page(context, chapter_url), Editor.open_page(context, chapter_url)
    for key in ("ControlOrMeta+End", "ArrowLeft"):
        first.textbox.press(key)
    for key in ("ControlOrMeta+Home", "#", "Enter"):
        second.textbox.press(key)
    expect(first.textbox).to_contain_text("#")
    first.page.keyboard.press("1")
    assert first.code == f"#\n{CORRECT_COST[:-1]}12"


def test_tab_indents_and_escape_then_tab_moves_the_focus(context, chapter_url):
    editor = Editor.open_page(context, chapter_url)
    editor.type_code("def f():")
    for key in ["Enter", "x", "Tab", "Escape", "Tab"]:
        editor.page.keyboard.press(key)
    assert editor.code == "def f():\n        x"
    expect(editor.root.get_by_role("button", name="Check")).to_be_focused()


def test_the_progress_page_shows_the_whole_course(progress_page):
    write_storage(progress_page, json.dumps(SOLVED_RECORD))
    browser_exercise_count = sum(not exercise.needs for exercise in load_course())
    expect(progress_page.locator(".progress-total")).to_have_text(
        f"1 of {browser_exercise_count} solved"
    )
    expect(progress_page.locator(".course-progress li:not(.quizzes)")).to_have_count(
        len(load_course())
    )


def test_the_download_is_checked_graded_and_loaded_back(progress_page, tmp_path):
    broken = "def mean_absolute_error(X, y, theta):\n    return '''未完"
    write_storage(progress_page, json.dumps(SOLVED_RECORD))
    record = json.dumps({"format": 1, "code": broken, "replaced": []})
    write_storage(progress_page, record, "linreg-work:mean_absolute_error")
    file = download_notebook(progress_page, tmp_path / "class")
    nbformat.validate(nbformat.read(file, 4))

    options = ["--only", "cost,mean_absolute_error"]
    run_linreg("grade", file.parent, "--out", tmp_path / "out", *options)
    graded = json.loads((tmp_path / "out" / "results.json").read_bytes())["students"][0]
    for student in (graded, json.loads(run_linreg("check", file, "--json", *options))):
        statuses = {verdict["id"]: verdict["status"] for verdict in student["exercises"]}
        assert statuses == {"cost": "passed", "mean_absolute_error": "error"}

    progress_page.evaluate("localStorage.clear()")
    assert upload_notebook(progress_page, file.read_bytes()) == "Answers loaded: 2."
    assert json.loads(progress_page.evaluate(f"localStorage['{STORAGE_KEY}']")) == SOLVED_RECORD


def test_loading_keeps_the_answer_that_it_replaces(context, chapter_url, progress_page):
    write_storage(progress_page, json.dumps(SOLVED_RECORD))
    text = build_notebook(
        build_cell(DOUBLED_COST.replace("\n", "\r\n"), exercise="cost"), build_cell("extra = 1")
    )
    report = upload_notebook(progress_page, text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "differed from those here: 1" in report
    assert "belong to no exercise: 1" in report
    editor = Editor.open_page(context, chapter_url)
    assert editor.code == DOUBLED_COST
    editor.restore_newest_version()
    assert editor.code == CORRECT_COST
    expect(editor.badge).to_have_text("Solved")
    editor.restore_newest_version()
    assert editor.code == DOUBLED_COST


def test_loading_an_older_failure_keeps_the_pass(context, chapter_url, progress_page):
    write_storage(progress_page, json.dumps(SOLVED_RECORD))
    failed = {"code": DOUBLED_COST, "status": "failed"}
    upload_notebook(
        progress_page,
        build_notebook(build_cell(DOUBLED_COST, exercise="cost", checked=failed)).encode(),
    )
    editor = Editor.open_page(context, chapter_url)
    editor.restore_newest_version()
    expect(editor.badge).to_have_text("Solved")


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (build_notebook(build_cell("", exercise="cost"))[:-9], "is damaged"),
        (build_notebook(build_cell(DOUBLED_COST)), "holds no answers"),
        (build_notebook(build_cell(DOUBLED_COST, exercise="cost"), version=2), "newer version"),
    ],
    ids=["truncated", "a workbook", "format 2"],
)
def test_invalid_file_is_rejected_with_the_cause(progress_page, text, expected_message):
    write_storage(progress_page, json.dumps(SOLVED_RECORD))
    assert expected_message in upload_notebook(progress_page, text.encode())
    assert json.loads(progress_page.evaluate(f"localStorage['{STORAGE_KEY}']")) == SOLVED_RECORD


def test_non_utf8_file_is_rejected(progress_page):
    text = build_notebook(build_cell("# NOTE", exercise="cost")).replace("NOTE", "代价")
    assert "UTF-8" in upload_notebook(progress_page, text.encode("gbk"))


@pytest.mark.parametrize("text", ['{"format": 1, "code": "def co', '{"format": 2, "cells": []}'])
def test_an_unreadable_record_is_reported_and_kept(context, chapter_url, progress_page, text):
    write_storage(progress_page, text)
    expect(progress_page.get_by_role("alert")).to_contain_text("cost: The saved work is damaged")
    editor = Editor.open_page(context, chapter_url)
    expect(editor.warning).to_contain_text("damaged")
    editor.type_code(CORRECT_COST)
    editor.restore_newest_version()
    assert editor.code == text


@pytest.mark.parametrize("script", [FILL_STORAGE, BLOCK_STORAGE], ids=["full", "blocked"])
def test_work_that_cannot_be_saved_is_reported_and_downloads(
    context, chapter_url, tmp_path, script
):
    context.add_init_script(script)
    # Sphinx's own scripts throw, harmlessly, where storage is blocked.
    context.route("**/{sphinx_highlight,design-tabs}.js*", lambda route: route.abort())
    editor = Editor.open_page(context, chapter_url)
    editor.type_code(CORRECT_COST)
    expect(editor.warning).to_contain_text("not saved")
    assert (
        nbformat.read(download_notebook(editor.page, tmp_path), 4).cells[-1].source == CORRECT_COST
    )
    with editor.page.expect_event("dialog") as dialog_info:
        editor.page.close(run_before_unload=True)
    assert dialog_info.value.type == "beforeunload"
    dialog_info.value.accept()
