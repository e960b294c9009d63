"""Read the adjustments that people wrote into an output directory, and attach them to records."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from autograder.core.errors import InputError
from autograder.core.gradebook import Notice, StudentRecord, build_listings, format_points
from autograder.core.i18n import _
from autograder.core.marks import TOTAL, Adjustment
from autograder.lms.tables import MAX_TITLE_ROWS, prefix_errors, read_tables
from autograder.submissions.enrollment import IdIndex

FILE_NAME = "adjustments.csv"
COLUMNS = ("id", "exercise", "score", "comment")
MAX_LISTED_ERRORS = 20
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?")
_EMBEDDED_ROW = re.compile(r"""\n"?([^,;\t"\n]+)"?[,;\t] ?"?\w*"?[,;\t]""")

Adjustments = dict[str, dict[str, Adjustment]]
"""By student id, then by exercise id, question id or `TOTAL`."""


def read_adjustments(
    directory: Path, student_ids: Collection[str], points: Mapping[str, float]
) -> Adjustments:
    """Return the adjustments in `directory`, or raise `InputError` that lists the invalid rows.

    `points` has the maximum of each exercise and question. A row of `adjustments.csv` takes
    precedence over the marking page's `adjustments-ID.csv`.
    """
    paths = sorted(directory.glob("adjustments*", case_sensitive=False))
    marking_file = re.compile(rf"adjustments-({'|'.join(points)})\b.*\.csv", re.IGNORECASE)
    main_paths = [path for path in paths if path.name.lower() == FILE_NAME]
    for path in paths if not main_paths else ():
        if re.fullmatch(r"adjustments(\.csv)?\.(xlsx?|ods|numbers|txt|csv)", path.name.lower()):
            message = _("{path} is not read. Save it as {name}.")
            raise InputError(message.format(path=path, name=FILE_NAME))
    adjustments: Adjustments = defaultdict(dict)
    for group in ([path for path in paths if marking_file.fullmatch(path.name)], main_paths):
        for (student_id, item_id), new in _read_files(group, IdIndex(student_ids), points).items():
            if old := adjustments[student_id].get(item_id):
                new = replace(
                    _merge_adjustments(old, new) if new.score is None else new, replaced=old
                )
            adjustments[student_id][item_id] = new
    return dict(adjustments)


def _merge_adjustments(first: Adjustment, second: Adjustment) -> Adjustment:
    """Return the score that `first` or `second` has, with the comments of both."""
    comments = dict.fromkeys(filter(None, [first.comment, second.comment]))
    return Adjustment(second.score if first.score is None else first.score, "\n".join(comments))


def _read_files(
    paths: list[Path], ids: IdIndex, points: Mapping[str, float]
) -> dict[tuple[str, str], Adjustment]:
    adjustments: dict[tuple[str, str], Adjustment] = {}
    origins, errors = dict[tuple[str, str], str](), []
    for path in paths:
        for number, cells in _read_rows(path):
            origin = _("{file}, row {number}").format(file=path.name, number=number)
            try:
                key, new = _parse_row(cells, ids, points)
                old = adjustments.get(key, new)
                if None not in (old.score, new.score) and old.score != new.score:
                    message = _("{other} gives this student another score. Remove one of them.")
                    raise InputError(message.format(other=origins[key]))
            except InputError as error:
                errors.append(f"{origin}: {error}")
            else:
                adjustments[key], origins[key] = _merge_adjustments(old, new), origin
    if errors:
        heading = _("Nothing was changed. Invalid adjustments: {count}.").format(count=len(errors))
        raise InputError("\n  ".join([heading, *errors[:MAX_LISTED_ERRORS]]))
    return adjustments


