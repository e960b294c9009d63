"""No browser test sets text without key events, which would hide a key that the page intercepts."""

import ast

import pytest

from book.extensions import pages

# `type` and `press_sequentially` insert any character that is not on the US layout.
FORBIDDEN_METHODS = {"fill", "insert_text", "type", "press_sequentially"}
DIRECTORIES = ("tests/book", "book/tools")


def find_forbidden_calls(source: str) -> list[int]:
    """Return the line number of each call in `source` to one of `FORBIDDEN_METHODS`."""
    return [
        node.lineno
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in FORBIDDEN_METHODS
    ]


@pytest.mark.parametrize("method", sorted(FORBIDDEN_METHODS))
def test_a_forbidden_call_is_found(method: str) -> None:
    assert find_forbidden_calls(f"box.press('a')\npage.locator('input').{method}('a')") == [2]


def test_browser_tests_type_key_by_key() -> None:
    sources = {path: path.read_text("utf-8") for path in pages.PROJECT_ROOT.glob("tests/**/*.py")}
    paths = {path for path, source in sources.items() if "playwright" in source}
    paths.update(path for name in DIRECTORIES for path in (pages.PROJECT_ROOT / name).rglob("*.py"))
    calls = [
        f"{path}:{line_number}"
        for path in sorted(paths)
        for line_number in find_forbidden_calls(path.read_text("utf-8"))
    ]
    assert calls == [], "Use tests.book.keyboard.type_text"
