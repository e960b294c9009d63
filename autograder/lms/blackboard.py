"""Blackboard: the file names of its download, its Grade Center export and the upload."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import override

from autograder.core.decoding import decode_text
from autograder.core.errors import InputError
from autograder.core.gradebook import Student
from autograder.core.i18n import _
from autograder.lms.comments import format_html, merge_comment
from autograder.lms.export import Export
from autograder.submissions.enrollment import Enrollment, normalize_id
from autograder.submissions.filenames import Layout, ParsedFilename, ParsedFilenames
from autograder.submissions.listing import Entry

_TIME = r"\d{4}(?:-\d\d){5}"
# The head is `<assignment>_<username>`, and the word is a translation of "attempt".
_FILENAME = re.compile(
    rf"(?P<head>.+?)_(?P<word>[^\d_]+)_(?P<time>{_TIME})(?:_(?P<file>.+)|\.txt)", re.DOTALL
)
_ATTEMPT_WORDS = {"attempt", "尝试", "嘗試"}
_RECEIPT = re.compile(r"[^:：]*[:：]\s*(?P<name>.*?)\s*[(（](?P<id>[^()（）]+)[)）]\s*")
_POINTS = re.compile(r"\[[^][]*[:：]\s*(?P<points>[\d.,]+)(?P<display>[^][]*)\]\s*\|")
_COMMENT_HEADINGS = ("Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format")
_NON_SCORE_DISPLAY = re.compile(
    "percentage|letter|text|complete|百分比|字母|文本|完成", re.IGNORECASE
)


def _parse_filenames(entries: Mapping[str, Entry], enrollment: Enrollment) -> ParsedFilenames:
    matches = {name: match for name in entries if (match := _FILENAME.fullmatch(name))}
    # Both parts of a head may hold underscores. A receipt shows where the username starts.
    receipts = {
        match["head"]: receipt
        for name, match in matches.items()
        if not match["file"] and (receipt := _read_receipt(entries[name], match["head"]))
    }
    words = _find_attempt_words(matches.values(), receipts)
    matches = {name: match for name, match in matches.items() if match["word"] in words}
    titles = [head.removesuffix(receipt["id"]) for head, receipt in receipts.items()]
    heads = sorted({match["head"] for match in matches.values()})
    prefixes = _find_common_prefixes(titles + heads) or [""]
    title, *tied_titles = prefixes[:1] if titles else _select_titles(prefixes, heads, enrollment)
    parsed = {}
    for name, match in matches.items():
        head, receipt = match["head"], receipts.get(match["head"])
        with suppress(ValueError):  # Digits that are no date were not written by Blackboard.
            parsed[name] = ParsedFilename(
                student_id=receipt["id"] if receipt else head.removeprefix(title),
                filename=match["file"] or f"{match['time']}.txt",
                student_name=receipt["name"] if receipt else "",
                attempt_time=datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S"),
                ignore_reason="" if match["file"] else _("Blackboard's record of an attempt."),
                alternative_id=head.removeprefix(tied_titles[0]) if tied_titles else "",
            )
    return parsed


def _read_receipt(entry: Entry, head: str) -> re.Match[str] | None:
    """Match the first line of `entry`, an attempt's text file: `Name: Full Name (username)`."""
    try:
        text = "" if entry.refusal_reason else decode_text(entry.read_bytes()) or ""
    except InputError:
        return None
    match = _RECEIPT.fullmatch(text[:300].partition("\n")[0])
    return match if match and head.endswith("_" + match["id"]) else None


def _find_attempt_words(
    matches: Collection[re.Match[str]], receipt_heads: Collection[str]
) -> set[str]:
    """Return the translations of "attempt": known, in a receipt's name, or in all `matches`."""
    words = _ATTEMPT_WORDS | {match["word"] for match in matches if match["head"] in receipt_heads}
    heads, used_words = {match["head"] for match in matches}, {match["word"] for match in matches}
    is_shared = len(used_words) == 1 < len(heads) and _find_common_prefixes(list(heads))
    return words | used_words if is_shared else words


def _find_common_prefixes(names: list[str]) -> list[str]:
    """Return the prefixes of all `names` that end in an underscore, the longest first."""
    first = names[0] if names else ""
    prefixes = (first[: match.end()] for match in re.finditer("_", first))
    return [prefix for prefix in prefixes if all(name.startswith(prefix) for name in names)][::-1]


def _select_titles(prefixes: list[str], heads: list[str], enrollment: Enrollment) -> list[str]:
    """Return the `prefixes` that leave the most enrolled usernames in `heads`, else the first."""
    counts = Counter(
        prefix
        for prefix in prefixes
        for head in heads
        if enrollment.get_name(head.removeprefix(prefix)) is not None
    )
    return [prefix for prefix in counts if counts[prefix] == max(counts.values())] or prefixes[:1]


LAYOUT = Layout("blackboard", _parse_filenames, marker_pattern=rf"_{_TIME}[_.]")


class BlackboardExport(Export):
    """A row for each student, and columns headed `Homework [Total Pts: 2 Score] |502`."""

    layout_name = LAYOUT.name
    header_example = "Username, Homework [Total Pts: 2 Score] |502"
    signature_patterns = ("Username|用户名", r".*\|\s*\d+")
    id_pattern = "Username|用户名"
    other_ids_pattern = "Student ID|学生 ?ID|学号"
    name_pattern = "Last Name|First Name|姓氏?|名字?"
    score_pattern = r"(?!.*: up to ).*\|\s*\d+"  # Calculated totals are "up to" some points.
    title_suffix_pattern = r" ?(\[.*\])? ?\|\s*\d+"
    quotes_all_cells = True

    @override
    def restore_id(self, row: int, student: Student) -> str:
        """A numeric username in `row` loses its leading zeros."""
        cell = self.get_id(row, self.id_column)
        is_same_number = student.id.isdecimal() and normalize_id(cell) == normalize_id(student.id)
        return student.id if is_same_number and not re.match(r"0|.*@", cell) else cell

    @override
    def get_max_score_text(self, column: int) -> str:
        match = _POINTS.search(self.header[column])
        return match["points"] if match else ""

    @override
    def find_comment_columns(self, column: int) -> list[int]:
        """The notes and the feedback come together, directly after their `column`."""
        indices = list(range(column + 1, column + 1 + len(_COMMENT_HEADINGS)))
        headings = [
            heading.strip().casefold() for heading in self.header[indices[0] : indices[-1] + 1]
        ]
        return indices if headings == [heading.casefold() for heading in _COMMENT_HEADINGS] else []

    @override
    def add_comment(self, cells: list[str], column: int, feedback: str) -> None:
        if indices := self.find_comment_columns(column):
            comment, text_format = indices[-2:]
            if "PLAIN" in cells[text_format].upper():
                cells[comment], cells[text_format] = format_html(cells[comment]), ""
            cells[comment] = merge_comment(cells[comment], feedback)
            cells[text_format] = cells[text_format].strip() or "SMART_TEXT"

    @override
    def validate_column(self, column: int, students: Sequence[Student]) -> None:
        match = _POINTS.search(self.header[column])
        if match and _NON_SCORE_DISPLAY.search(match["display"]):
            message = _(
                "The column {column} does not hold points. Set its primary display to Score, "
                "then download the Grade Center again."
            )
            raise InputError(message.format(column=repr(self.header[column])))
