"""Search finds sections, ranks a term's definition first, and opens the page at the match."""

import pytest
from playwright.sync_api import expect

from tests.book.keyboard import type_text


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page(viewport={"width": 390, "height": 844})


def run_search(page, root_url, query):
    """Type `query` into the menu's search box, and return the links of the results."""
    page.goto(f"{root_url}progress.html")
    page.locator(".navbar .menu").click()
    page.get_by_role("searchbox").click()
    type_text(page, query)
    page.keyboard.press("Enter")
    expect(page.locator(".search-summary")).not_to_be_empty()
    return page.locator("ul.search a")


@pytest.mark.parametrize(
    ("prefix", "query", "expected_page", "expected_title"),
    [
        ("", "learning rate", "04_descent", "learning rate"),
        ("", "Overfitting", "10_polynomials", "overfitting"),
        ("", "R2", "07_measuring", "R²"),
        ("", "R^2", "07_measuring", "R²"),
        ("", "cross validation", "07_measuring", "cross-validation"),
        ("", "r2_score", "reference", "r2_score"),
        ("zh/", "学习率", "04_descent", "学习率"),
        ("zh/", "过拟合", "10_polynomials", "过拟合"),
        ("zh/", "r2", "07_measuring", "R²"),
    ],
)
def test_first_result_opens_at_the_definition(
    page, site_url, prefix, query, expected_page, expected_title
):
    first_link = run_search(page, site_url + prefix, query).first
    expect(first_link).to_contain_text(expected_title, ignore_case=True, timeout=1000)
    first_link.click()
    assert page.url.startswith(f"{site_url}{prefix}{expected_page}.html#")
    expect(page.locator(":target > :is(h1, h2, h3)").first).to_be_in_viewport()


@pytest.mark.parametrize(
    ("prefix", "query", "expected_page"),
    [
        ("", "outliers", "09_ridge"),
        ("", "regularization", "09_ridge"),
        ("zh/", "岭", "09_ridge"),
        ("zh/", "DataLoader", "12_pytorch_api"),
        ("zh/", "pickle文件", "08_saving"),
    ],
)
def test_search_finds_a_term_and_not_every_page(page, site_url, prefix, query, expected_page):
    urls = run_search(page, site_url + prefix, query).evaluate_all("all => all.map(a => a.href)")
    names = {url.rpartition("/")[2].partition(".html")[0] for url in urls}
    assert expected_page in names
    assert "01_loading" not in names


@pytest.mark.parametrize("query", ["zzzz", "<img src=x> (", "?"])
def test_query_without_a_match_says_so(page, site_url, query):
    assert run_search(page, site_url, query).count() == 0
    expect(page.locator(".search-summary")).to_contain_text("Nothing")
