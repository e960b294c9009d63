"""Every page in every language, in Chromium at the size of a phone."""

import gzip
import io
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from book.extensions import pages

PHONE_VIEWPORT = {"width": 390, "height": 844}
MAX_INITIAL_BYTES = 400_000
AXE_SOURCE = (pages.PROJECT_ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text("utf-8")
PAGE_PATHS = [
    f"{pages.get_language_prefix(language)}{name}.html"
    for language in pages.LOCALES
    for name in [*pages.list_pages(), "search"]
]

EXPAND_ALL = """() => {
  document.querySelectorAll("details:not(.cell-runner)").forEach((fold) => (fold.open = true));
  document.querySelectorAll(".quiz").forEach((quiz) => quiz.querySelector("input").click());
}"""
START_FIGURES_AND_EDITORS = """async () => {
  for (const block of document.querySelectorAll(".interactive, .exercise-editor")) {
    block.scrollIntoView();
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  }
}"""
LIST_HIDDEN_TEXT = """[...document.querySelectorAll("h1, h2, .katex, .hint > p, .solution pre")]
  .filter((element) => !element.closest(".explanation") && !element.checkVisibility())
  .map((element) => element.textContent)"""
MEASURE_OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
# Most of axe's time would go on the spans that draw formulas and colour code. The first are
# hidden from screen readers, and one span of each colour says as much as a thousand.
FIND_SERIOUS_VIOLATIONS = """async () => {
  document.querySelectorAll(".katex-html").forEach((formula) => formula.replaceChildren());
  const seenClasses = new Set();
  for (const span of document.querySelectorAll(".highlight span, .cm-line span, code span")) {
    if (seenClasses.has(span.className)) span.replaceWith(span.textContent);
    seenClasses.add(span.className);
  }
  document.body.normalize();
  const results = await axe.run({ resultTypes: ["violations"] });
  return results.violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""


@pytest.fixture(scope="module")
def phone_page(browser):
    """One tab for all the pages, since opening a tab costs as much as loading a page."""
    page = browser.new_page(viewport=PHONE_VIEWPORT)
    # Chromium reports a request for each font in its cache, even if the page does not use it.
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.setCacheDisabled", {"cacheDisabled": True})
    return page


@pytest.fixture(scope="module")
def no_script_page(browser):
    return browser.new_page(viewport=PHONE_VIEWPORT, java_script_enabled=False)


def record_requests_and_errors(page):
    """Return lists that fill with the URLs that `page` requests, and with its errors."""
    requested_urls, errors = [], []
    page.on("request", lambda request: requested_urls.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    return requested_urls, errors


def find_serious_violations(page):
    page.evaluate(AXE_SOURCE)
    return page.evaluate(FIND_SERIOUS_VIOLATIONS)


def compute_transfer_size(urls, site, site_url):
    paths = {urlsplit(url.removeprefix(site_url)).path for url in urls if url.startswith(site_url)}
    files = [site / path for path in paths if not path.startswith("_images/")]
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files)


@pytest.mark.parametrize("path", PAGE_PATHS)
def test_page_is_small_self_hosted_error_free_responsive_and_accessible(
    phone_page, site, site_url, path
):
    # The languages share one stylesheet, so between them each page is tested in both schemes.
    phone_page.emulate_media(color_scheme="dark" if "/" in path else "light")
    requested_urls, errors = record_requests_and_errors(phone_page)
    phone_page.goto(site_url + path)
    phone_page.evaluate("document.fonts.ready.then(() => {})")
    assert 50_000 < compute_transfer_size(requested_urls, site, site_url) <= MAX_INITIAL_BYTES

    phone_page.locator(".navbar .menu").click()
    expect(phone_page.locator("#site-contents a").first).to_be_in_viewport()
    phone_page.keyboard.press("Escape")

    phone_page.evaluate(EXPAND_ALL)
    phone_page.evaluate(START_FIGURES_AND_EDITORS)
    expect(phone_page.locator(".cm-editor")).to_have_count(
        phone_page.locator(".exercise-editor:not(.needs-kernel)").count()
    )
    assert phone_page.evaluate(MEASURE_OVERFLOW) == 0
    assert find_serious_violations(phone_page) == []
    assert [url for url in requested_urls if not url.startswith((site_url, "data:", "blob:"))] == []
    assert errors == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_side_columns_of_a_wide_screen_are_accessible(browser, site_url, scheme):
    with browser.new_page(viewport={"width": 1400, "height": 900}, color_scheme=scheme) as page:
        page.goto(site_url + "setup.html")
        expect(page.get_by_role("navigation")).to_have_count(3)
        assert find_serious_violations(page) == []


@pytest.mark.parametrize("path", PAGE_PATHS)
def test_page_is_readable_without_javascript(no_script_page, site_url, path):
    no_script_page.goto(site_url + path)
    no_script_page.evaluate(EXPAND_ALL)
    assert no_script_page.evaluate(LIST_HIDDEN_TEXT) == []
    assert no_script_page.evaluate(MEASURE_OVERFLOW) == 0


@pytest.fixture
def chapter_page(no_script_page, site_url):
    no_script_page.goto(site_url + "03_cost.html")
    return no_script_page


def test_hints_open_in_order_and_the_solution_is_collapsed(chapter_page):
    hints = chapter_page.locator("#exercise-cost .hint")
    expect(hints.nth(1)).to_be_hidden()
    hints.first.locator("summary").click()
    expect(hints.first.locator("p").first).to_be_visible()
    expect(hints.nth(1).locator("summary")).to_be_visible()
    expect(hints.nth(1).locator("p").first).to_be_hidden()

    solution = chapter_page.locator("#exercise-cost .solution")
    expect(solution.locator("pre").first).to_be_hidden()
    solution.locator("summary").click()
    assert "def cost(" in solution.inner_text()


def test_a_quiz_explains_the_chosen_option_at_once(chapter_page):
    quiz = chapter_page.locator(".quiz").first
    visible_explanations = quiz.locator(".explanation:visible")
    expect(visible_explanations).to_have_count(0)
    quiz.locator(".option:not(.correct) label").first.click()
    expect(visible_explanations).to_contain_text("Not quite.")
    quiz.locator(".option.correct label").click()
    expect(visible_explanations).to_contain_text("Right.")


def test_language_link_opens_the_same_page(chapter_page, site_url):
    chapter_page.get_by_role("link", name="中文").click()
    expect(chapter_page).to_have_url(site_url + "zh/03_cost.html")
    chapter_page.get_by_role("link", name="English").click()
    expect(chapter_page).to_have_url(site_url + "03_cost.html")


def test_dark_theme_persists_and_plots_stay_legible(browser, site_url):
    with browser.new_page(color_scheme="light") as page:
        page.goto(site_url + "index.html")
        page.get_by_role("button", name="Dark colours").click()
        page.goto(site_url + "03_cost.html")
        assert np.median(Image.open(io.BytesIO(page.screenshot())).convert("L")) < 50
        plot = Image.open(io.BytesIO(page.locator(".cell_output img").first.screenshot()))
        gray_levels = np.asarray(plot.convert("L"))[10:-10, 10:-10]
        assert np.median(gray_levels) > 200
        assert (gray_levels < 80).mean() > 0.002
