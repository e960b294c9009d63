"""Write the workbook and checks file of an assignment's private exercises, under its own name."""

import itertools
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.core.assignment import Assignment
from autograder.core.atomic_write import write_atomically
from autograder.core.checksums import compute_digest
from autograder.core.exercise import Exercise
from autograder.core.filenames import generate_alternative_names
from autograder.exercises.catalogue import load_chapters
from autograder.handouts.checks_files import CHECKS_FILE_NAME_SUFFIX, Manifest, read_manifests
from autograder.handouts.checks_source import format_checks
from autograder.handouts.workbooks import WorkbookFormat, get_workbook_name, render_private_workbook

_MAX_STEM_LENGTH = 50
# A script with such a stem would shadow a module, or the file could not exist on Windows.
_RESERVED_STEMS = (
    "autograder aux con extra matplotlib nul numpy pandas prn pytest scipy sklearn solutions torch"
)


def write_handout(
    directory: Path, assignment: Assignment, exercises: Sequence[Exercise], suffix: WorkbookFormat
) -> dict[Path, bool]:
    """Write to `directory` the handout for `exercises`, which are private ones of `assignment`.

    Return each path, and whether it was written. Checks are always replaced. An edited workbook is
    kept, and a changed version is written beside it.
    """
    assert assignment.path
    private_exercises = [exercise for exercise in assignment.exercises if exercise.is_private]
    path_digest = compute_digest(os.fsencode(assignment.path.resolve()))[:16]
    current = Manifest(assignment.path.name, path_digest, [e.id for e in private_exercises], {})
    manifests = read_manifests(directory)
    stems = _generate_stems(assignment.title, assignment.path.resolve())
    names = (stem + CHECKS_FILE_NAME_SUFFIX for stem in stems)
    checks_name = next(n for n in names if _is_available(directory / n, current, manifests))
    # After a change of title, the workbooks of the old stem still use the old stem's checks.
    replaced = {checks_name: current._replace(exercise_ids=[])} | {
        name: manifest
        for name, manifest in manifests.items()
        if name == checks_name
        or (manifest.path_digest == path_digest and _share_exercises(manifest, current))
    }
    ids = {e.id for e in exercises}.union(*(m.exercise_ids for m in replaced.values()))
    checked_exercises = [exercise for exercise in private_exercises if exercise.id in ids]
    checks = format_checks(checked_exercises)

    digests = replaced[checks_name].workbook_digests
    stem = checks_name.removesuffix(CHECKS_FILE_NAME_SUFFIX)
    for name in generate_alternative_names(f"{stem}.{suffix}", "new"):
        data = render_private_workbook(name, assignment.title, checks_name, exercises)
        path, new_digest = directory / name, compute_digest(data)
        disk_digest = compute_digest(path.read_bytes()) if path.exists() else None
        is_current = bool(disk_digest) and new_digest in (disk_digest, digests.get(name))
        if is_current or disk_digest in (None, digests.get(name)):
            break
    directory.mkdir(parents=True, exist_ok=True)
    if not is_current:
        write_atomically(path, data)
    digests[name] = new_digest
    current = current._replace(exercise_ids=[exercise.id for exercise in checked_exercises])
    for name, manifest in replaced.items():
        header = current._replace(workbook_digests=manifest.workbook_digests).format_header()
        write_atomically(directory / name, (header + checks).encode())
    return {path: not is_current} | {directory / name: True for name in replaced}


def _generate_stems(title: str, path: Path) -> Iterator[str]:
    """Yield `title`, or else the name of `path`, as a stem: `homework`, `homework_2` and so on."""
    labels = title, path.parent.name if path.stem == "assignment" else path.stem
    slugs = (re.sub(r"\W+", "_", label.lower())[:_MAX_STEM_LENGTH].strip("_") for label in labels)
    stem = next(filter(None, slugs), "assignment")
    reserved = {*_RESERVED_STEMS.split(), *sys.stdlib_module_names}
    reserved |= {Path(get_workbook_name(chapter)).stem for chapter in load_chapters()}
    if stem in reserved or f"{stem}.py".endswith(CHECKS_FILE_NAME_SUFFIX):
        stem += "_exercises"
    yield stem
    yield from (f"{stem}_{number}" for number in itertools.count(2))


def _is_available(path: Path, current: Manifest, manifests: dict[str, Manifest]) -> bool:
    """Return whether `path` is unused, or belongs to the assignment `current`, even a moved one."""
    if not (manifest := manifests.get(path.name)):
        return not path.exists()
    is_moved = manifest.file_name == current.file_name and _share_exercises(manifest, current)
    return is_moved or manifest.path_digest == current.path_digest


def _share_exercises(first: Manifest, second: Manifest) -> bool:
    return not set(first.exercise_ids).isdisjoint(second.exercise_ids)
