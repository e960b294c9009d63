"""Decide which records of different assignments belong to one person."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from autograder.core.errors import InputError
from autograder.core.gradebook import EnrolledStudent, StudentRecord
from autograder.core.i18n import _
from autograder.lms import moodle
from autograder.submissions.enrollment import IdIndex, normalize_id
from autograder.term.assignments import GradedAssignment


@dataclass
class TermStudent:
    """One person. The other fields hold, or are indexed by, the names of assignments."""

    id: str
    name: str = ""
    records: dict[str, StudentRecord] = field(default_factory=dict)
    excused_names: set[str] = field(default_factory=set)
    lms_percents: dict[str, float | None] = field(default_factory=dict)


class _TermIdIndex:
    """Finds the term id for any id or name that an export of `assignments` lists."""

    def __init__(self, assignments: Sequence[GradedAssignment]) -> None:
        self._owners: dict[str, set[str]] = defaultdict(set)
        rows = [[e for r in a.records for e in r.enrollments if e.term_id] for a in assignments]
        # Rows with the same other ids are one person, unless one export has several of them.
        counts = [Counter(tuple(enrolled.other_ids) for enrolled in group) for group in rows]
        shared = {(), *(key for group in counts for key, count in group.items() if count > 1)}
        latest = {
            tuple(enrolled.other_ids): enrolled.term_id for group in rows for enrolled in group
        }
        self.renamed_ids: dict[str, str] = {}
        for enrolled in (enrolled for group in rows for enrolled in group):
            if (key := tuple(enrolled.other_ids)) not in shared and latest[key] != enrolled.term_id:
                self.renamed_ids[enrolled.term_id] = latest[key]
        for enrolled in (enrolled for group in rows for enrolled in group):
            for alias in [*enrolled.other_ids, enrolled.name, enrolled.term_id]:
                self._owners[alias].add(self.renamed_ids.get(enrolled.term_id, enrolled.term_id))
        self._index = IdIndex(self._owners)

    def find_term_id(self, text: str) -> str:
        """Return the term id of the one person whom `text` names, or else `text`."""
        owners = self._owners.get(self._index.find_id(text) or "", set())
        return next(iter(owners)) if len(owners) == 1 else text


def join_students(assignments: Sequence[GradedAssignment]) -> list[TermStudent]:
    """Return each person in `assignments`, or raise `InputError` if a record fits no one person."""
    students: dict[str, TermStudent] = {}
    term_ids = _TermIdIndex(assignments)
    for assignment in assignments:
        people = [
            pair
            for record in assignment.records
            for pair in _identify_people(record, assignment, term_ids)
        ]
        # "007" and "7" are one person in two assignments, but two people in one.
        ids = IdIndex(students.keys() - {person.term_id for person, _record in people})
        spellings = defaultdict(set)
        for person, _record in people:
            spellings[normalize_id(person.term_id)].add(person.term_id)
        for person, record in people:
            key = person.term_id
            if key not in students and len(spellings[normalize_id(key)]) == 1:
                key = ids.find_id(key) or key
            _add_record(students.setdefault(key, TermStudent(key)), person, record, assignment)
    return sorted(students.values(), key=lambda student: student.id)


def _identify_people(
    record: StudentRecord, assignment: GradedAssignment, term_ids: _TermIdIndex
) -> Iterator[tuple[EnrolledStudent, StudentRecord]]:
    """Yield each person who gets the mark of `record`, with their term id."""
    student = record.student
    if record.has_plain_id:
        own_id = term_ids.find_term_id(student.id)
    else:
        own_id = "" if record.layout_name == moodle.LAYOUT.name else student.id
    for person in record.enrollments or [EnrolledStudent("", student.name, [], term_id=own_id)]:
        term_id = person.term_id or term_ids.find_term_id(person.name)
        if not term_id or term_id.startswith("anon_") or moodle.ANONYMOUS_NAME.fullmatch(term_id):
            message = _(
                "{path} is anonymous, so {id} cannot be joined with other assignments. Reveal "
                "the names in the LMS, and grade a new download."
            )
            raise InputError(message.format(path=assignment.directory, id=student.id))
        yield replace(person, term_id=term_ids.renamed_ids.get(term_id, term_id)), record


def _add_record(
    student: TermStudent,
    person: EnrolledStudent,
    record: StudentRecord,
    assignment: GradedAssignment,
) -> None:
    if other := student.records.get(assignment.name):
        # As in upload.csv, the later download counts. Only an export proves that it is one person.
        if other.batch_number == record.batch_number or not (
            other.enrollments or record.enrollments
        ):
            message = _(
                "In {path}, {one} and {other} both fit the student {id}. Grade it again with "
                "`--gradebook`, and with one submission for each student."
            )
            ids = {"one": other.student.id, "other": record.student.id, "id": student.id}
            raise InputError(message.format(path=assignment.directory, **ids))
        record = max(other, record, key=lambda candidate: candidate.batch_number)
    student.records[assignment.name] = record
    if person.name and (person.id or not student.name):  # An export's name is better than a file's.
        student.name = person.name
    student.lms_percents[assignment.name] = person.percent
    if person.excused:
        student.excused_names.add(assignment.name)
