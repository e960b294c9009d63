"""A chapter's cells on the static site."""

import pytest
from playwright.sync_api import expect

from book.editor.cells import extract_numpy_sources
from book.extensions import pages
from tests.book.editor.cell_replay import list_differing_cells
from tests.book.editor.page_object import Cell
from tests.book.extensions.test_theme import find_serious_violations

NOTEBOOKS = [page for page in pages.list_pages() if pages.get_source_path(page).suffix == ".ipynb"]


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["import torch\nimport numpy", "numpy.e  # e"], ["import numpy", "numpy.e  # e"]),
        (["import torch", "a = torch.e", "a", "a = 1", "a"], ["", "", "", "a = 1", "a"]),
        (["import torch\nv = []", "v.append(torch.e)", "v"], ["v = []", "", ""]),
        (["import torch\nv = {}", "v[0] = torch.e", "v"], ["v = {}", "", ""]),
        (["import torch\nrng = 0", "torch.tensor(rng.random())", "rng"], ["rng = 0", "", ""]),
        (["import pandas\np = 0", "pandas.Series().to_csv(p)", "open(p)"], ["p = 0", "", ""]),
        (["from solutions.estimators import fit_sgd\nimport json"], ["import json"]),
    ],
)
def test_statements_that_need_another_library_are_removed(sources, expected):
    assert list(extract_numpy_sources(sources)) == expected


def test_a_cell_runs_on_the_variables_of_earlier_ones(new_context, site_url):
    page, urls = new_context().new_page(), []
    page.context.on("request", lambda request: urls.append(request.url))
    page.goto(f"{site_url}03_cost.html")
    expect(page.locator(".cell-runner.needs-kernel > summary:visible")).to_have_count(0)
    assert not [url for url in urls if "cell.js" in url]
    cell = Cell(page, "*candidates]")
    cell.append_line("three_km")  # A folded cell that plots defines it.
    assert cell.run_code().endswith("array([1., 2., 5.])\n")
    expect(cell.container.locator(".cell_output")).to_be_hidden()
    earlier_cell = Cell(page, "candidates = ")
    earlier_cell.append_line("candidates = [(1, 7)]")
    assert "theta = (1, 7)" in cell.run_code()
    earlier_cell.append_line("1 / 0")
    assert "An earlier cell failed:\nCell 3, line 9: 1 / 0" in cell.run_code()
    assert all(url.startswith(site_url) for url in urls)
    assert find_serious_violations(page) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_each_numpy_cell_prints_its_stored_output(new_context, site_url, name):
    page = new_context().new_page()
    page.goto(f"{site_url}{name}.html")
    assert list_differing_cells(page, ".cell-runner:not(.needs-kernel)") == []
