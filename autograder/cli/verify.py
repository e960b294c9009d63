"""`linreg verify`: check exercise declarations for defects."""

import itertools
import textwrap
from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder.core.i18n import _
from autograder.diagnosis import packages
from autograder.evaluation.verification import find_defects
from autograder.exercises.catalogue import load_course, load_private_exercises, select_exercises

MAX_PRINTED_DEFECTS = 5


def add_arguments(parser: ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    add("target", nargs="?", help=_("exercise ids, chapters, or a file of your own exercises"))
    add("--seeds", type=int, default=20, help=_("how many seeds to try"))


def run_command(options: Namespace) -> int:
    """Print the defects of `options.target`. The exit status is 0 only if there are none."""
    if options.target is None:
        exercises = list(load_course())
    elif options.target.endswith(".py"):
        exercises = load_private_exercises(Path(options.target))
    else:
        exercises = select_exercises(options.target)
    packages.require_packages(exercises)
    has_defects = False
    for exercise in exercises:
        all_defects = find_defects(exercise, range(max(options.seeds, 1)), tuple(exercises))
        defects = list(itertools.islice(all_defects, MAX_PRINTED_DEFECTS))
        print(f"[{'!!' if defects else 'ok'}] {exercise.id}", flush=True)
        for defect in defects:
            print(textwrap.indent(defect, " " * 5))
        has_defects |= bool(defects)
    return int(has_defects)
