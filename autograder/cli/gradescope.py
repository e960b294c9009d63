"""`linreg gradescope`: write an autograder zip for Gradescope."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder.cli.assignment_options import add_assignment_options
from autograder.core.gradebook import format_points, sum_points
from autograder.core.i18n import _
from autograder.exercises.assignment_file import load_assignment
from autograder.lms.gradescope import VISIBILITIES, write_bundle
from autograder.reports.summary import print_lines


def add_arguments(parser: ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    add("--out", type=Path, default=Path("autograder.zip"), metavar="ZIP", help=_("the new zip"))
    add_assignment_options(parser)
    visibility_help = _("when students see their marks and feedback")
    add("--visibility", choices=VISIBILITIES, default=VISIBILITIES[0], help=visibility_help)
    unconfined_help = _("grade even if Gradescope's container cannot confine students' code")
    add("--unconfined", action="store_true", help=unconfined_help)


def run_command(options: Namespace) -> int:
    """Write the zip to `options.out`."""
    assignment = load_assignment(options.assignment, options.only, options.seed, options.lang)
    write_bundle(options.out, assignment, options.visibility, options.unconfined)
    advice = _("Upload it to a programming assignment whose autograder is worth {points} points.")
    points = format_points(sum_points(assignment.exercises))
    print_lines([_("Wrote {path}").format(path=options.out), advice.format(points=points)])
    return 0
