"""The `linreg` command. Only the chosen command's module is imported, so it starts quickly."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from autograder.core.errors import InputError
from autograder.core.i18n import LANGUAGES, _, set_language


def _describe_commands() -> dict[str, str]:
    return {
        "list": _("list the exercises"),
        "start": _("write the workbooks and their data"),
        "serve": _("open the site, with every exercise and cell runnable"),
        "check": _("check your own .py or .ipynb file"),
        "grade": _("grade a class"),
        "term": _("join graded assignments into the term's marks"),
        "gradescope": _("write a Gradescope autograder"),
        "verify": _("check exercises for defects"),
    }


def _require_solutions(command: str) -> None:
    """Refuse an instructor's `command` in the students' package, which has public cases only."""
    is_student_package = (Path(__file__).parents[2] / "solutions" / "withheld.py").exists()
    if is_student_package and command in ("grade", "gradescope", "verify"):
        message = _(
            "`linreg {command}` needs every solution, and this is the students' package, which "
            "withholds some. Install the course from its repository."
        )
        raise InputError(message.format(command=command))


def _parse_arguments(arguments: list[str]) -> argparse.Namespace:
    common = argparse.ArgumentParser(prog="linreg", add_help=False, allow_abbrev=False)
    common.add_argument("--lang", choices=LANGUAGES, help=_("language; by default the locale's"))
    language_options, remaining = common.parse_known_args(arguments)
    set_language(language_options.lang)
    parser = argparse.ArgumentParser(
        prog="linreg", description=_("Exercises for the linear regression course.")
    )
    if "--version" in remaining:  # Reading the metadata would slow every other command.
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("linreg-course"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in _describe_commands().items():
        command = commands.add_parser(name, help=summary, description=summary, parents=[common])
        if remaining[:1] == [name]:
            _require_solutions(name)
            module = importlib.import_module(f"autograder.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run_command=module.run_command, lang=language_options.lang)
    return parser.parse_args(remaining)


def _skip_final_collection() -> None:
    """Save time at exit, unless PyTorch's Triton would then report its objects as leaked."""
    if "triton" not in sys.modules:
        gc.freeze()


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command in `arguments`. The exit status is 1 for a failed check, 2 for bad input."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # The matrices are small.
        os.environ.setdefault(name, "1")
    os.environ["MPLBACKEND"] = "Agg"
    gc.set_threshold(200_000)  # Reference counting frees nearly everything.
    atexit.register(_skip_final_collection)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        options = _parse_arguments(list(sys.argv[1:] if arguments is None else arguments))
        return int(options.run_command(options))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, OSError) as error:
        from autograder.reports.terminal import escape_control_characters

        print(f"linreg: {escape_control_characters(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
