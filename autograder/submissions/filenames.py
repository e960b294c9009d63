"""Attribute a file to a student by its name. Each LMS supplies a `Layout` for its own names."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from autograder.core.gradebook import PLAIN_LAYOUT_NAME
from autograder.submissions.enrollment import Enrollment
from autograder.submissions.listing import Entry

_CODE_FILENAME = re.compile(r"(.+)\.(py|ipynb)(?:\.txt|\.json| ?\(\d+\))?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ParsedFilename:
    """The fields of a top-level name in a download."""

    student_id: str
    filename: str
    """The student's own name for the file or directory. Empty for a directory of the LMS's."""
    student_name: str = ""
    is_late: bool = False
    attempt_time: datetime | None = None
    upload_id: int = 0
    """Increases with each uploaded file. 0 if the name has none."""
    ignore_reason: str = ""
    """Set for a file that the LMS generated."""
    alternative_id: str = ""
    """The id of another student that the name fits equally well."""


ParsedFilenames = dict[str, ParsedFilename]
"""By top-level name."""


@dataclass(frozen=True)
class Layout:
    """The naming scheme of a download."""

    name: str
    parse_filenames: Callable[[Mapping[str, Entry], Enrollment], ParsedFilenames]
    """Parses those of the top-level names that follow the scheme."""
    marker_pattern: str = "(?!)"
    """Matches a part of a name that only the LMS writes, so the file is not a hidden one."""
    is_distinctive: bool = True
    """False if an ordinary file name can follow the scheme by accident."""
    shows_lateness: bool = True
    reupload_suffix: re.Pattern[str] | None = None
    """What the LMS adds to a name that is uploaded again. The group `unique` is no student's."""


PLAIN_LAYOUT = Layout(PLAIN_LAYOUT_NAME, lambda _entries, _enrollment: {}, shows_lateness=False)


def detect_layout(
    entries: Mapping[str, Entry], layouts: Collection[Layout], enrollment: Enrollment
) -> tuple[Layout, ParsedFilenames]:
    """Return the first of `layouts` that parses at least half of `entries`, and its results."""
    for layout in layouts:
        parsed = layout.parse_filenames(entries, enrollment)
        # In `li_2030_1_a.py` and `wu_2030_2_a.py`, 2030 has two names and so is not an id.
        students = {(name.student_id, name.student_name) for name in parsed.values()}
        if parsed and 2 * len(parsed) >= len(entries) and len(students) == len(dict(students)):
            return layout, parsed
    return PLAIN_LAYOUT, {}


def parse_plain_filename(entry: Entry, depth: int = 0) -> ParsedFilename:
    """Take the id from the part of `entry` at `depth`: a directory's name, or a file's stem."""
    name = entry.parts[depth]
    if entry.is_directory or len(entry.parts[depth:]) > 1:
        return ParsedFilename(name, "")
    return ParsedFilename(PurePosixPath(normalize_code_filename(name) or name).stem, name)


def normalize_code_filename(name: str) -> str | None:
    """Return `name` without what a browser appended, or None if it is no script or notebook."""
    match = _CODE_FILENAME.fullmatch(name)
    return f"{match[1]}.{match[2].lower()}" if match else None
