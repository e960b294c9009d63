"""Time and memory of a term's work: `python -m benchmarks.term`."""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from autograder.exercises.catalogue import select_exercises
from benchmarks.scale import measure_command
from benchmarks.synthetic_class import NUMPY_EXERCISE_IDS, build_notebook, write_class
from benchmarks.timing import LINREG, print_header, print_row

ASSIGNMENT = f"""exercises = {list(NUMPY_EXERCISE_IDS)}
questions = [{{ id = "why", prompt = "Why?", points = 2 }}]
"""


def build_submission(student: int) -> NotebookNode:
    """Return the notebook of `student`, with a written answer."""
    notebook = build_notebook(select_exercises(",".join(NUMPY_EXERCISE_IDS)), student, False)
    notebook.cells.append(new_markdown_cell(rf"**`why`** Since $\frac{{{student}}}{{2m}} > 0$."))
    return notebook


def measure_term(directory: Path, size: int) -> None:
    """Print the rows for a Canvas class of `size` students, which is written into `directory`."""
    ids = range(1000, 1000 + size)
    paths = write_class(directory / "class", map(build_submission, range(size)))
    for student_id, path in zip(ids, paths, strict=True):
        path.rename(path.with_name(f"sample_{student_id}_9{student_id}_hw.ipynb"))
    (directory / "hw.toml").write_text(ASSIGNMENT)
    rows = "".join(f"Sample,{student_id},A,\n" for student_id in ids)
    (directory / "export.csv").write_text(f"Student,ID,Section,Homework (1)\n{rows}")

    def measure(title: str, *arguments: str) -> None:
        seconds, peak = measure_command([LINREG, *arguments], str(directory))
        print_row(title, f"{size:,}", f"{seconds:.1f} s", f"{peak:,.0f} MB")

    grade = ["grade", "class", "--out", "hw1", "--assignment", "hw.toml", "--no-locations"]
    grade += ["--gradebook", "export.csv"]
    measure("Grade, with a written question and an export", *grade)
    rows = "".join(f"{student_id},why,1\n" for student_id in ids)
    (directory / "hw1" / "adjustments.csv").write_text(f"id,exercise,score\n{rows}")
    measure("Again, with every answer marked", *grade)
    measure("Again, with `--student`", *grade, "--student", "1000")
    names = [f"hw{number}" for number in range(1, 13)]
    for name in names[1:]:
        shutil.copytree(directory / "hw1", directory / name)
    for count in (3, 12):
        measure(f"`linreg term`, {count} assignments", "term", *names[:count], "--out", "term")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[200, 2000])
    print_header("Command", "Students", "Time", "Peak memory")
    for student_count in parser.parse_args().students:
        with TemporaryDirectory() as temporary_directory:
            measure_term(Path(temporary_directory), student_count)
