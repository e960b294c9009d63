"""`linreg list`: list the exercises by chapter."""

from argparse import ArgumentParser, Namespace

from autograder.core.i18n import _
from autograder.reports.exercise_list import format_course_json, format_course_text


def add_arguments(parser: ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    parser.add_argument("--json", action="store_true", help=_("print JSON"))


def run_command(options: Namespace) -> int:
    """Print the exercises, as JSON if `options.json`."""
    print(format_course_json() if options.json else format_course_text())
    return 0
