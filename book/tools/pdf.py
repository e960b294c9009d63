"""Print the built site as one PDF for each language: `python -m book.tools.pdf`."""

import argparse
import sys
from pathlib import Path
from urllib.parse import urldefrag

from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Browser

from book.edition.outputs import read_build_id
from book.extensions.pages import LOCALES, SITE_DIRECTORY, get_language_prefix, list_pages
from book.tools.browser import launch_chromium, serve_directory

ONLINE_ONLY_PAGES = ("handout", "progress")


def merge_pages(directory: Path) -> str:
    """Return the home page in `directory`, with the articles and stylesheets of every page."""
    soups = {
        page: BeautifulSoup((directory / f"{page}.html").read_bytes(), "html.parser")
        for page in list_pages()
        if page not in ONLINE_ONLY_PAGES
    }
    articles = [_prepare_article(soup.select("article")[0], page) for page, soup in soups.items()]
    links = [link for soup in soups.values() for link in soup.select("[rel=stylesheet]")]
    document = soups[list_pages()[0]]
    head, main = document.select("head, main")
    head.extend(list({link["href"]: link for link in links}.values()))
    main.clear()
    main.extend(articles)
    return str(document)


def _prepare_article(article: Tag, page: str) -> Tag:
    """Open each `details` of `article`, and rewrite its ids and links for the merged document."""
    for details in article.select("details"):
        details["open"] = ""
    for target in article.select("[id]:not(svg *)"):
        target["id"] = f"{page}.html/{target['id']}"
    article["id"] = f"{page}.html/"
    selectors = ["a[download]", *(f"a[href^={name}]" for name in ONLINE_ONLY_PAGES)]
    for link in article.select(", ".join(selectors)):
        link.unwrap()
    for link in article.select("a[href]:not([href^=http])"):
        path, fragment = urldefrag(str(link["href"]))
        link["href"] = f"#{path or f'{page}.html'}/{fragment}"
    return article


def print_pdf(browser: Browser, html: str, url: str, path: Path) -> None:
    """Print `html`, served as `url`, to `path`. Scripts are off, so figures are static."""
    page = browser.new_page(java_script_enabled=False)
    page.route(url, lambda route: route.fulfill(body=html, content_type="text/html"))
    page.goto(url, timeout=0)
    page.pdf(path=path, prefer_css_page_size=True, print_background=True, outline=True, tagged=True)
    page.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=SITE_DIRECTORY.parent, help="reads OUT/html")
    build_directory = parser.parse_args().out
    with serve_directory(build_directory / "html") as url, launch_chromium() as browser:
        for language in LOCALES:
            directory = build_directory / "html" / get_language_prefix(language)
            if not (directory / "index.html").exists():
                sys.exit(f"There is no site in {directory}: run `python -m book.tools.build`.")
            if not read_build_id(build_directory / "html"):
                sys.exit(f"{directory} holds another edition: run `python -m book.tools.build`.")
            path = build_directory / f"linear-regression-{language}.pdf"
            print_pdf(browser, merge_pages(directory), url + get_language_prefix(language), path)
            print(path)


if __name__ == "__main__":
    main()
