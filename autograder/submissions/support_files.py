"""Select the modules and data files that are copied beside a program when it runs."""

import re
from collections.abc import Container, Mapping
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from autograder.parsing.data_files import MAX_DATA_BYTES, MAX_UNNAMED_BYTES, PathMentions

if TYPE_CHECKING:  # `linreg check` imports this module, and reads no download.
    from autograder.submissions.unpacking import SubmittedFile, UnpackedSubmission

_DOCUMENT = re.compile(r"\.(pdf|docx?|odt|rtf|pages|wps|pptx?|html?|jpe?g|png|heic)", re.IGNORECASE)
_MAX_PATH_BYTES = 240


def is_document(file: SubmittedFile) -> bool:
    """Whether `file` is for people to read, such as a printout."""
    return bool(_DOCUMENT.fullmatch(file.location.suffix))


def select_within_limits[File](sizes: Mapping[File, int], mentioned: Container[File]) -> list[File]:
    """Return the keys of `sizes` that fit, in order. `mentioned` files have a higher limit."""
    selected, total_bytes = [], 0
    for file, size in sizes.items():
        if total_bytes + size <= (MAX_DATA_BYTES if file in mentioned else MAX_UNNAMED_BYTES):
            selected.append(file)
            total_bytes += size
    return selected


def select_support_files(files: list[SubmittedFile], mentions: PathMentions) -> list[SubmittedFile]:
    """Return the `files` to copy: modules, then those in `mentions`, then others that fit."""
    directories = {directory for file in files for directory in file.location.parents}
    mentioned = {file for file in files if mentions.mentions_path(file.original_location)}
    candidates = [
        file
        for file in files
        if (file in mentioned or not is_document(file)) and file.location.suffix != ".ipynb"
        if file.location not in directories and len(str(file.location).encode()) <= _MAX_PATH_BYTES
    ]
    candidates.sort(key=lambda f: (f.location.suffix != ".py", f not in mentioned, len(f.data)))
    return select_within_limits({file: len(file.data) for file in candidates}, mentioned)


def collect_adjacent_files(main: SubmittedFile, files: list[SubmittedFile]) -> dict[str, bytes]:
    """Return the contents of the `files` in or below the directory of `main`, by relative path."""
    root, path_prefix = main.location.parent, main.path.removesuffix(main.location.name)
    # Of two files with one location, the later upload wins, and then the one in the same zip.
    return {
        str(location.relative_to(root)): file.data
        for file in sorted(files, key=lambda f: (f.upload_id, f.path.startswith(path_prefix)))
        if file is not main
        for location in (file.location, file.original_location)
        if root in location.parents
    }


def collect_mentioned_directories(
    main: SubmittedFile, submission: UnpackedSubmission, mentions: PathMentions
) -> dict[str, bytes]:
    """Return the directories below that of `main` that are in `mentions`, for code to write to."""
    root = main.location.parent
    empty = (PurePosixPath(d.path) for d in submission.dispositions if d.path.endswith("/"))
    directories = {*empty, *(file.location.parent for file in submission.files)}
    directories -= {file.location for file in submission.files}
    return {
        f"{directory.relative_to(root)}/": b""
        for directory in sorted(directories)
        if root in directory.parents and mentions.mentions_path(directory)
    }
