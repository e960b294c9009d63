"""Time `linreg serve` from its start to a checked answer: `python -m benchmarks.serve [SITE]`."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from urllib.parse import urljoin

from playwright.sync_api import Browser

from autograder.exercises.catalogue import select_exercises
from autograder.parsing.solution_source import get_solution_source
from autograder.serving.site_files import ARCHIVE_PATH
from benchmarks.browser import ROUND_COUNT, STORE_ANSWER, TIME_CLICK
from benchmarks.timing import ENVIRONMENT, format_ms, print_header, print_row
from book.extensions.pages import SITE_DIRECTORY, get_exercise_url
from book.tools.browser import launch_chromium

EXERCISE_IDS = ("cost", "fit_linear", "sgd_step")  # NumPy, scikit-learn and PyTorch.


def time_session(browser: Browser, site: Path, exercise_id: str) -> list[float]:
    """Serve `site`, check the reference of `exercise_id` twice, and return three times in seconds.

    They are from the command's start to the first page and to the first verdict, and from the
    second click to its verdict.
    """
    (exercise,) = select_exercises(exercise_id)
    options = ["--port", "0", "--no-browser"]
    command = [sys.executable, "-m", "autograder", "serve", str(site), *options]
    with browser.new_page() as page:
        start_time = time.perf_counter()
        with subprocess.Popen(
            command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                url = next(line for line in server.stdout or () if line.startswith("http"))
                page.goto(url.strip())
                page.locator("h1").wait_for()
                page_seconds = time.perf_counter() - start_time
                page.evaluate(STORE_ANSWER, [exercise.id, get_solution_source(exercise)])
                page.goto(urljoin(url, f"/{get_exercise_url(exercise)}"))
                editor = page.locator(f"#exercise-{exercise.id} .exercise-editor.mounted")
                editor.evaluate(TIME_CLICK)
                editor.locator("[data-status=passed]").wait_for()
                verdict_seconds = time.perf_counter() - start_time
                return [page_seconds, verdict_seconds, editor.evaluate(TIME_CLICK) / 1000]
            finally:
                server.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    default_site = SITE_DIRECTORY / ARCHIVE_PATH
    parser.add_argument(
        "site", nargs="?", type=Path, default=default_site, help="a site or its zip"
    )
    site = parser.parse_args().site
    print_header("`linreg serve`", "Start to first page", "Start to first verdict", "Warm check")
    with launch_chromium() as browser:
        for exercise_id in EXERCISE_IDS:
            rounds = [time_session(browser, site, exercise_id) for _ in range(ROUND_COUNT)]
            times = (format_ms(median(column)) for column in zip(*rounds, strict=True))
            print_row(f"`{exercise_id}`", *times)
