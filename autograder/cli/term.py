"""`linreg term`: join several graded assignments."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from autograder.cli.assignment_options import parse_whole_number
from autograder.core.i18n import _
from autograder.term.run import write_term


def _parse_weight(text: str) -> tuple[str, float]:
    if not (match := re.fullmatch(r"(.+)=(\d{1,9}\.?\d*|\.\d+)", text)):
        message = _("must be a directory and a number, as in hw1=2, but it is {value}")
        raise ArgumentTypeError(message.format(value=repr(text)))
    return match[1], float(match[2])


def add_arguments(parser: ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    add("directories", nargs="+", type=Path, metavar="DIR", help=_("an `--out` of `linreg grade`"))
    add("--out", type=Path, required=True, metavar="DIR", help=_("the output directory"))
    add(
        "--weight",
        type=_parse_weight,
        action="append",
        default=[],
        metavar="DIR=N",
        help=_("an assignment's weight; by default 1"),
    )
    add(
        "--drop-lowest",
        type=parse_whole_number,
        default=0,
        metavar="N",
        help=_("leave out each student's N lowest marks"),
    )


def run_command(options: Namespace) -> int:
    """Write the term's marks and report into `options.out`."""
    write_term(options.directories, options.out, dict(options.weight), options.drop_lowest)
    return 0
