"""Read one student's files into memory, including those in zips, within limits."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from autograder.core.errors import InputError
from autograder.core.gradebook import FileDisposition
from autograder.core.i18n import _
from autograder.submissions.download import Submission
from autograder.submissions.listing import MB, Entry, list_zip

MAX_STUDENT_BYTES = 200 * MB
MAX_STUDENT_FILES = 1_000
MAX_ZIP_DEPTH = 3

_UNSUPPORTED_ARCHIVE = re.compile(r"\.(rar|7z|tar|tgz|tar\.\w+)$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class SubmittedFile:
    """A file that was read."""

    path: str
    """As reports show it, with each zip as a directory."""
    location: PurePosixPath
    """The path that extracting each zip into its parent directory would give."""
    original_location: PurePosixPath
    """`location` without the suffix that an LMS may have added on a repeated upload."""
    data: bytes
    upload_id: int = 0
    is_reupload: bool = False
    """Whether the LMS certainly added that suffix."""


class UnpackedSubmission:
    """The `files` of a submission that could be read, and `dispositions` for all the others."""

    def __init__(self, submission: Submission) -> None:
        self.files: list[SubmittedFile] = []
        self.dispositions = list(submission.dispositions)
        self._reupload_suffix = submission.layout.reupload_suffix
        self._byte_count = self._file_count = 0
        try:
            self._count_against_limits(submission.entries)
        except InputError as error:
            paths = (entry.path for entry in submission.entries)
            self.dispositions += [FileDisposition(path, "refused", str(error)) for path in paths]
            return
        for entry in submission.entries:
            upload_id = submission.upload_ids.get(entry.parts[0], 0)
            self._add_entry(entry, PurePosixPath(*entry.parts), upload_id, depth=1)

    def _count_against_limits(self, entries: list[Entry]) -> None:
        sizes = [entry.size for entry in entries if not entry.refusal_reason]
        self._byte_count += sum(sizes)
        self._file_count += len(sizes)
        if self._byte_count > MAX_STUDENT_BYTES or self._file_count > MAX_STUDENT_FILES:
            message = _("The work exceeds the limit of {size} MB or {count:,} files for a student.")
            raise InputError(message.format(size=MAX_STUDENT_BYTES // MB, count=MAX_STUDENT_FILES))

    def _add_entry(self, entry: Entry, location: PurePosixPath, upload_id: int, depth: int) -> None:
        try:
            if entry.refusal_reason:
                raise InputError(entry.refusal_reason)
            if entry.is_system_file:
                note = _("Left by an editor or a system.")
                self.dispositions.append(FileDisposition(entry.path, "ignored", note))
            elif entry.is_directory:
                note = _("An empty directory.")
                self.dispositions.append(FileDisposition(entry.path, "ignored", note))
            elif _UNSUPPORTED_ARCHIVE.search(location.name):
                raise InputError(
                    _("Only zip archives are opened. Unpack this one and grade again.")
                )
            elif location.suffix.lower() == ".zip":
                for member in self._list_members(entry, depth):
                    member_location = location.parent.joinpath(*member.parts)
                    member = replace(member, parts=entry.parts + member.parts)
                    self._add_entry(member, member_location, upload_id, depth + 1)
            else:
                self.files.append(self._read_file(entry, location, upload_id))
        except InputError as error:
            self.dispositions.append(FileDisposition(entry.path, "refused", str(error)))

    def _list_members(self, entry: Entry, depth: int) -> list[Entry]:
        if depth > MAX_ZIP_DEPTH:
            raise InputError(
                _("Zips are nested more than {limit} deep.").format(limit=MAX_ZIP_DEPTH)
            )
        if not (members := list_zip(entry.read_bytes())):
            raise InputError(_("This zip is empty."))
        self._count_against_limits(members)
        return members

    def _read_file(self, entry: Entry, location: PurePosixPath, upload_id: int) -> SubmittedFile:
        original, is_reupload, pattern = location, False, self._reupload_suffix
        if upload_id and pattern and (match := pattern.search(location.name)):
            original = location.with_name(pattern.sub("", location.name, count=1))
            is_reupload = bool(match["unique"])
        data = entry.read_bytes()
        return SubmittedFile(entry.path, location, original, data, upload_id, is_reupload)
