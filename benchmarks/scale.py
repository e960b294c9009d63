"""Time and memory for large classes, costly answers and reruns: `python -m benchmarks.scale`."""

import argparse
import subprocess
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from nbformat import NotebookNode

from autograder.core.exercise import Exercise
from autograder.exercises.catalogue import load_course, select_exercises
from benchmarks.synthetic_class import NUMPY_EXERCISE_IDS, build_notebook, write_class
from benchmarks.timing import (
    ENVIRONMENT,
    build_grade_command,
    format_ms,
    print_header,
    print_row,
    run_command,
    time_call,
)

type CellEdit = Callable[[int, NotebookNode], None] | None


# In the first, the condition cannot change. Only a timeout can tell that the second never ends.
LOOPS = {
    "a counter is not incremented": "i = 0\n    while i < 3:\n        total = i + 1",
    "a tolerance is never reached": "step = 1\n    while abs(step) > 1e-9:\n        step = -step",
}


def add_infinite_loop(loop: str, student: int, cell: NotebookNode) -> None:
    """Make each answer `cell` of every tenth `student` run `loop`."""
    if student % 10 == 0 and cell.id in NUMPY_EXERCISE_IDS:
        cell.source = f"def {cell.id}(*args):\n    {loop}"


def add_heavy_import(student: int, cell: NotebookNode) -> None:
    """Make `cost` of every fourth `student` import a library that the assignment does not need."""
    if student % 4 == 0 and cell.id == "cost":
        library = "pandas" if student % 8 else "sklearn.metrics"
        cell.source = cell.source.replace("    return", f"    import {library}\n    return")


def measure_command(command: list[str | Path], cwd: str) -> tuple[float, float]:
    """Return the seconds of `command`, and the peak megabytes of its whole process tree."""
    start_time, peak_bytes = time.perf_counter(), 0
    with psutil.Popen(command, cwd=cwd, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                tree = [process, *process.children(recursive=True)]
                peak_bytes = max(peak_bytes, sum(node.memory_full_info().pss for node in tree))
            except psutil.Error:
                continue
            time.sleep(0.5)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start_time, peak_bytes / 2**20


def measure_class(title: str, exercises: Sequence[Exercise], size: int, edit: CellEdit) -> None:
    """Print the row for a class of `size` students, with `edit` applied to each cell."""

    def build_submission(student: int) -> NotebookNode:
        notebook = build_notebook(exercises, student, has_demo=True)
        if edit:
            for cell in notebook.cells:
                edit(student, cell)
        return notebook

    with TemporaryDirectory() as directory:
        write_class(Path(directory, "class"), map(build_submission, range(size)))
        command = build_grade_command("out", (exercise.id for exercise in exercises))
        seconds, peak = measure_command(command, directory)
    print_row(title, f"{size:,}", f"{seconds:.1f} s", format_ms(seconds / size), f"{peak:,.0f} MB")


def measure_reruns(directory: Path, exercises: Sequence[Exercise], size: int) -> None:
    """Print the rows for grading `size` students in `directory`, and for each kind of rerun."""
    notebooks = (build_notebook(exercises, student, has_demo=True) for student in range(size + 1))
    first_path, *_paths, last_path = write_class(directory / "class", notebooks)
    resubmission = last_path.move_into(directory)
    command, output = build_grade_command("out", (e.id for e in exercises)), directory / "out"

    def time_run(*options: str) -> float:
        return time_call(lambda: run_command(*command, *options, cwd=directory))

    times = {"The full run": time_run()}
    # The report on copies follows the last student's. All are listed, which is its worst case.
    start_time = max(path.stat().st_mtime for path in output.glob("students/*"))
    times["Of that, the report on copies"] = (output / "copies.html").stat().st_mtime - start_time
    (output / "adjustments.csv").write_text(f"id,exercise,score\n{first_path.stem},cost,0.5\n")
    times["Again, with one adjustment"] = time_run()
    times["Again, with `--student`"] = time_run("--student", first_path.stem)
    resubmission.move(first_path)
    times["The same, with new work"] = time_run("--student", first_path.stem)
    for title, seconds in times.items():
        print_row(title, f"{size:,}", f"{seconds:.2f} s", f"{seconds / times['The full run']:.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[200, 2000])
    sizes = parser.parse_args().students
    exercises = select_exercises(",".join(NUMPY_EXERCISE_IDS))
    print_header("Assignment", "Students", "Time", "Each", "Peak memory")
    for size in sizes:
        measure_class("Four NumPy exercises", exercises, size, None)
    for cause, loop in LOOPS.items():
        title = f"The same; 20 loop forever in all four: {cause}"
        measure_class(title, exercises, 200, partial(add_infinite_loop, loop))
    measure_class("The same; 50 import pandas or scikit-learn", exercises, 200, add_heavy_import)
    for size in sizes:
        measure_class(f"All {len(load_course())} exercises", load_course(), size, None)
    print()
    print_header("Four NumPy exercises", "Students", "Time", "Share of the full run")
    for size in sizes:
        with TemporaryDirectory() as name:
            measure_reruns(Path(name), exercises, size)
