"""Progress that the site of commit c658d56 saved is restored in full."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.book.editor.page_object import DOUBLED_COST, Editor
from tests.book.keyboard import type_text

FIXTURE_DIRECTORY = Path(__file__).parents[2] / "compatibility" / "c658d56" / "browser"
STORAGE_ITEMS = json.loads((FIXTURE_DIRECTORY / "local-storage.json").read_bytes())
STORED_ANSWERS = {
    key.partition(":")[2]: json.loads(text)["code"] for key, text in STORAGE_ITEMS.items()
}


@pytest.fixture
def progress_page(new_context, site_url):
    page = new_context().new_page()
    page.goto(f"{site_url}progress.html")
    page.locator(".progress-total").wait_for()
    return page


def open_restored_editor(progress_page, site_url):
    """Assert that each answer and the pass are back, and return the editor of `cost`."""
    expect(progress_page.locator(".progress-total")).to_contain_text("1 of ")
    editor = Editor.open_page(progress_page.context, f"{site_url}03_cost.html")
    assert {
        exercise: Editor(editor.page, exercise).code for exercise in STORED_ANSWERS
    } == STORED_ANSWERS
    expect(editor.badge).to_have_text("Solved")
    return editor


def test_local_storage_is_restored(progress_page, site_url):
    progress_page.evaluate("items => Object.assign(localStorage, items) && null", STORAGE_ITEMS)
    progress_page.reload()
    editor = open_restored_editor(progress_page, site_url)
    editor.textbox.press("ControlOrMeta+End")
    type_text(editor.page, "  # 1/2")
    editor.page.reload()
    editor = Editor(editor.page)
    assert editor.code == STORED_ANSWERS["cost"] + "  # 1/2"
    editor.restore_newest_version()
    assert editor.code == DOUBLED_COST


def test_downloaded_notebook_is_imported(progress_page, site_url):
    progress_page.locator("input[type=file]").set_input_files(
        FIXTURE_DIRECTORY / "linreg-work.ipynb"
    )
    expect(progress_page.locator(".progress-report")).to_have_text("Answers loaded: 2.")
    open_restored_editor(progress_page, site_url)
