"""Gradescope's formats: the autograder zip, and the `results.json` of one submission."""

import io
import json
import re
import stat
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import tomli_w

from autograder.core.assignment import Assignment, generate_seed
from autograder.core.errors import InputError
from autograder.core.i18n import _, get_language
from autograder.core.paths import ROOT_DIRECTORY, list_package_files
from autograder.core.verdict import StudentResult

VISIBILITIES = ("visible", "after_due_date", "after_published")

_SCRIPTS_DIRECTORY = Path(__file__).parent / "gradescope_scripts"
_ZIP_COMMENT = b"Written by linreg gradescope"


def write_bundle(path: Path, assignment: Assignment, visibility: str, unconfined: bool) -> None:
    """Write a zip of this grader and `assignment` to `path`. It holds the answers and the seed."""
    if not assignment.exercises:
        raise InputError(_("Name the exercises, with `--only` or in an assignment file."))
    if path.is_file() and not path.read_bytes().endswith(_ZIP_COMMENT):
        message = _("`--out {path}` exists, and `linreg gradescope` did not write it.")
        raise InputError(message.format(path=path))
    has_private = any(exercise.is_private for exercise in assignment.exercises)
    private_paths = enumerate(assignment.private_paths if has_private else (), 1)
    private_files = {f"private/{number}/{file.name}": file for number, file in private_paths}
    package_files = {
        f"packages/{file.relative_to(ROOT_DIRECTORY).as_posix()}": file
        for file in list_package_files()
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _ZIP_COMMENT
        _add_script(archive, "setup.sh", "setup.sh")
        _add_script(archive, "run_autograder", "run_autograder.sh")
        archive.writestr("requirements.txt", "\n".join(_list_requirements(assignment)) + "\n")
        archive.writestr("assignment.toml", _serialize_assignment(assignment, list(private_files)))
        settings = {"visibility": visibility, "unconfined": unconfined}
        archive.writestr("settings.json", json.dumps(settings))
        for name, file in (private_files | package_files).items():
            archive.writestr(name, file.read_bytes())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(buffer.getvalue())


def serialize_result(result: StudentResult, visibility: str) -> str:
    """Return `result` as Gradescope's `results.json`, with `visibility` for each exercise."""
    tests: list[dict[str, object]] = [
        {
            "name": verdict.id,
            "score": verdict.score or 0,
            "max_score": verdict.max_score,
            "status": "passed" if verdict.status == "passed" else "failed",
            "output": verdict.message,
            "output_format": "text",
            "visibility": visibility,
        }
        for verdict in result.exercises
    ]
    if result.reason:
        # Gradescope cannot show a missing score, so the student sees this at once and can fix it.
        advice = _(
            "This is not your mark. Put this right and hand in again, or tell your instructor."
        )
        review = {"name": _("Needs review"), "score": 0, "max_score": 0, "status": "failed"}
        tests.insert(0, {**review, "output": f"{result.reason}\n{advice}", "visibility": "visible"})
    extra_data = {"status": result.status}
    return json.dumps({"tests": tests, "stdout_visibility": "hidden", "extra_data": extra_data})


def _add_script(archive: zipfile.ZipFile, member_name: str, script_name: str) -> None:
    info = zipfile.ZipInfo(member_name)
    info.create_system = 3  # Unix, without which the mode is ignored.
    info.external_attr = (stat.S_IFREG | 0o755) << 16
    archive.writestr(info, (_SCRIPTS_DIRECTORY / script_name).read_text("utf-8"))


def _list_requirements(assignment: Assignment) -> Iterator[str]:
    """Yield the dependencies, the extras that any answer may use, and what `assignment` needs."""
    packages = {name.partition(".")[0] for name in assignment.required_modules}
    extras = {"sklearn", "tables"} | (packages & {"torch"})
    for requirement in metadata.requires("linreg-course") or []:
        extra = re.search(r""";\s*extra == ['"](\w+)['"]""", requirement)
        if not extra:
            yield requirement
        elif extra[1] in extras:
            yield requirement[: extra.start()]
    if other_packages := packages - extras:
        distributions = metadata.packages_distributions()
        yield from sorted(name for p in other_packages for name in distributions.get(p, []))


def _serialize_assignment(assignment: Assignment, private_names: list[str]) -> str:
    """Return `assignment` as TOML with no default left open, so that all containers agree."""
    timeout = {"seconds": assignment.timeout_seconds} if assignment.timeout_seconds else {}
    settings = {
        "exercises": [exercise.id for exercise in assignment.exercises],
        "language": get_language(),
        "seed": generate_seed() if assignment.seed is None else assignment.seed,
        "points": {exercise.id: exercise.points for exercise in assignment.exercises},
        "limits": assignment.limits._asdict() | timeout,
    }
    return tomli_w.dumps(settings | ({"private": private_names} if private_names else {}))
