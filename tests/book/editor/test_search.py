"""The faulty line in the editor. The tests share one page, since Python is slow to start."""

import pytest
from playwright.sync_api import expect

from tests.book.editor.page_object import CORRECT_COST, Editor

WRONG_SIGN = (
    "\n# 注释\ndef cost(X, y, theta):\n    errors = X @ theta + y\n"
    "    return np.mean(errors**2) / 2"
)


def insert_statement(statement):
    """Return `WRONG_SIGN`, with `statement` at the start of the function."""
    return WRONG_SIGN.replace("    errors =", f"    {statement}\n    errors =")


def insert_in_edited_code(statement):
    """Return `WRONG_SIGN` with a `statement` that only the search's edited code executes."""
    condition = "cost.__code__.co_filename != 'cost'"
    return "import os" + insert_statement(f"if {condition}: {statement}")


@pytest.fixture(scope="module")
def editor(browser, site_url):
    errors = []
    with browser.new_context(reduced_motion="reduce") as context:
        context.on("weberror", lambda event: errors.append(event.error))
        yield Editor.open_page(context, f"{site_url}03_cost.html")
    assert not errors


def test_faulty_line_is_underlined_and_announced_until_the_next_edit(editor):
    editor.submit_code("check", WRONG_SIGN)
    assert "Line 4: " in editor.wait_for_search()
    assert "".join(editor.underlines.all_text_contents()) == "errors = X @ theta + y"
    expect(editor.announcement).to_contain_text("Line 4: ")
    editor.underlines.first.hover()
    expect(editor.root.locator(".cm-diagnostic")).to_have_text(editor.announcement.text_content())
    editor.textbox.press("Space")
    expect(editor.underlines).to_have_count(0)


def test_edit_hint_appears_only_on_request_and_is_not_stored(editor):
    editor.submit_code("check", WRONG_SIGN)
    editor.wait_for_search()
    assert "X @ theta - y" not in editor.root.text_content()
    editor.root.locator("button.show-edit").press("Enter")
    expect(editor.root.locator("figure:focus ins")).to_contain_text("errors = X @ theta - y")
    assert "theta - y" not in editor.page.evaluate("JSON.stringify(localStorage)")
    editor.submit_code("check", CORRECT_COST)
    expect(editor.root.locator(".editor-edit-hint")).to_be_empty()


def test_line_without_an_edit_has_no_hint_button(editor):
    editor.submit_code("check", "def cost(X, y, theta):\n    return (X @ theta - y")
    editor.wait_for_search()
    expect(editor.underlines.first).to_be_visible()
    expect(editor.root.locator(".editor-edit-hint")).to_be_empty()


def test_response_for_code_that_has_changed_is_ignored(editor):
    editor.type_code(WRONG_SIGN)
    editor.page.keyboard.press("Control+Enter")
    editor.page.keyboard.press("Space")
    assert "Line 4: " not in editor.wait_for_search()
    expect(editor.underlines).to_have_count(0)


def test_edited_code_cannot_change_a_later_verdict(editor):
    editor.submit_code("check", insert_in_edited_code("os.environ['EDITED'] = '1'"))
    editor.wait_for_search()
    code = f"import os\n{CORRECT_COST} + ('EDITED' in os.environ)"
    assert "cost: passed" in editor.submit_code("check", code)


def test_allocation_in_a_search_raises_memory_error(editor):
    # The sign can be repaired only in a worker where allocating 400 MB fails.
    helper = (
        "import contextlib\ndef is_capped():\n    with contextlib.suppress(MemoryError):\n"
        "        return np.empty(50_000_000) is None\n    return True"
    )
    code = helper + WRONG_SIGN + " * is_capped()"
    editor.submit_code("check", code)
    editor.wait_for_search()
    assert "".join(editor.underlines.all_text_contents()) == "errors = X @ theta + y"
    editor.submit_code("run", f"{helper}\nis_capped()")
    assert editor.output.text_content() == "False\n"


def test_search_that_hangs_in_a_builtin_blocks_neither_check_nor_the_next_search(editor):
    editor.submit_code("check", insert_in_edited_code("sum(iter(int, 1))"))
    assert "cost: passed" in editor.submit_code("check", CORRECT_COST)
    expect(editor.root).to_have_attribute("data-searching", "")
    editor.submit_code("check", WRONG_SIGN)
    assert "Line 4: " in editor.wait_for_search()
    expect(editor.root.locator(".editor-error")).to_have_count(0)


def test_line_of_a_helper_is_underlined_in_the_editor_that_holds_it(new_context, site_url):
    first = Editor.open_page(new_context(), f"{site_url}zh/03_cost.html", "mean_absolute_error")
    first.type_code("def subtract(a, b):\n    return a + b")
    second = Editor(first.page)
    second.submit_code("check", CORRECT_COST.replace("(X @ theta - y)", "subtract(X @ theta, y)"))
    assert "mean_absolute_error" in second.wait_for_search()
    first.root.scroll_into_view_if_needed()
    expect(first.underlines.first).to_be_visible()
    assert "".join(first.underlines.all_text_contents()) == "return a + b"
    second.click_button("run")
    expect(first.underlines).to_have_count(0)
