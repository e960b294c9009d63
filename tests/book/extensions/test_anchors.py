"""Anchors are the same in every language, and the language link keeps the reader's section."""

import re

import pytest
from playwright.sync_api import expect

from autograder.exercises.catalogue import load_sections
from book.extensions import pages
from book.tools.sections import collect_sections


def list_anchors(path):
    return re.findall(r'<(?:section|dt)\b[^>]* id="([^"]+)"', path.read_text("utf-8"))


@pytest.mark.parametrize("name", pages.list_pages())
def test_anchors_are_unique_and_equal_in_both_languages(site, name):
    anchors = list_anchors(site / f"{name}.html")
    assert len(set(anchors)) == len(anchors) > 0
    assert list_anchors(site / "zh" / f"{name}.html") == anchors


@pytest.mark.parametrize("width", [390, 1400])
def test_language_link_keeps_the_section_after_scrolling(browser, site_url, width):
    with browser.new_page(viewport={"width": width, "height": 844}) as page:
        page.goto(site_url + "03_cost.html#exercise-cost")
        section = page.locator("section:has(> h2)").nth(3)
        anchor = section.get_attribute("id")
        section.evaluate("section => section.scrollIntoView()")
        page.get_by_role("link", name="中文").click()
        expect(page).to_have_url(f"{site_url}zh/03_cost.html#{anchor}")
        expect(page.locator(":target > h2")).to_be_in_viewport()
        page.get_by_role("link", name="English").press("Enter")
        expect(page).to_have_url(f"{site_url}03_cost.html#{anchor}")


def test_the_sections_that_reports_link_to_are_up_to_date():
    assert load_sections() == collect_sections(), "Run `python -m book.tools.sections`."
