"""Read a learner's own file, for `linreg check` and pytest."""

import itertools
from contextlib import suppress
from pathlib import Path

from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.i18n import _
from autograder.core.paths import PACKAGE_NAMES
from autograder.exercises.catalogue import select_exercises
from autograder.handouts.checks_files import (
    find_assigned_ids,
    find_checks_name,
    load_course_and_private_exercises,
)
from autograder.parsing.cells import MAX_FILE_MB, Cell, read_cells
from autograder.parsing.data_files import PathMentions, select_course_data
from autograder.parsing.modules import modifies_sys_path
from autograder.parsing.program import Program
from autograder.submissions.support_files import select_within_limits

_MAX_DIRECTORY_ENTRIES = 5_000


def read_local_submission(path: Path, only: str | None = None) -> tuple[Program, list[Exercise]]:
    """Return the program at `path`, with its support files, and the exercises to check.

    Unless `only` or the file names them, those are the chapters that the file has started.
    """
    if not path.is_file():
        raise InputError(_("There is no file {file}.").format(file=path))
    with path.open("rb") as file:
        cells = read_cells(path.name, file.read(MAX_FILE_MB * 2**20 + 1))
    program = _load_program(cells, path)
    sources = [cell.source for cell in cells]
    available = load_course_and_private_exercises(path.parent, find_checks_name(sources))
    if only is None:
        only = find_assigned_ids(sources)
    if only is not None:
        return program, select_exercises(only, available)
    started = {e.chapter for e in available if program.has_stub(e) or program.has_attempt(e)}
    return program, [e for e in available if e.chapter in started or not started]


def _load_program(cells: list[Cell], path: Path) -> Program:
    """Return the program in `cells`, with the files beside `path` that grading would copy."""
    directory = path.parent
    modules = _read_imported_modules(Program(cells), directory)
    all_cells = [*cells, *(cell for name in modules for cell in read_cells(name, modules[name]))]
    mentions = PathMentions(all_cells)
    sizes, subdirectories = _scan_directory(directory, mentions)
    sizes.pop(path.name, None)
    mentioned = {name for name in sizes if mentions.mentions_path(Path(name))}
    by_priority = sorted(sizes, key=lambda name: (name not in mentioned, sizes[name], name))
    selected = select_within_limits({name: sizes[name] for name in by_priority}, mentioned)
    # A module in a subdirectory may be imported through `sys.path`.
    required = {n for n in selected if n in mentioned or ("/" in n and n.endswith(".py"))}
    files = select_course_data(all_cells) | dict.fromkeys(subdirectories, b"")
    files |= _read_files(directory, sorted(required)) | modules
    program = Program(cells, files, sorted(mentioned - required))
    # No import reaches the other files, so adding them leaves the dependency graph valid.
    if (others := [name for name in selected if name not in required]) and program.has_file_access:
        program.files |= _read_files(directory, others)
    return program


def _read_files(directory: Path, names: list[str]) -> dict[str, bytes]:
    files = {}
    for name in names:
        with suppress(OSError):
            files[name] = (directory / name).read_bytes()
    return files


def _scan_directory(directory: Path, mentions: PathMentions) -> tuple[dict[str, int], list[str]]:
    """Return the file sizes in `directory` and its subdirectories in `mentions`, and the latter."""
    sizes: dict[str, int] = {}
    subdirectories: list[str] = []
    pending = [directory]
    while pending and len(sizes) + len(subdirectories) < _MAX_DIRECTORY_ENTRIES:
        with suppress(OSError):
            for entry in itertools.islice(pending.pop().iterdir(), _MAX_DIRECTORY_ENTRIES):
                name = entry.relative_to(directory).as_posix()
                is_mentioned = not entry.name.startswith(".") and mentions.mentions_path(entry)
                if entry.is_file() and entry.suffix != ".ipynb":
                    sizes[name] = entry.stat().st_size
                elif is_mentioned and entry.is_dir(follow_symlinks=False):
                    subdirectories.append(f"{name}/")
                    pending.append(entry)
    return sizes, subdirectories


def _read_imported_modules(program: Program, directory: Path) -> dict[str, bytes]:
    """Return the modules and packages in `directory` that `program` imports, even indirectly."""
    files: dict[str, bytes] = {}
    pending = set(program.imported_packages)
    while pending:
        name = pending.pop()
        package = [] if name in PACKAGE_NAMES else (directory / name).rglob("*.py")
        nested = directory.glob(f"*/{name}.py") if modifies_sys_path(program.cells) else []
        for path in [directory / f"{name}.py", *package, *nested]:
            relative_path = path.relative_to(directory).as_posix()
            if relative_path not in files and path.is_file():
                files[relative_path] = path.read_bytes()
                pending |= Program(
                    read_cells(relative_path, files[relative_path])
                ).imported_packages
    return files
