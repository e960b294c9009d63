"""Grade one class in each sandbox, and with nbgrader: `python -m benchmarks.sandboxes`."""

import argparse
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from autograder.execution.host.wasm_runtime import prepare_runtime
from autograder.exercises.catalogue import select_exercises
from benchmarks import peers, timing
from benchmarks.grading import time_marks
from benchmarks.synthetic_class import NUMPY_EXERCISE_IDS, build_notebook, write_class

STUDENT_COUNTS = (200, 2000)
TARGET_SPEEDUP = 5
ROUND_COUNT = 3


def compare_sandboxes(student_count: int, sample_size: int) -> None:
    """Print a row for `student_count` students, of whom nbgrader grades `sample_size`."""
    exercises = select_exercises(",".join(NUMPY_EXERCISE_IDS))
    notebooks = (build_notebook(exercises, index, has_demo=False) for index in range(student_count))
    with TemporaryDirectory() as name:
        directory = Path(name)
        paths = write_class(directory / "class", map(peers.add_test_cells, notebooks))
        time_sandbox = partial(time_marks, directory, NUMPY_EXERCISE_IDS, "--sandbox")
        rounds = [(time_sandbox("landlock"), time_sandbox("wasm")) for _ in range(ROUND_COUNT)]
        nbgrader = peers.estimate_nbgrader(directory, paths, sample_size)
    landlock, wasm = map(median, zip(*rounds, strict=True))
    timing.print_row(
        f"{student_count:,}",
        f"{nbgrader:.0f} s",
        f"{landlock:.2f} s, {nbgrader / landlock:.0f}×",
        f"{wasm:.2f} s, **{nbgrader / wasm:.1f}×**",
        f"{TARGET_SPEEDUP}×",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("student_counts", nargs="*", type=int, default=STUDENT_COUNTS)
    parser.add_argument("--sample", type=int, default=40, help="the notebooks that nbgrader gets")
    options = parser.parse_args()
    prepare_runtime()  # The first use on a machine downloads and builds it.
    timing.print_header("Students", "nbgrader", "Landlock", "WebAssembly", "Target")
    for count in options.student_counts:
        compare_sandboxes(count, options.sample)
