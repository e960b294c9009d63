"""The students of a gradebook export, which resolve ambiguous names in a download."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Enrollment:
    """Ids as `normalize_id` returns them. Empty if there is no export."""

    names: Mapping[str, str] = field(default_factory=dict)
    """Each student's name, by the id that the LMS's downloads use."""
    other_ids: Set[str] = frozenset()
    """Logins, student numbers and email addresses."""

    def get_name(self, lms_id: str) -> str | None:
        """Return the name of the student with `lms_id`, or None if there is no such student."""
        return self.names.get(normalize_id(lms_id))

    def __contains__(self, student_id: str) -> bool:
        return self.get_name(student_id) is not None or normalize_id(student_id) in self.other_ids


class IdIndex:
    """Finds one of `ids` from the way that a person or a spreadsheet wrote it."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = set(ids)
        self._normalized_ids = defaultdict(list)
        for student_id in self._ids:
            self._normalized_ids[normalize_id(student_id)].append(student_id)

    def find_id(self, text: str) -> str | None:
        """Return the id that `text` spells, or None if no id or several fit."""
        exact = [key for key in (text, text.removeprefix("'")) if key in self._ids]
        matches = exact[:1] or self._normalized_ids.get(normalize_id(text), [])
        return matches[0] if len(matches) == 1 else None


def normalize_id(student_id: str) -> str:
    """Remove case, an email domain, leading zeros and number formatting from `student_id`."""
    if number := re.fullmatch(r"'?(\d+|\d{1,3}(?:\W\d{3})+)(?:[.,]0{1,2})?", student_id):
        return re.sub(r"\D", "", number[1]).lstrip("0") or "0"
    return unicodedata.normalize("NFC", student_id).partition("@")[0].casefold()
