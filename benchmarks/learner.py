"""Time a learner's ways to check an answer: `python -m benchmarks.learner`."""

import contextlib
import io
import json
import linecache
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import psutil

from autograder import check
from autograder.core.exercise import Exercise
from autograder.exercises.catalogue import load_course, select_exercises
from autograder.parsing.solution_source import build_runnable_source, get_solution_source
from benchmarks import timing
from benchmarks.synthetic_class import build_notebook
from benchmarks.timing import format_ms, print_header, print_row, run_command, time_interleaved

MUTATIONS = [
    (" - ", " + "),
    (" / ", " * "),
    (" + ", " - "),
    (" * ", " / "),
    ("=0", "=1"),
    ("1", "2"),
]


def time_commands(directory: Path, title: str, old: str = "", new: str = "") -> None:
    """Print the rows for chapter 3, with `old` replaced by `new` in its reference answers."""
    exercises = [exercise for exercise in select_exercises("3") if not exercise.needs]
    answers = {e.id: get_solution_source(e).replace(old, new) for e in exercises}
    notebook = build_notebook(exercises, student=0, has_demo=False)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    nbformat.write(notebook, directory / "work.ipynb")
    sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    (directory / "work.py").write_text("\n".join(sources))
    (directory / "empty").mkdir(exist_ok=True)

    ids, expected_status = ",".join(answers), int(old != new)
    python = partial(run_command, sys.executable, cwd=directory)
    linreg = partial(run_command, timing.LINREG, "check", cwd=directory, status=expected_status)
    for kind, file, code, target in [
        ("script", "work.py", "import numpy", 1.6),
        ("notebook", "work.ipynb", "import numpy, nbformat, IPython", 1.5),
    ]:
        times = time_interleaved(partial(linreg, "--only", ids, file), partial(python, "-c", code))
        _print_comparison(f"{title}, {kind}", f"`{code}`", times, target)
    pytest = partial(python, "-m", "pytest")
    options = ["--pyargs", "autograder", "--linreg-only", ids, "--submission", "work.py"]
    times = time_interleaved(
        partial(pytest, *options, status=expected_status), partial(pytest, "empty", status=5)
    )
    _print_comparison(f"{title}, pytest", "an empty run", times, 2)


def _print_comparison(title: str, baseline_name: str, times: list[float], target: float) -> None:
    seconds, baseline = times
    baseline_text = f"{baseline_name}, {format_ms(baseline)}"
    print_row(title, format_ms(seconds), baseline_text, f"{seconds / baseline:.2f}×", f"{target}×")


def time_warm_check(exercise: Exercise) -> float:
    """Return the seconds of `check(f)` on the reference of `exercise`, pasted into a notebook."""
    namespace: dict[str, Any] = {"__name__": "notebook"}
    exec(build_runnable_source(exercise), namespace)
    with contextlib.redirect_stdout(io.StringIO()):
        return time_interleaved(partial(check, namespace[exercise.id], exercise.id), rounds=5)[0]


def list_mutants(exercise: Exercise) -> Iterator[str]:
    """Yield the runnable reference of `exercise` with one operator or constant changed."""
    source, definition = build_runnable_source(exercise), get_solution_source(exercise)
    for old, new in MUTATIONS:
        head, found, tail = definition.rpartition(old)
        if found and '"""' not in tail:
            yield source.replace(definition, head + new + tail)


def time_localization(exercise: Exercise, path: Path) -> dict[str, tuple[float, bool]]:
    """Return, by entry point, the seconds to check a wrong answer, and whether it gave a line.

    The answer to `exercise` is written to `path`. The result is empty if no mutant is wrong.
    """
    for source in list_mutants(exercise):
        path.write_text(source, "utf-8")
        linecache.checkcache(str(path))
        namespace: dict[str, Any] = {"__name__": "notebook"}
        exec(compile(source, path, "exec"), namespace)
        with contextlib.redirect_stdout(io.StringIO()):
            if not check(namespace[exercise.id], exercise.id).is_wrong:
                continue
            _wait_until_children_idle()  # The spare process starts while the learner edits.
            start_time = time.perf_counter()
            verdict = check(namespace[exercise.id], exercise.id)
        timings = {"`check(f)`, warm": (time.perf_counter() - start_time, bool(verdict.locations))}
        _wait_until_children_idle()
        command = [sys.executable, "-m", "autograder", "check", "--json", "--only", exercise.id]
        start_time = time.perf_counter()
        output = run_command(*command, path, cwd=path.parent, status=1)
        has_line = bool(json.loads(output)["exercises"][0]["locations"])
        return timings | {"`linreg check`": (time.perf_counter() - start_time, has_line)}
    return {}


def _wait_until_children_idle() -> None:
    for child in psutil.Process().children():
        while child.cpu_percent(interval=0.1):
            pass


def print_localization_times(exercises: Sequence[Exercise], directory: Path) -> None:
    """Print the time to the faulty line over `exercises`, whose answers go in `directory`."""
    print_header("Time to the line", "Answers", "With a line", "Median", "90th percentile")
    results = [time_localization(e, directory / f"{e.id}_answer.py") for e in exercises]
    results = list(filter(None, results))
    for entry_point in results[0]:
        seconds, has_lines = zip(*(result[entry_point] for result in results), strict=True)
        times = map(format_ms, [median(seconds), quantiles(seconds, n=10)[-1]])
        print_row(entry_point, str(len(results)), str(sum(has_lines)), *times)


if __name__ == "__main__":
    print_header("Chapter 3's NumPy exercises", "Time", "Baseline", "Ratio", "Target")
    with TemporaryDirectory() as directory:
        time_commands(Path(directory), "All correct")
        time_commands(Path(directory), "One mistake", "2 * len(y)", "len(y)")
    times = {exercise.id: time_warm_check(exercise) for exercise in load_course()}
    slowest, median_time = max(times, key=times.__getitem__), format_ms(median(times.values()), 1)
    print_row(f"`check(f)`, warm, median of {len(times)}", median_time, "", "", "50 ms")
    print_row(f"The slowest, `{slowest}`", format_ms(times[slowest]), "", "", "")
    print()
    with TemporaryDirectory() as directory:
        print_localization_times(load_course(), Path(directory))
