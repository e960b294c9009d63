"""Grade the same notebooks with linreg, nbgrader and otter: `python -m benchmarks.grading`."""

import argparse
import json
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from autograder.exercises.catalogue import select_exercises
from benchmarks import peers, timing
from benchmarks.synthetic_class import NUMPY_EXERCISE_IDS, build_notebook, write_class


class Scenario(NamedTuple):
    """A class, and the target for its marks as a multiple of nbgrader's speed."""

    title: str
    exercise_ids: tuple[str, ...]
    student_count: int
    target_speedup: int


OTTER_SAMPLE_SIZE = 20  # otter is slow, and there is no target against it.
SCENARIOS = {
    "numpy": Scenario("four NumPy exercises", NUMPY_EXERCISE_IDS, 200, 100),
    "sklearn": Scenario("and a scikit-learn one", (*NUMPY_EXERCISE_IDS, "fit_linear"), 200, 80),
    "torch": Scenario("and a torch one", (*NUMPY_EXERCISE_IDS, "sgd_step"), 200, 80),
    "small": Scenario("four NumPy exercises", NUMPY_EXERCISE_IDS, 20, 35),
}


def time_marks(directory: Path, exercise_ids: tuple[str, ...], *options: str) -> float:
    """Return the seconds until `linreg grade` with `options` has marked `directory`'s class."""
    output_directory, start_time = Path(mkdtemp(dir=directory)), time.time()
    command = timing.build_grade_command(output_directory.name, exercise_ids)
    timing.run_command(*command, *options, cwd=directory)
    paths = output_directory / "results.json", output_directory / "grades.csv"
    for student in json.loads(paths[0].read_bytes())["students"]:
        if student["status"] != "graded" or not student["score"]:
            raise RuntimeError(f"Student {student['id']} has no score, so the time is invalid.")
    return max(path.stat().st_mtime for path in paths) - start_time


def time_whole_command(directory: Path, exercise_ids: tuple[str, ...]) -> float:
    """Return the seconds for the marks, reports, copies and faulty lines in `directory`."""
    command = timing.build_grade_command(mkdtemp(dir=directory), exercise_ids, locates_faults=True)
    return timing.time_call(lambda: timing.run_command(*command, cwd=directory))


def print_header() -> None:
    """Print the header for the rows of `compare_graders`."""
    titles = "nbgrader", "Marks", "Target", "Whole command", "otter"
    timing.print_header("Class", "Demo cell", *titles)


def compare_graders(
    scenario: Scenario, has_demo: bool, sample_size: int | None, is_quick: bool = False
) -> None:
    """Print a row. nbgrader grades `sample_size` notebooks, and otter none if `is_quick`."""
    title, exercise_ids, student_count, target_speedup = scenario
    exercises = select_exercises(",".join(exercise_ids))
    notebooks = (build_notebook(exercises, student, has_demo) for student in range(student_count))
    with TemporaryDirectory() as name:
        directory, rounds = Path(name), range(1 if is_quick else 5)
        paths = write_class(directory / "class", map(peers.add_test_cells, notebooks))
        # The machine's speed drifts, so linreg runs both before and after nbgrader's long run.
        marks = [time_marks(directory, exercise_ids) for _ in rounds]
        nbgrader = peers.estimate_nbgrader(directory, paths, sample_size or student_count)
        marks += [time_marks(directory, exercise_ids) for _ in rounds]
        whole = time_whole_command(directory, exercise_ids)
        otter = ""
        if not is_quick:
            seconds = peers.time_otter(directory, paths[:OTTER_SAMPLE_SIZE], exercise_ids)
            otter = f"{seconds * student_count:.0f} s"
    timing.print_row(
        f"{student_count} students, {title}",
        "yes" if has_demo else "no",
        f"{nbgrader:.0f} s",
        f"{median(marks):.2f} s, **{nbgrader / median(marks):.0f}×**",
        f"{target_speedup}×",
        f"{whole:.1f} s, {nbgrader / whole:.0f}×",
        otter,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", choices=SCENARIOS)
    parser.add_argument("--sample", type=int, help="give nbgrader only this many notebooks")
    options = parser.parse_args()
    print_header()
    for scenario_name in options.scenarios or SCENARIOS:
        for has_demo in (False, True):
            compare_graders(SCENARIOS[scenario_name], has_demo, options.sample)
