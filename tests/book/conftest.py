"""Chromium and the built site, for every test that needs a browser."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from book.extensions import pages
from book.tools.browser import launch_chromium, serve_directory

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def site():
    """The directory of the built site. $LINREG_SITE names another, such as a draft."""
    directory = Path(os.environ.get("LINREG_SITE", pages.SITE_DIRECTORY))
    if not (directory / "index.html").exists():
        pytest.fail(f"There is no site in {directory}: run `python -m book.tools.build`")
    return directory


@pytest.fixture(scope="session")
def site_url(site):
    """The site's URL, under a sub-path and with a trailing slash."""
    with serve_directory(site) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    """Chromium. Playwright holds the thread's event loop, so it is closed after each file."""
    with launch_chromium() as instance:
        yield instance


@pytest.fixture
def new_context(browser):
    """A factory of browser contexts. The test fails if a script in any of them throws."""
    contexts, errors = [], []

    def create_context(**options):
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        contexts[-1].on("weberror", lambda event: errors.append(event.error))
        return contexts[-1]

    yield create_context
    for context in contexts:
        context.close()
    assert not errors
