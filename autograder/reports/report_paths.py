"""Name each student's report."""

import itertools
import re
from collections.abc import Iterable, Mapping
from string import digits

from autograder.core.gradebook import REPORTS_DIRECTORY

_WINDOWS_DEVICES = {"con", "prn", "aux", "nul"} | {p + n for p in ("com", "lpt") for n in digits}


def assign_report_paths(student_ids: Iterable[str], existing: Mapping[str, str]) -> dict[str, str]:
    """Return `existing`, with a path for each other of `student_ids` that is unique everywhere."""
    paths = dict(existing)
    used_stems = _WINDOWS_DEVICES | {
        path.rpartition("/")[2].removesuffix(".html").casefold() for path in paths.values()
    }
    for student_id in student_ids:
        if student_id not in paths:
            base = re.sub(r"[^\w-]", "_", student_id)[:50]
            stems = (f"{base}~{number}" if number > 1 else base for number in itertools.count(1))
            stem = next(stem for stem in stems if stem.casefold() not in used_stems)
            used_stems.add(stem.casefold())
            paths[student_id] = f"{REPORTS_DIRECTORY}/{stem}.html"
    return paths
