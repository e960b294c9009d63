"""Synthetic classes in which every submission differs, so that no cache helps."""

import random
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.core.exercise import Exercise, translate_block
from autograder.parsing.solution_source import build_preamble, get_solution_source

NUMPY_EXERCISE_IDS = ("predict", "cost", "gradient", "gradient_descent")
MISTAKE_RATE = 0.15
# Replacements in the reference's source. The last of a NumPy exercise is in no catalogue.
MISTAKE_EDITS = {
    "predict": [("X @ theta", "(X * theta).mean(axis=1)"), ("X @ theta", "np.tanh(X @ theta)")],
    "cost": [("2 * len(y)", "len(y)"), ("2 * len(y)", "2 * 97"), ("errors**2", "errors**4")],
    "gradient": [(" / len(y)", ""), ("X.T @ errors", "X.T @ np.sin(errors)")],
    "gradient_descent": [
        ("theta = theta -", "theta -="),
        ("range(steps)", "range(steps - 1)"),
        ("alpha *", "alpha**0.9 *"),
    ],
    "fit_linear": [("LinearRegression()", "LinearRegression(fit_intercept=False)")],
    "sgd_step": [("p.grad.zero_()", "pass")],
}
# Correct variants, which round differently. Each is as likely as the unedited reference.
EQUIVALENT_EDITS = {
    "predict": [("X @ theta", "np.dot(X, theta)"), ("X @ theta", "(X * theta).sum(axis=1)")],
    "cost": [
        ("np.sum(errors**2) / (2 * len(y))", "np.mean(errors**2) / 2"),
        ("np.sum(errors**2) / (2 * len(y))", "0.5 / len(y) * errors @ errors"),
    ],
    "gradient": [
        ("X.T @ errors / len(y)", "1 / len(y) * X.T.dot(errors)"),
        ("X.T @ errors / len(y)", "(errors / len(y)) @ X"),
    ],
}
DEMO_SOURCE = """import matplotlib.pyplot as plt
X = np.column_stack([np.ones(97), np.linspace(0, 2, 97)])
theta, costs = gradient_descent(X, 3 * X[:, 1], np.zeros(2), 0.01, 1500)
plt.plot(costs)
plt.show()"""


def _generate_answer(exercise: Exercise, rng: random.Random) -> str:
    """Return the reference for `exercise` with a random edit, which may be a mistake."""
    has_mistake = exercise.id in MISTAKE_EDITS and rng.random() < MISTAKE_RATE
    correct_edits = [("", ""), *EQUIVALENT_EDITS.get(exercise.id, [])]
    old, new = rng.choice(MISTAKE_EDITS[exercise.id] if has_mistake else correct_edits)
    source = get_solution_source(exercise)
    if old not in source:
        raise ValueError(f"The reference for {exercise.id} does not contain {old!r}.")
    return source.replace(old, new)


def build_notebook(exercises: Sequence[Exercise], student: int, has_demo: bool) -> NotebookNode:
    """Return a completed workbook, seeded by `student`. An answer's cell has its exercise's id."""
    rng = random.Random(student)
    cells = [new_code_cell(f"# Student {student}\n{build_preamble(exercises)}")]
    for exercise in exercises:
        answer = _generate_answer(exercise, rng).replace('"""', f'"""Student {student}. ', 1)
        if exercise.id in NUMPY_EXERCISE_IDS:
            answer = re.sub(r"\b(errors|costs)\b", rf"\g<1>{student}", answer)
        cells.append(new_markdown_cell(translate_block(exercise.statement)))
        cells.append(new_code_cell(answer, id=exercise.id))
    if has_demo:
        cells.append(new_code_cell(f"# Student {student}\n{DEMO_SOURCE}"))
    kernelspec = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook: NotebookNode = new_notebook(cells=cells, metadata={"kernelspec": kernelspec})
    return notebook


def write_class(directory: Path, notebooks: Iterable[NotebookNode]) -> list[Path]:
    """Write each of `notebooks` into `directory` as one student's file, and return the paths."""
    directory.mkdir(parents=True)
    for student, notebook in enumerate(notebooks):
        nbformat.write(notebook, directory / f"s{student:04}.ipynb")
    return sorted(directory.iterdir())
