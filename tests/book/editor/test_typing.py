"""Every printable key reaches each text field, on any keyboard layout."""

import string
from collections.abc import Callable, Iterator

import pytest
from playwright.sync_api import Browser, BrowserContext, Page, expect

from book.extensions import pages
from tests.book.editor.page_object import Editor
from tests.book.keyboard import ALT, CONTROL, SHIFT, compose_text, press_characters, type_text

PRINTABLE = f"{string.ascii_letters}{string.digits} {string.punctuation}"
SCREENS = {
    "desktop": {"viewport": {"width": 1400, "height": 900}},
    "phone": {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True},
}
# Listeners like those of Sphinx's themes, for "/", Ctrl+K and the arrow keys, but for every key.
PAGE_SHORTCUTS = """() => {
    for (const target of [window, document, document.body])
        for (const type of ["keydown", "keypress", "keyup"])
            target.addEventListener(type, (event) => {
                window.intercepted.push(event.key);
                event.preventDefault();
            });
    window.intercepted = [];
}"""


def open_editor(context: BrowserContext, url: str) -> Editor:
    """Return the empty and focused editor of `cost`, with Pyodide's download blocked."""
    context.route("**/python/worker.js", lambda route: route.abort())
    editor = Editor.open_page(context, url)
    editor.textbox.select_text()  # The key that selects all depends on the emulated platform.
    editor.page.keyboard.press("Delete")
    return editor


@pytest.fixture(
    scope="module",
    params=[(language, screen) for language in pages.LOCALES for screen in SCREENS],
    ids="-".join,
)
def chapter_page(request: pytest.FixtureRequest, browser: Browser, site_url: str) -> Iterator[Page]:
    """Chapter 3, in each language on each screen."""
    language, screen = request.param
    with browser.new_page(reduced_motion="reduce", **SCREENS[screen]) as page:
        page.goto(f"{site_url}{pages.get_language_prefix(language)}03_cost.html")
        yield page


def test_a_reader_types_cost_and_it_passes(chapter_page: Page) -> None:
    editor = Editor(chapter_page)
    editor.type_code("")
    type_text(
        chapter_page, "def cost(X, y, theta):\nerrors = X @ theta - y\n"
    )  # The editor indents.
    type_text(chapter_page, "return errors @ errors / (2 * len(y))")
    chapter_page.keyboard.press("Control+Enter")
    editor.wait_for_result()
    expect(editor.badge).to_have_attribute("data-status", "passed")


def test_every_printable_key_reaches_the_editor(chapter_page: Page) -> None:
    editor = Editor(chapter_page, "mean_absolute_error")
    editor.type_code("")
    type_text(chapter_page, PRINTABLE)
    assert editor.code == PRINTABLE
    expect(editor.textbox).to_be_focused()


def test_an_input_method_composes_in_the_editor(chapter_page: Page) -> None:
    editor = Editor(chapter_page, "mean_absolute_error")
    editor.type_code("# ")
    compose_text(chapter_page, "daijia", "代价")
    compose_text(chapter_page, "/", "、")
    type_text(chapter_page, "/2")
    assert editor.code == "# 代价、/2"


def test_every_printable_key_reaches_the_search_box(chapter_page: Page) -> None:
    search_box = chapter_page.get_by_role("searchbox")
    if not search_box.is_visible():
        chapter_page.locator(".navbar .menu").click()
    search_box.click()
    type_text(chapter_page, f"{PRINTABLE}代价")
    expect(search_box).to_have_value(f"{PRINTABLE}代价")
    chapter_page.reload()


@pytest.mark.parametrize(
    ("platform", "modifiers"),
    [
        pytest.param("Linux x86_64", SHIFT, id="Shift"),
        pytest.param("Win32", CONTROL | ALT, id="AltGr"),
        pytest.param("Win32", CONTROL | ALT | SHIFT, id="Shift+AltGr"),
        pytest.param("MacIntel", ALT, id="Option"),
        pytest.param("MacIntel", ALT | SHIFT, id="Shift+Option"),
    ],
)
def test_a_character_typed_with_modifiers_is_no_shortcut(
    new_context: Callable[[], BrowserContext], site_url: str, platform: str, modifiers: int
) -> None:
    context = new_context()
    context.add_init_script(
        f"Object.defineProperty(navigator, 'platform', {{value: {platform!r}}})"
    )
    editor = open_editor(context, f"{site_url}03_cost.html")
    press_characters(editor.page, f"{PRINTABLE}€ąµÅ", modifiers)
    assert editor.code == f"{PRINTABLE}€ąµÅ"


def test_no_page_shortcut_receives_a_key_from_the_editor(
    new_context: Callable[[], BrowserContext], site_url: str
) -> None:
    editor = open_editor(new_context(), f"{site_url}03_cost.html")
    editor.page.evaluate(PAGE_SHORTCUTS)
    for key in ["a", "c", "ArrowLeft", "/", "ArrowRight", "Control+k", "Escape"]:
        editor.page.keyboard.press(key)
    assert editor.code == "a/c"
    assert editor.page.evaluate("intercepted") == []


def test_slash_outside_the_editor_focuses_the_search_box(
    new_context: Callable[[], BrowserContext], site_url: str
) -> None:
    page = open_editor(new_context(), f"{site_url}03_cost.html").page
    page.get_by_role("heading", level=1).click()
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
