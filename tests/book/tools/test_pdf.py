import re

from bs4 import BeautifulSoup

from autograder.exercises.catalogue import load_course
from book.tools import pdf


def test_merged_document_has_open_details_and_valid_links(site):
    document = BeautifulSoup(pdf.merge_pages(site), "html.parser").main
    assert len(document.select(".solution[open]")) == len(load_course())
    assert document.select("details:not([open])") == []
    targets = {f"#{tag['id']}" for tag in document.select("[id]")}
    assert {link["href"] for link in document.select("a[href^='#']")} - targets == set()


def test_chapter_prints_with_explanations_and_prerendered_figures(
    browser, site, site_url, tmp_path
):
    path = tmp_path / "chapter.pdf"
    pdf.print_pdf(browser, (site / "zh/03_cost.html").read_text("utf-8"), site_url + "zh/", path)
    assert len(re.findall(rb"/Type /Page\b", path.read_bytes())) > 5

    with browser.new_page(java_script_enabled=False) as page:
        page.goto(site_url + "03_cost.html")
        page.emulate_media(media="print")
        assert page.locator(".explanation:visible").count() == page.locator(".option").count() > 0
        assert page.locator(".hint:visible").count() == page.locator(".hint").count() > 0
        assert (
            page.locator(".interactive svg:visible").count()
            >= page.locator(".interactive").count()
            > 0
        )
