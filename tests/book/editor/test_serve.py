"""`linreg serve`, on the site's downloadable archive."""

import json
import os
import subprocess
import sys
import zipfile
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from autograder.core.paths import ROOT_DIRECTORY
from autograder.exercises.catalogue import load_course
from autograder.parsing.solution_source import get_solution_source
from autograder.serving.site_files import ARCHIVE_PATH
from book.extensions.pages import get_chapter_page
from tests.book.editor.cell_replay import list_differing_cells
from tests.book.editor.page_object import CORRECT_COST, DOUBLED_COST, Cell, Editor, HandoutPage
from tests.book.editor.sample_handout import SWAPPED_PINBALL, write_handout, write_zip
from tests.book.editor.test_cells import NOTEBOOKS

WEBSOCKET_HEADERS = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    "Sec-WebSocket-Version": "13",
}


@pytest.fixture(scope="module")
def address(site, tmp_path_factory):
    """The printed address of a server whose user has turned off Jupyter's checks."""
    directory = tmp_path_factory.mktemp("serve")
    config = {"ServerApp": {"allow_origin": "*"}, "IdentityProvider": {"token": ""}}
    (directory / "jupyter_server_config.json").write_text(json.dumps(config))
    (directory / "solutions.py").write_text("raise SystemExit('shadowed')")
    variables = {"JUPYTER_CONFIG_DIR": str(directory), "PYTHONPATH": str(ROOT_DIRECTORY)}
    options = ["--port", "0", "--no-browser", "--lang", "en"]
    command = [sys.executable, "-P", "-m", "autograder", "serve", site / ARCHIVE_PATH, *options]
    with subprocess.Popen(
        command, cwd=directory, env=os.environ | variables, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield urlsplit(next(line for line in process.stdout if line.startswith("http")).strip())
        finally:
            process.terminate()
    assert process.returncode == 0


def send_request(address, method, path, **headers):
    connection = HTTPConnection(address.netloc)
    connection.request(method, path, headers=headers)
    return connection.getresponse()


@pytest.fixture
def open_page(new_context, address):
    """Open a page by its name, in a browser that has visited the printed address."""
    page = new_context().new_page()
    page.goto(address.geturl())
    assert "token" not in page.url

    def open_named_page(name):
        page.goto(f"http://{address.netloc}/{name}.html")
        return page

    return open_named_page


def test_the_archive_holds_neither_itself_nor_pyodide(site):
    names = zipfile.ZipFile(site / ARCHIVE_PATH).namelist()
    assert {"index.html", "zh/index.html", "zh/_static/search.js"} <= set(names)
    assert not [name for name in names if name == ARCHIVE_PATH or name.endswith(".wasm")]


@pytest.mark.parametrize(
    ("path", "status"),
    [("/", 200), ("/zh/", 200), ("/zh", 301), ("/03_cost.html", 200), ("/none.html", 404)],
)
def test_reading_needs_no_token(address, path, status):
    response = send_request(address, "GET", path)
    assert response.status == status
    assert address.query.removeprefix("token=").encode() not in response.read()


def test_a_kernel_needs_the_token_and_the_origin(address):
    kernels = "/jupyter/api/kernels"
    assert send_request(address, "POST", kernels).status == 403
    assert send_request(address, "POST", f"{kernels}?token=wrong").status == 403
    path = f"{kernels}?{address.query}"
    assert send_request(address, "POST", path, Origin="http://other.invalid").status == 404
    assert send_request(address, "POST", path, Host="other.invalid").status == 403
    response = send_request(address, "POST", path)
    assert (response.status, response.getheader("Set-Cookie")) == (201, None)
    channels = f"{kernels}/{json.load(response)['id']}/channels"
    for query, host, status in [
        ("", address.netloc, 403),
        (address.query, "other.invalid", 403),
        (address.query, address.netloc, 101),
    ]:
        headers = WEBSOCKET_HEADERS | {"Origin": f"http://{host}"}
        assert send_request(address, "GET", f"{channels}?{query}", **headers).status == status
    assert send_request(address, "GET", f"/jupyter/api/contents?{address.query}").status == 404


def test_a_port_in_use_is_named(address, site):
    command = [sys.executable, "-m", "autograder", "serve", site, "--port", str(address.port)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, "`--port`" in result.stderr) == (2, True)


def test_a_cell_and_an_exercise_show_their_plots(open_page):
    page = open_page("03_cost")
    cell = Cell(page, "three_km = ")
    cell.append_line("print('<b>', three_km)")
    assert cell.run_code() == "<b> [1. 2. 5.]\n"
    expect(cell.output.locator("img")).to_have_count(1)
    expect(page.locator(".exercise-local:visible")).to_have_count(0)
    editor = Editor(page, "plot_contours")
    assert editor.submit_code("run", "plt.plot([1, 2]);") == ""
    expect(editor.output.locator("img")).to_have_count(1)


@pytest.mark.slow
def test_the_faulty_line_is_found_and_a_kernel_is_replaced(open_page):
    editor = Editor(open_page("03_cost"))
    assert "The 1/2 is missing" in editor.submit_code("check", DOUBLED_COST)
    editor.wait_for_search()
    expect(editor.underlines).not_to_have_count(0)
    assert "Python stopped" in editor.submit_code("run", "import os\nos._exit(1)")
    editor.type_code("while True: pass")
    editor.click_button("run")
    editor.click_button("stop")
    assert "Stopped" in editor.wait_for_result()
    editor.submit_code("check", CORRECT_COST)
    expect(editor.badge).to_have_text("Solved")


@pytest.mark.slow
@pytest.mark.parametrize("chapter", sorted({e.chapter for e in load_course() if e.needs}))
def test_each_library_exercise_runs_and_passes(open_page, chapter):
    exercises = [e for e in load_course() if e.chapter == chapter and e.needs]
    page = open_page(get_chapter_page(chapter))
    for exercise in exercises:
        record = {"format": 1, "code": get_solution_source(exercise), "replaced": []}
        item = [f"linreg-work:{exercise.id}", json.dumps(record)]
        page.evaluate("item => localStorage.setItem(...item)", item)
    for editor in (Editor(page, exercise.id) for exercise in exercises):
        editor.click_button("run")
        assert editor.wait_for_result() == ""
        editor.click_button("check")
        result = editor.wait_for_result()
        assert editor.badge.text_content() == "Solved", result
    expect(open_page("progress").locator(".progress-total")).to_have_text(
        f"{len(exercises)} of {len(load_course())} solved"
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_each_cell_gives_its_stored_output(open_page, name):
    assert list_differing_cells(open_page(name), ".cell-runner") == []


@pytest.mark.slow
def test_a_handout_is_checked_with_its_libraries(open_page, tmp_path):
    page = open_page("index")
    HandoutPage(page, page.url.replace("index", "handout")).choose_files(
        write_zip(write_handout(tmp_path))
    )
    code = "def fit_linear(X, y):\n    return LinearRegression().fit(X, y)"
    assert "passed" in Editor(page, "fit_linear").submit_code("check", code)
    editor = Editor(page, "pinball_loss")
    editor.submit_code("check", SWAPPED_PINBALL)
    assert "Early arrivals" in editor.wait_for_search()
    expect(editor.underlines.first).to_be_visible()
