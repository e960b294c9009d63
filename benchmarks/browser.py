"""Time checks in the page against bare Pyodide: `python -m benchmarks.browser [SITE]`."""

import argparse
import ast
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from autograder.core.exercise import Exercise
from autograder.exercises.catalogue import load_course, select_exercises
from autograder.parsing.solution_source import get_solution_source
from benchmarks.timing import print_header, print_row
from book.editor.runtime import PYODIDE_DIRECTORY, fetch_numpy_wheel
from book.extensions.pages import SITE_DIRECTORY, get_exercise_url
from book.tools.browser import launch_chromium, serve_directory
from book.tools.worker_client import WorkerClient

ROUND_COUNT = 3
BASELINE_WORKER = """import {loadPyodide} from "./pyodide.mjs";
const python = await loadPyodide({packages: [new URL("WHEEL", location).href]});
postMessage(python.runPython("import numpy as np; float(np.arange(3).sum())"));"""
TIME_BASELINE = """() => new Promise((resolve, reject) => {
    const startTime = performance.now(), worker = new Worker("baseline.js", {type: "module"});
    worker.onmessage = () => resolve(performance.now() - startTime);
    worker.onerror = reject;
})"""
TIME_CLICK = """editor => new Promise(resolve => {
    const startTime = performance.now();
    editor.querySelector(".check").click();
    new MutationObserver(() => resolve(performance.now() - startTime))
        .observe(editor, {attributeFilter: ["data-busy"]});
})"""
TIME_SEARCH = """editor => new Promise(resolve => {
    const startTime = performance.now();
    editor.querySelector(".check").click();
    new MutationObserver(() => "busy" in editor.dataset || "searching" in editor.dataset || resolve(
        [performance.now() - startTime, editor.querySelector(".editor-announcement").textContent]
    )).observe(editor, {attributes: true});
})"""
STORE_ANSWER = """([id, code]) => {
    for (const key of Object.keys(localStorage)) {
        if (key.startsWith("linreg-work:")) localStorage.removeItem(key);
    }
    localStorage[`linreg-work:${id}`] = JSON.stringify({format: 1, code, replaced: []});
    dispatchEvent(new Event("storage"));
}"""
WRONG_OPERATORS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}


def time_baseline(browser: Browser) -> float:
    """Return the milliseconds to a first NumPy result, with Pyodide loaded as its docs say."""
    with TemporaryDirectory() as directory, browser.new_page() as page:
        shutil.copytree(PYODIDE_DIRECTORY, directory, dirs_exist_ok=True)
        wheel = Path(shutil.copy(fetch_numpy_wheel(), directory))
        Path(directory, "baseline.js").write_text(BASELINE_WORKER.replace("WHEEL", wheel.name))
        Path(directory, "index.html").write_text("<!doctype html>")
        with serve_directory(Path(directory)) as url:
            page.goto(url)
            return float(page.evaluate(TIME_BASELINE))


def time_clicks(browser: Browser, url: str) -> list[float]:
    """Return the milliseconds from each click on Check at `url` to its verdict, the first cold."""
    # Typing would start Python before the timer, so the answer comes from localStorage.
    code = get_solution_source(select_exercises("cost")[0])
    record = json.dumps({"format": 1, "code": code, "replaced": []})
    with browser.new_page() as page:
        page.add_init_script(f"localStorage['linreg-work:cost'] = {json.dumps(record)}")
        page.goto(f"{url}03_cost.html#exercise-cost")
        editor = page.locator("#exercise-cost .exercise-editor.mounted")
        times = [editor.evaluate(TIME_CLICK) for _ in range(1 + ROUND_COUNT)]
        editor.locator("[data-status=passed]").wait_for()
        return times


def time_exercises(worker: WorkerClient) -> dict[str, float]:
    """Return each exercise's median milliseconds in `worker`, for correct answers that differ."""
    medians, solved = {}, dict[str, str]()
    for exercise in (exercise for exercise in load_course() if not exercise.needs):
        source = get_solution_source(exercise)
        answers = [f"{source}\n# Attempt {attempt}" for attempt in range(1 + ROUND_COUNT)]
        responses = [worker.send_request("check", exercise.id, code, **solved) for code in answers]
        if responses[-1].get("status") != "passed":
            raise RuntimeError(f"The reference for {exercise.id} did not pass: {responses[-1]}")
        medians[exercise.id] = median(response["milliseconds"] for response in responses[1:])
        solved[exercise.id] = source
    return medians


def generate_wrong_answers(exercise: Exercise) -> Iterator[str]:
    """Yield the reference of `exercise` with a wrong operator, for each of its first two."""
    tree = ast.parse(get_solution_source(exercise))
    operations = (node for node in ast.walk(tree) if isinstance(node, ast.BinOp | ast.AugAssign))
    for node in [node for node in operations if type(node.op) in WRONG_OPERATORS][:2]:
        original, node.op = node.op, WRONG_OPERATORS[type(node.op)]()
        yield ast.unparse(tree)
        node.op = original


def time_searches(browser: Browser, url: str) -> list[tuple[float, str]]:
    """Return, for each wrong answer, the milliseconds from Check to the search's end, and its text.

    The text is empty if no line was found. Both workers have started before the timer does.
    """
    results = []
    with browser.new_page() as page:
        for exercise in (exercise for exercise in load_course() if not exercise.needs):
            for code in generate_wrong_answers(exercise):
                page.goto(url + get_exercise_url(exercise))
                editor = page.locator(f"#exercise-{exercise.id} .exercise-editor.mounted")
                editor.wait_for()
                if not page.workers:
                    page.evaluate(STORE_ANSWER, [exercise.id, f"def {exercise.id}(*args): 1 / 0"])
                    editor.evaluate(TIME_SEARCH)
                page.evaluate(STORE_ANSWER, [exercise.id, code])
                result = editor.evaluate(TIME_SEARCH)
                if editor.locator("[data-status=failed]").count():
                    results.append(result)
    return results


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=SITE_DIRECTORY, help="the built site")
    with serve_directory(parser.parse_args().site) as url, launch_chromium() as browser:
        rounds = [(time_baseline(browser), time_clicks(browser, url)) for _ in range(ROUND_COUNT)]
        searches = time_searches(browser, url)
        times = time_exercises(WorkerClient(browser.new_page(), url))
    baseline = median(baseline for baseline, _clicks in rounds) / 1000
    cold = median(clicks[0] for _baseline, clicks in rounds) / 1000
    warm = median(click for _baseline, clicks in rounds for click in clicks[1:])
    slowest = max(times, key=times.__getitem__)
    print_header("In the page, from localhost", "Median", "Target")
    print_row("Bare Pyodide with NumPy, first result", f"{baseline:.2f} s", "")
    print_row("First check", f"{cold:.2f} s, {cold / baseline:.2f} times bare", "1.3 times")
    print_row("Warm check of `cost`, click to verdict", f"{warm:.0f} ms", "50 ms")
    print_row(f"Warm check, {len(times)} exercises", f"{median(times.values()):.0f} ms", "50 ms")
    print_row(f"The slowest, `{slowest}`", f"{times[slowest]:.0f} ms", "")
    located = [milliseconds for milliseconds, text in searches if text]
    label = f"Click to faulty line, found in {len(located)} of {len(searches)} wrong answers"
    print_row(label, f"{median(located):.0f} ms", "1000 ms")
    print_row("The slowest search", f"{max(searches)[0]:.0f} ms", "")
