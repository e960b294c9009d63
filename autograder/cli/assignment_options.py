"""The options that select an assignment, which `start`, `grade` and `gradescope` share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from autograder.core.i18n import _


def add_assignment_options(parser: ArgumentParser) -> None:
    """Add `--assignment`, `--only` and `--seed` to `parser`."""
    add = parser.add_argument
    add("--assignment", type=Path, metavar="FILE", help=_("the assignment's TOML file"))
    add("--only", metavar="IDS", help=_("comma-separated exercise ids or chapter numbers"))
    add("--seed", type=parse_whole_number, metavar="N", help=_("the seed of the grading cases"))


def parse_whole_number(text: str) -> int:
    """Return `text` as an integer, which must not be negative."""
    if not text.isdecimal():
        message = _("must be a whole number, 0 or more, but it is {value}")
        raise ArgumentTypeError(message.format(value=repr(text)))
    return int(text)
