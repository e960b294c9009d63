"""The commands that grade, in a Linux container, work that needs a library which Pyodide lacks."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from autograder.core.gradebook import Gradebook
from autograder.core.i18n import _
from autograder.core.paths import PACKAGE_DIRECTORIES
from autograder.diagnosis.packages import MISSING_PACKAGE

CONTAINER_FILE = Path(__file__).with_name("Containerfile")
_IMAGE = "linreg-grader"


def format_container_advice(
    gradebook: Gradebook, arguments: Sequence[str], paths: Sequence[Path]
) -> list[str]:
    """Return how to repeat `linreg` with `arguments`, if work in `gradebook` lacks a library.

    `paths` are the files and directories that the command uses.
    """
    student_count = sum(
        any(v.score is None and MISSING_PACKAGE in v.mistakes for v in record.result.exercises)
        for record in gradebook.records
    )
    if not student_count:
        return []
    text = _(
        "Students whose work needs a library that `--sandbox wasm` lacks: {count}. That work has "
        "no mark yet. Grade it on Linux, or in a container:"
    )
    mounts = [f"{Path.cwd()}:/work"]
    mounts += [f"{path}:/opt/linreg/{path.name}:ro" for path in PACKAGE_DIRECTORIES]
    user = [] if sys.platform == "win32" else [f"--user={os.getuid()}:{os.getgid()}"]
    build = ["docker", "build", "-t", _IMAGE, "-f", str(CONTAINER_FILE), str(CONTAINER_FILE.parent)]
    run = ["docker", "run", "--rm", "--network=none", *user, *(f"--volume={m}" for m in mounts)]
    # The last `--sandbox` applies.
    run += [
        _IMAGE,
        *(argument.replace(os.sep, "/") for argument in arguments),
        "--sandbox=landlock",
    ]
    join_command = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    lines = [text.format(count=student_count), join_command(build), join_command(run)]
    if any(Path(a.rpartition("=")[2]).is_absolute() for a in arguments) or not all(
        path.resolve().is_relative_to(Path.cwd().resolve()) for path in paths
    ):
        lines.append(_("The container sees only the current directory. Use relative paths in it."))
    return lines
