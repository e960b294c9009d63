"""Static checks of the built files: links, formulas, labels and downloads."""

import re
import zipfile
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from autograder.exercises.catalogue import load_course
from autograder.handouts.workbooks import get_workbook_name
from book.extensions import pages
from book.extensions.translated_cells import get_executed_path

PAGE_PATHS = [
    f"{pages.get_language_prefix(language)}{name}.html"
    for language in pages.LOCALES
    for name in pages.list_pages()
]
NOTEBOOKS = [name for name in pages.list_pages() if pages.get_source_path(name).suffix == ".ipynb"]
CHINESE = re.compile("[\u4e00-\u9fff]")


@cache
def parse_page(file):
    html = re.sub(r"<math .*?</math>", "", file.read_text("utf-8"), flags=re.DOTALL)
    return BeautifulSoup(html, "html.parser")


@cache
def read_element_ids(file):
    return set(re.findall(r' id="([^"]+)"', file.read_text("utf-8")))


def list_code_cells(notebook):
    return [(cell.source, cell.outputs) for cell in notebook.cells if cell.cell_type == "code"]


def is_valid_link(link, file, site):
    url = urlsplit(link)
    target = (file.parent / unquote(url.path)).resolve() if url.path else file
    is_site_file = target.is_relative_to(site.resolve()) and target.is_file()
    return is_site_file and (not url.fragment or unquote(url.fragment) in read_element_ids(target))


@pytest.mark.parametrize("path", PAGE_PATHS)
def test_a_page_has_no_broken_link_or_formula(site, path):
    page = parse_page(site / path)
    links = {tag.get("href") or tag.get("src") for tag in page.find_all(True)} - {None}
    local_links = [link for link in links if not urlsplit(link).scheme]
    assert [link for link in local_links if not is_valid_link(link, site / path, site)] == []
    assert not re.search("katex-error|#cc0000", (site / path).read_text("utf-8"))
    unrendered = page.article.find_all(string=re.compile(r"\$|\*\*|```|:::|\\[a-z]{3}"))
    assert [text for text in unrendered if not text.find_parent(["pre", "code", "script"])] == []


@pytest.mark.parametrize("name", pages.list_pages())
def test_a_chinese_page_has_chinese_labels(site, name):
    page = parse_page(site / "zh" / f"{name}.html")
    labels = page.select(".caption, .label, summary, .admonition-title, .button, main > footer")
    assert page.html["lang"] == "zh-CN"
    assert [label.text for label in labels if not CHINESE.search(label.text)] == []


@pytest.mark.parametrize(
    "prefix", [pages.get_language_prefix(language) for language in pages.LOCALES]
)
def test_each_exercise_has_an_editor_or_a_workbook_link(site, prefix):
    for exercise in load_course():
        page = parse_page(site / prefix / f"{pages.get_chapter_page(exercise.chapter)}.html")
        block = page.find(id=f"exercise-{exercise.id}")
        assert len(block.select(".hint")) == len(exercise.hints)
        assert bool(block.select(".exercise-editor:not(.needs-kernel)")) != bool(exercise.needs)
        if exercise.needs:
            workbook = site / prefix / block.select_one(".exercise-local a[download]")["href"]
            source = zipfile.ZipFile(workbook).read(get_workbook_name(exercise.chapter))
            assert f"{exercise.id}(" in source.decode()


def test_downloads_have_different_names_and_the_workbook_has_its_data(site):
    chapter, archive = (
        a["href"] for a in parse_page(site / "01_loading.html").select(".downloads a")
    )
    names = zipfile.ZipFile(site / archive).namelist()
    assert {"01_loading.ipynb", "data/deliveries.csv"} <= set(names)
    assert chapter.rpartition("/")[2] not in names


@pytest.mark.parametrize("name", NOTEBOOKS)
@pytest.mark.parametrize("language", pages.LOCALES)
def test_downloaded_notebook_has_the_executed_code_and_no_directives(site, language, name):
    directory = site / pages.get_language_prefix(language)
    link = parse_page(directory / f"{name}.html").select_one(".downloads a")["href"]
    download, original = (
        nbformat.read(directory / link, 4),
        nbformat.read(
            pages.get_source_path(name) if language == "en" else get_executed_path(language, name),
            4,
        ),
    )
    nbformat.validate(download)
    assert list_code_cells(download) == list_code_cells(original)
    prose = "\n".join(cell.source for cell in download.cells if cell.cell_type == "markdown")
    assert not re.search(r"(```|:::)\{|- \[x\]", prose)
    assert language != "zh" or CHINESE.search(download.cells[0].source)


def test_languages_share_large_assets(site):
    asset_suffixes = {".png", ".woff2", ".wasm", ".whl"}
    files = [file for file in (site / "zh").rglob("*") if file.suffix in asset_suffixes]
    assert [file for file in files if file.stat().st_size > 2_000] == []


def test_no_intermediate_files_are_published(site):
    assert list(site.rglob("jupyter_execute")) == []


def test_wheel_contains_the_exercises_and_data(site):
    link = parse_page(site / "setup.html").select_one("article a[download]")["href"]
    assert {"autograder/exercises/catalogue.py", "solutions/data/deliveries.csv"} <= set(
        zipfile.ZipFile(site / link).namelist()
    )


def test_the_reference_lists_every_answer(site):
    element_ids = read_element_ids(site / "reference.html")
    assert {f"solutions.{exercise.id}" for exercise in load_course()} <= element_ids
