"""A handout with a built-in, a scikit-learn and a private exercise, and a written question."""

import json
import shutil
import zipfile
from pathlib import Path

from autograder.cli.main import main
from autograder.core.paths import ROOT_DIRECTORY

MARKUP = '<img src=x onerror="document.title=1"> [link](javascript:alert(1))'
ASSIGNMENT = f"""
title = "Quiz 1"
exercises = ["cost", "fit_linear", "pinball_loss"]
private = ["pinball.py"]

[[questions]]
id = "why"
prompt = 'Why is $J(\\theta)$ convex? {MARKUP}'
points = 4
"""
CORRECT_PINBALL = (
    "def pinball_loss(y_true, y_pred, q):\n"
    "    r = y_true - y_pred\n"
    "    return np.mean(np.maximum(q * r, (q - 1) * r))"
)
SWAPPED_PINBALL = CORRECT_PINBALL.replace("y_true - y_pred", "y_pred - y_true")


def write_handout(directory: Path, *options: str, assignment: str = ASSIGNMENT) -> Path:
    """Write `assignment` to `directory`, and return the directory of its handout."""
    shutil.copy(ROOT_DIRECTORY / "examples/private/pinball.py", directory)
    (path := directory / "assignment.toml").write_text(assignment, "utf-8")
    assert main(["start", str(directory / "handout"), "--assignment", str(path), *options]) == 0
    return directory / "handout"


def write_zip(handout: Path) -> Path:
    """Zip the directory `handout`, and return the zip's path."""
    with zipfile.ZipFile(path := handout.with_suffix(".zip"), "w") as archive:
        for file in handout.rglob("*.*"):
            archive.write(file, file.relative_to(handout.parent))
    return path


def grade_class(directory: Path) -> dict[str, dict[str, object]]:
    """Grade `directory`/class, and return each student's entry of `results.json` by id."""
    options = ["--assignment", directory / "assignment.toml", "--out", directory / "marks"]
    main(["grade", *map(str, [directory / "class", *options])])
    results = json.loads((directory / "marks/results.json").read_bytes())
    return {student["id"]: student for student in results["students"]}
