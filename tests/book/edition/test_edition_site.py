"""An edition that is built over the whole course's site."""

import io
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from bs4 import BeautifulSoup

from book.extensions import pages
from book.tools.browser import serve_directory
from tests.book.editor.page_object import CORRECT_COST, DOUBLED_COST, Cell, Editor

pytestmark = pytest.mark.slow

BUILD_SCRIPT = """
import pathlib, runpy, sys
from book.edition import settings
from book.extensions import pages

settings.CONFIG_PATH, pages.TOC_PATH = map(pathlib.Path, (sys.argv.pop(1), sys.argv.pop(1)))
runpy.run_module("book.tools.build", run_name="__main__")
"""
CONFIG = """
title: Stats <b>101</b>
edition:
  titles: {zh: 统计学 101}
  chapters: [3, 9]
  withhold: [cost, predict]
  repository: example/stats
"""


@pytest.fixture(scope="module")
def edition_site(site, tmp_path_factory):
    """The site of `CONFIG`, with a `_toc.yml` that has one page less and an empty part."""
    directory = tmp_path_factory.mktemp("edition")
    shutil.copytree(site, directory / "html")
    for name in ("html/CNAME", "html/linear-regression-en.pdf", "linear-regression-zh.pdf"):
        (directory / name).touch()
    config_path, toc_path = directory / "_config.yml", directory / "_toc.yml"
    config_path.write_text(CONFIG, "utf-8")
    toc_path.write_text(re.sub(".*(13_project|instructors)\n", "", pages.TOC_PATH.read_text()))
    command = [sys.executable, "-c", BUILD_SCRIPT, config_path, toc_path, "--out", directory]
    subprocess.run(command, cwd=pages.PROJECT_ROOT, check=True)
    return directory / "html"


def read_page(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def read_texts(directory):
    """Yield the text of each file in `directory` and in its archives, without HTML tags."""
    for path in filter(lambda path: path.is_file(), directory.rglob("*")):
        content = path.read_bytes()
        if path.suffix == ".html":
            content = read_page(path).get_text().encode()
        elif path.suffix in (".zip", ".whl"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            content = b"\n".join(map(archive.read, archive.namelist()))
        yield content.decode(errors="replace")


def test_no_file_has_a_withheld_answer(site, edition_site):
    secrets = {
        "np.sum(errors**2) / (2 * len(y))",
        "Square each error, add them up",
        "so the subtraction pairs each row",
        "errors.T @ errors / (2 * y.size)",
        "errors = X @ theta - y\n    return np.mean(errors**2)",
    }
    assert {s for text in read_texts(site) for s in secrets if s in text} == secrets
    assert {s for text in read_texts(edition_site) for s in secrets if s in text} == set()


def test_rebuild_deletes_stale_outputs_only(edition_site):
    names = [path.name for path in edition_site.rglob("*")]
    assert [name for name in names if re.match("04_|13_|instructors", name)] == []
    assert list(edition_site.parent.rglob("*.pdf")) == []
    assert len(list(edition_site.rglob("*.whl"))) == 1
    assert "CNAME" in names


@pytest.mark.parametrize(("prefix", "title"), [("", "Stats <b>101</b>"), ("zh", "统计学 101")])
def test_pages_follow_the_edition(edition_site, prefix, title):
    directory = edition_site / prefix
    home, chapter = read_page(directory / "index.html"), read_page(directory / "09_ridge.html")
    assert home.title.text == home.h1.text.rstrip("#") == chapter.find(class_="brand").text.strip()
    assert home.title.text == title
    assert [number.text.strip() for number in chapter.select("nav .number")] == ["3", "9"]
    assert chapter.select("article h2")[2].text.startswith("9.3 ")
    assert chapter.select(".outline li li a")[2].text.startswith("9.3 ")
    for name in ("reference.html", "progress.html", "_static/search.js"):
        text = (directory / name).read_text("utf-8")
        assert "soft_threshold" in text
        assert "exercise-line_step" not in text
    for path in directory.glob("*.html"):
        for link in read_page(path).select("a[href]:not([href^=http], [href^='#'], [download])"):
            assert (directory / link["href"].partition("#")[0]).exists(), path


def test_long_title_leaves_the_navbar_usable_on_a_phone(edition_site, new_context):
    page = new_context(viewport={"width": 390, "height": 800}).new_page()
    page.goto((edition_site / "index.html").as_uri())
    page.locator(".brand span").evaluate("title => title.append(' and more'.repeat(10))")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_withheld_exercise_is_checked_in_the_page(edition_site, new_context):
    with serve_directory(edition_site) as url:
        editor = Editor.open_page(new_context(), url + "03_cost.html")
        assert "The 1/2 is missing" in editor.submit_code("check", DOUBLED_COST)
        assert "passed" in editor.submit_code("check", CORRECT_COST)
        code = CORRECT_COST.replace("X @ theta", "predict(X, theta)")
        assert "not checked yet. It calls predict" in editor.submit_code("check", code)
        assert "Solve predict first" in editor.submit_code("run", code)


@pytest.mark.parametrize("language", pages.LOCALES)
def test_a_colab_link_leads_to_a_workbook_that_installs_the_students_wheel(edition_site, language):
    page = read_page(edition_site / pages.get_language_prefix(language) / "03_cost.html")
    url = page.select_one(".exercise-local a[href*=colab]")["href"]
    path = url.removeprefix("https://colab.research.google.com/github/example/stats/blob/")
    assert path == f"colab/{language}/03_cost.ipynb"
    wheel_url = "https://raw.githubusercontent.com/example/stats/colab/linreg_course.whl"
    assert wheel_url in (edition_site.parent / path).read_text("utf-8")
    (site_wheel,) = edition_site.glob("package/*.whl")
    assert (edition_site.parent / "colab/linreg_course.whl").read_bytes() == site_wheel.read_bytes()


def test_a_cell_uses_the_answer_to_a_withheld_exercise(edition_site, new_context):
    with serve_directory(edition_site) as url:
        editor = Editor.open_page(new_context(), url + "03_cost.html")
        cell = Cell(editor.page, "*candidates]")
        assert "has withheld the solution of cost" in cell.run_code()
        editor.type_code("def cost(X, y, theta):\n    return 7")
        assert "theta = (0, 0): J = 7.000" in cell.run_code()