def _read_rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the number and the cells, by column, of each row of `path` that adjusts something."""
    with prefix_errors(path):
        for table, _delimiter in read_tables(path):
            rows = [(n, row) for n, row in enumerate(table, start=1) if "".join(row).strip()]
            if not rows:
                return
            for index, (_number, row) in enumerate(rows[:MAX_TITLE_ROWS]):
                header = [cell.strip().casefold() for cell in row]
                if set(COLUMNS[:3]) <= set(header):
                    yield from _label_cells(header, rows[index + 1 :])
                    return
        raise InputError(_("Its header must be {columns}.").format(columns=",".join(COLUMNS)))


def _label_cells(
    header: list[str], rows: list[tuple[int, list[str]]]
) -> Iterator[tuple[int, dict[str, str]]]:
    for number, row in rows:
        if "".join(row[len(header) :]).strip():
            message = _(
                "Row {number} has more cells than the header. "
                "Put quotes around a cell that holds the separator."
            )
            raise InputError(message.format(number=number))
        cells = dict.fromkeys(COLUMNS, "") | dict(zip(header, map(str.strip, row), strict=False))
        if cells["score"] or cells["comment"]:
            yield number, cells


def _parse_row(
    cells: Mapping[str, str], ids: IdIndex, points: Mapping[str, float]
) -> tuple[tuple[str, str], Adjustment]:
    if (student_id := ids.find_id(cells["id"])) is None:
        message = _("No student has the id {id}. grades.csv lists the ids.")
        raise InputError(message.format(id=repr(cells["id"])))
    maxima = {TOTAL: round(sum(points.values()), 2), **points}
    item_id = next((key for key in maxima if key.casefold() == cells["exercise"].casefold()), None)
    if item_id is None:
        message = _("{name} is not set. Choose from {known}, or leave it empty for the total.")
        raise InputError(message.format(name=repr(cells["exercise"]), known=", ".join(points)))
    # An item with no points is dropped, and so are the scores that it was given.
    text = unicodedata.normalize("NFKC", cells["score"]) if maxima[item_id] else ""
    score = float(text.replace(",", ".")) + 0.0 if _NUMBER.fullmatch(text) else None
    # "+1" probably means one point more, and not a score of 1.
    if text and (score is None or text.startswith("+") or not 0 <= score <= maxima[item_id]):
        message = _("The score must be a number from 0 to {maximum}, but it is {value}.")
        raise InputError(message.format(maximum=format_points(maxima[item_id]), value=repr(text)))
    comment = re.sub(r"\r\n?", "\n", re.sub(r"^'(?=[-+=@])", "", cells["comment"]))
    if any(ids.find_id(match[1]) for match in _EMBEDDED_ROW.finditer(comment)):
        raise InputError(_("Its comment holds a later row. Close the comment's quotation marks."))
    return (student_id, item_id), Adjustment(score and round(score, 2), comment)


def attach_adjustments(
    record: StudentRecord, adjustments: Mapping[str, Adjustment], earlier: StudentRecord | None
) -> StudentRecord:
    """Return `record` with `adjustments`. A new one was written for the work in `earlier`."""
    attached, earlier = {}, earlier or record
    for item_id, adjustment in adjustments.items():
        known = earlier.adjustments.get(item_id)
        if known and (known.score, known.comment) == (adjustment.score, adjustment.comment):
            digest = known.work_digest
        else:
            digest = earlier.digest_work(item_id) or record.digest_work(item_id)
        attached[item_id] = replace(adjustment, work_digest=digest)
    return record.replace_fields(adjustments=attached)


def describe_adjustments(records: Collection[StudentRecord]) -> list[Notice]:
    """Return notices on the adjustments of `records`, and on those whose work has changed."""
    outdated = [
        f"{record.student.id}: {item_id or _('total')}"
        for record in records
        for item_id in record.outdated_item_ids
    ]
    replaced = [
        f"{record.student.id}: {item_id}: {format_points(a.replaced.score)}"
        f" → {format_points(a.score)}"
        for record in records
        for item_id, a in record.adjustments.items()
        if a.replaced and a.replaced.score not in (None, a.score)
    ]
    replaced_text = _("adjustments.csv replaces these scores from the marking page:")
    text = _(
        "The work or its points changed after these adjustments, which still count. Remove each "
        "one, or edit its score or comment to confirm it:"
    )
    count = sum(len(record.adjustments) for record in records)
    notices = [Notice(_("Adjustments applied: {count}.").format(count=count))] if count else []
    return notices + build_listings((text, outdated), (replaced_text, replaced))
