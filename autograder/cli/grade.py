"""`linreg grade`: grade a class, from an LMS download, a zip or a directory."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder.cli.assignment_options import add_assignment_options, parse_whole_number
from autograder.core.i18n import _
from autograder.execution.host.selection import GradingLauncher
from autograder.lms.registry import LAYOUTS


def add_arguments(parser: ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    add("source", type=Path, metavar="SOURCE", help=_("an LMS download, a zip or a directory"))
    add("--out", type=Path, required=True, metavar="DIR", help=_("the output directory"))
    add_assignment_options(parser)
    add("--student", metavar="ID", help=_("grade only this student again"))
    add("--jobs", type=parse_whole_number, metavar="N", help=_("the number of parallel workers"))
    add("--layout", choices=list(LAYOUTS), help=_("how the files are named"))
    add("--gradebook", type=Path, metavar="FILE", help=_("the LMS's export, to fill in"))
    add("--column", default="", metavar="TITLE", help=_("the column of it to fill"))
    add("--no-scale", action="store_true", help=_("do not scale marks to that column's points"))
    add("--replace-marks", action="store_true", help=_("replace marks already in that column"))
    add("--no-locations", action="store_true", help=_("do not search for the faulty lines"))
    add = parser.add_mutually_exclusive_group().add_argument
    sandboxes = ["auto", "landlock", "wasm"]
    add("--sandbox", choices=sandboxes, default="auto", help=_("how students' code is confined"))
    add("--unconfined", action="store_true", help=_("run students' code with all your rights"))


def run_command(options: Namespace) -> int:
    """Grade `options.source`. The exit status is 0 even if students need review."""
    try:
        with GradingLauncher("none" if options.unconfined else options.sandbox) as launcher:
            # Imported late, while the launcher imports NumPy on another core.
            from autograder.batch.planning import GradeOptions, grade_download
            from autograder.exercises.assignment_file import load_assignment

            assignment = load_assignment(
                options.assignment, options.only, options.seed, options.lang
            )
            grade_options = GradeOptions(
                source=options.source,
                output_path=options.out,
                worker_count=options.jobs,
                layout=LAYOUTS.get(options.layout),
                export_path=options.gradebook,
                column_title=options.column,
                scales_scores=not options.no_scale,
                replaces_scores=options.replace_marks,
                locates_faults=not options.no_locations,
                student_id=options.student,
                arguments=tuple(sys.argv[1:]),
            )
            grade_download(assignment, grade_options, launcher)
    except KeyboardInterrupt:
        print(_("Interrupted. Run the same command again to carry on."), file=sys.stderr)
        raise
    return 0
