"""Run and Check, through the page. The tests share one page, since Python is slow to start."""

import json

import pytest
from playwright.sync_api import expect

from tests.book.editor.page_object import CORRECT_COST, DOUBLED_COST, PYTHON_TIMEOUT_MS, Editor

INFINITE_LOOP = "print('before the loop')\nwhile True:\n    pass"
CALLS_PREDICT = "def cost(X, y, theta):\n    return np.mean((predict(X, theta) - y) ** 2) / 2"


@pytest.fixture(scope="module")
def context(browser):
    with browser.new_context(reduced_motion="reduce") as shared_context:
        shared_context.clock.install()
        yield shared_context


@pytest.fixture(scope="module")
def editor(context, site_url):
    return Editor.open_page(context, f"{site_url}03_cost.html")


def test_python_loads_on_first_use_with_a_progress_bar(editor):
    assert editor.page.workers == []
    editor.click_button("check")
    expect(editor.result.get_by_role("progressbar")).to_be_visible()
    assert "not attempted" in editor.wait_for_result()


def test_check_names_the_mistake_and_then_passes(editor):
    assert "The 1/2 is missing" in editor.submit_code("check", DOUBLED_COST)
    expect(editor.badge).to_have_text("Not right yet")
    editor.type_code(CORRECT_COST)
    expect(editor.badge).to_have_text("Not checked")
    editor.textbox.press("Control+Enter")
    assert "passed" in editor.wait_for_result()
    expect(editor.badge).to_have_text("Solved")


@pytest.mark.parametrize(
    ("code", "expected_output", "expected_error"),
    [
        ("print('a', end='')\nnp.arange(2)", "aarray([0, 1])\n", ""),
        (
            "def cost(X, y, theta):\n    print(X.shape)\n    return 7",
            "(3, 2)\nOn the example, cost returns:\n7\n",
            "",
        ),
        (
            "print('top')\ndef cost(X, y, theta):\n    return 7",
            "top\nOn the example, cost returns:\n7\n",
            "",
        ),
        ("print(1)\n1 / 0", "1\n", "ZeroDivisionError: division by zero\ncost, line 2: 1 / 0"),
        ("def cost(X, y, theta)\n    pass", "", "SyntaxError: expected ':'\ncost, line 1"),
        ("def cost(X, y, theta):\n    return cost(X, y, theta)", "", "RecursionError"),
        ("import pandas", "", "but not pandas"),
        ("input()", "", "cannot answer input()"),
        ("raise SystemExit(3)", "", "SystemExit: 3"),
    ],
)
def test_run_shows_output_and_errors(editor, code, expected_output, expected_error):
    result = editor.submit_code("run", code)
    assert expected_error in result if expected_error else result == ""
    assert "autograder" not in result
    assert editor.output.text_content() == expected_output


def test_long_output_is_truncated(editor):
    editor.submit_code("run", "for i in range(1000):\n    print('x' * 99)")
    output = editor.output.text_content()
    assert len(output) < 21_000
    assert output.endswith("is not shown.")


@pytest.mark.parametrize("action", ["run", "check"])
def test_html_in_output_is_escaped(editor, action):
    code = "def cost(X, y, theta):\n    print('<u>hi</u>')\n    raise ValueError('<u>hi</u>')"
    assert "<u>hi</u>" in editor.submit_code(action, code)
    assert editor.root.locator("u").count() == 0


def test_reference_is_substituted_for_a_skipped_answer(editor):
    assert "cost: passed" in editor.submit_code("check", CALLS_PREDICT)
    editor.submit_code("run", "print(predict(np.eye(2), np.array([3, 4])))")
    assert editor.output.text_content() == "[3. 4.]\n"


def test_an_earlier_answer_is_called_but_its_demo_is_not_run(editor):
    code = "def predict(X, theta):\n    return 'mine'\n\nwhile True:\n    pass"
    record = json.dumps({"format": 1, "code": code, "replaced": []})
    editor.page.evaluate("record => localStorage['linreg-work:predict'] = record", record)
    editor.submit_code("run", "print(predict(0, 0))")
    assert editor.output.text_content() == "mine\n"
    assert "cost: passed" in editor.submit_code("check", CALLS_PREDICT)


def test_infinite_loop_times_out_and_python_reloads_from_the_cache(editor, context):
    requested_urls = []
    context.on("request", lambda request: requested_urls.append(request.url))
    editor.type_code(INFINITE_LOOP)
    editor.click_button("run")
    expect(editor.output).to_have_text("before the loop", timeout=PYTHON_TIMEOUT_MS)
    context.clock.fast_forward(16_000)
    assert "Stopped after 15 seconds" in editor.wait_for_result()
    assert editor.code == INFINITE_LOOP
    assert "passed" in editor.submit_code("check", CORRECT_COST)
    assert any(url.endswith("manifest.json") for url in requested_urls)
    assert not [url for url in requested_urls if url.endswith((".wasm", ".zip"))]


def test_stop_ends_a_check(editor):
    # A loop inside a builtin handles no signal, so only terminating the worker stops it.
    editor.type_code("def cost(X, y, theta):\n    return sum(iter(int, 1))")
    editor.click_button("check")
    editor.click_button("stop")
    assert editor.wait_for_result().startswith("Stopped.")
    editor.page.close()


def test_failed_download_is_reported_in_chinese_and_retried(new_context, site_url):
    context = new_context()
    context.route("**/libraries.zip", lambda route: route.fulfill(status=503))
    editor = Editor.open_page(context, f"{site_url}zh/03_cost.html")
    assert "无法加载 Python（503" in editor.submit_code("check", DOUBLED_COST)
    context.unroute("**/libraries.zip")
    editor.submit_code("run", "def cost(X, y, theta):\n    return 7")
    expect(editor.output).to_contain_text("对于示例，cost 返回")
