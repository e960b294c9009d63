"""`linreg start`: write the workbooks."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder.cli.assignment_options import add_assignment_options
from autograder.core.i18n import _
from autograder.exercises.assignment_file import load_assignment
from autograder.handouts.distribution import write_assignment_files


def add_arguments(parser: ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add, directory_help = parser.add_argument, _("where to write them; by default ./workbooks")
    add("directory", nargs="?", type=Path, default="workbooks", metavar="DIR", help=directory_help)
    add("--py", action="store_true", help=_("write scripts, not notebooks"))
    add_assignment_options(parser)


def run_command(options: Namespace) -> int:
    """Write the missing and outdated files of `options.directory`, and list its workbooks."""
    assignment = load_assignment(options.assignment, options.only, options.seed, options.lang)
    is_written = write_assignment_files(
        options.directory, assignment, "py" if options.py else "ipynb"
    )
    workbooks = [path for path in is_written if path.parent == options.directory]
    for path in workbooks:
        print((_("wrote {file}") if is_written[path] else _("kept your {file}")).format(file=path))
    print(_("Open {file} to begin.").format(file=workbooks[0]))
    return 0
