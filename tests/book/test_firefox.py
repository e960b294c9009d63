"""A smoke test of reading, typing and checking in Firefox."""

import string

import pytest

from book.extensions import pages
from tests.book.firefox import BACKSPACE, CONTROL, ENTER, EXECUTABLE, launch_firefox

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not EXECUTABLE, reason="Firefox is not on PATH")]

EDITOR = "#exercise-cost .exercise-editor"
CODE = f"[...document.querySelectorAll('{EDITOR} .cm-line')].map((e) => e.textContent).join('\\n')"
PRINTABLE = f"{string.ascii_letters}{string.digits} {string.punctuation}"


@pytest.fixture(scope="module", params=[("en", 1400), ("zh", 390)], ids=str)
def tab(request, site_url, tmp_path_factory):
    """Chapter 3, in a language and at a width."""
    language, width = request.param
    with launch_firefox(tmp_path_factory.mktemp("firefox")) as tab:
        tab.open_page(f"{site_url}{pages.get_language_prefix(language)}03_cost.html", width)
        yield tab
        assert tab.errors == []


def replace_code(tab, code):
    tab.scroll_to_element(EDITOR)
    tab.click_element(f"{EDITOR} .cm-content")
    tab.press_keys(CONTROL + "a", BACKSPACE, *code.replace("\n", ENTER))


def test_a_chapter_fits_the_viewport_and_has_its_formula_fonts(tab):
    assert tab.evaluate_script("document.documentElement.scrollWidth <= innerWidth")
    assert tab.evaluate_script("""document.fonts.ready.then((fonts) => [...fonts].some(
        (font) => font.family.includes("KaTeX") && font.status === "loaded"))""")


def test_every_printable_key_reaches_the_editor(tab):
    replace_code(tab, PRINTABLE)
    assert tab.evaluate_script(CODE) == PRINTABLE


def test_a_wrong_answer_is_underlined_and_a_right_one_passes(tab):
    code = "def cost(X, y, theta):\nerrors = X @ theta + y\nreturn errors @ errors / (2 * len(y))"
    is_idle = f"document.querySelector('{EDITOR}:not([data-busy], [data-searching])')"
    status = f"document.querySelector('{EDITOR} .badge').dataset.status"
    replace_code(tab, code)
    tab.press_keys(CONTROL + ENTER)
    tab.wait_until(is_idle)
    assert tab.evaluate_script(status) == "failed"
    underline = f"document.querySelector('{EDITOR} .cm-lintRange-error').closest('.cm-line')"
    assert tab.evaluate_script(f"{underline}.textContent") == "    errors = X @ theta + y"
    replace_code(tab, code.replace("+", "-"))
    tab.click_element(f"{EDITOR} button.check")
    tab.wait_until(is_idle)
    assert tab.evaluate_script(status) == "passed"
