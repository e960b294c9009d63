"""Open the files that a student picks on the handout page. `js/handout.js` shows the result."""

import base64
import json
import os
from collections import defaultdict
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

from autograder.core.checksums import compute_digest
from autograder.core.errors import InputError
from autograder.core.gradebook import Student
from autograder.core.i18n import _
from autograder.handouts.checks_files import CHECKS_FILE_NAME_SUFFIX, parse_manifest
from autograder.parsing.data_files import read_course_data
from autograder.submissions.download import Submission
from autograder.submissions.filenames import normalize_code_filename
from autograder.submissions.listing import MB, Entry
from autograder.submissions.unpacking import SubmittedFile, UnpackedSubmission
from book.editor.handout_directory import DamagedFileError, HandoutDirectory
from book.editor.workbook import Workbook

MAX_DATA_BYTES = MB
"""For the instructor's own data files, which share localStorage with the student's answers."""


def open_handout(encoded_files: dict[str, str]) -> dict[str, Any]:
    """Return the handout in `encoded_files`, Base64 contents by path, or raise InputError."""
    files = _unpack_files(encoded_files)
    checks = {file: name for file in files if (name := _identify_checks(file))}
    stored_files = {name: file.data for file, name in checks.items()}
    directory, workbooks = HandoutDirectory(stored_files), {}
    for file in files:
        if file not in checks and (name := normalize_code_filename(file.location.name)):
            workbook = Workbook(name, file.data, directory)
            if workbook.task_names:
                workbooks[file] = workbook
    if not workbooks:
        message = _(
            "There is no workbook with an exercise or a written question in {files}. Choose the "
            "zip that your instructor handed out, or its .ipynb files with any `_checks.py` file."
        )
        raise InputError(message.format(files=", ".join(list(encoded_files)[:5])))
    root = os.path.commonpath([file.location.parent for file in workbooks])
    other_files = [file for file in files if file not in checks and file not in workbooks]
    data_files, omitted_paths = _select_data_files(other_files, PurePosixPath(root))
    selected = _select_workbooks(workbooks)
    identity = json.dumps([workbook.get_identity() for workbook in selected])
    return {
        "id": compute_digest(identity.encode())[:12],
        "title": " · ".join(workbook.title for workbook in selected),
        "workbooks": [workbook.to_dict() for workbook in selected],
        "files": {
            path: base64.b64encode(data).decode()
            for path, data in (data_files | stored_files).items()
        },
        "omittedPaths": omitted_paths,
    }


def _unpack_files(encoded_files: dict[str, str]) -> list[SubmittedFile]:
    """Return `encoded_files`, with each zip replaced by its members."""
    entries = [
        Entry(PurePosixPath(path).parts, len(data), partial(BytesIO, data))
        for path, text in encoded_files.items()
        for data in [base64.b64decode(text)]
    ]
    unpacked = UnpackedSubmission(Submission(Student(""), entries))
    if refused := next((d for d in unpacked.dispositions if d.use == "refused"), None):
        raise DamagedFileError(f"{refused.path}: {refused.note}")
    return unpacked.files


def _identify_checks(file: SubmittedFile) -> str | None:
    """Return the original name of `file` if it is a checks file. A browser may have renamed it."""
    manifest = parse_manifest(file.data.partition(b"\n")[0])
    if manifest and (workbook_name := next(iter(manifest.workbook_digests), None)):
        return PurePosixPath(workbook_name).name.partition(".")[0] + CHECKS_FILE_NAME_SUFFIX
    return file.location.name if file.location.name.endswith(CHECKS_FILE_NAME_SUFFIX) else None


def _select_data_files(
    files: list[SubmittedFile], root: PurePosixPath
) -> tuple[dict[str, bytes], list[str]]:
    """Return the data in `files` by path relative to `root`, and the paths of the other `files`."""
    selected, omitted_paths, byte_count = {}, [], 0
    for file in sorted(files, key=lambda file: len(file.data)):
        if file.data in read_course_data().values():
            continue
        is_data = file.location.is_relative_to(root) and not normalize_code_filename(file.path)
        if is_data and (byte_count := byte_count + len(file.data)) <= MAX_DATA_BYTES:
            selected[str(file.location.relative_to(root))] = file.data
        else:
            omitted_paths.append(file.path)
    return selected, omitted_paths


def _select_workbooks(workbooks: dict[SubmittedFile, Workbook]) -> list[Workbook]:
    """Return one of `workbooks` for each set of tasks: the one with answers, or else the last."""
    versions = defaultdict(list)
    for file, workbook in workbooks.items():
        versions[tuple(workbook.task_names)].append(file)
    selected = []
    for files in versions.values():
        answered = list({f.data: f for f in files if workbooks[f].has_answers}.values())
        if len(answered) > 1:
            message = _("{first} and {second} answer the same exercises. Open one of them.")
            raise InputError(message.format(first=answered[0].path, second=answered[1].path))
        selected.append(workbooks[(answered or files)[-1]])
    return sorted(selected, key=lambda workbook: workbook.name)
