"""A download as a tree, with the evidence that a directory holds one student or several."""

import pkgutil
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

from autograder import exercises
from autograder.core.errors import InputError
from autograder.parsing.stubs import find_closest_exercise_id
from autograder.submissions import filenames
from autograder.submissions.enrollment import Enrollment
from autograder.submissions.listing import MB, Entry

CLASS_NAME = re.compile(
    r"(.*[\W_])?(class|section|sec|cohort|submissions|students|(mon|tues|wednes|thurs|fri)day)"
    r"([\W_\d].*|(?-i:[A-Z]))?|.*班级?|学生",
    re.IGNORECASE,
)
_README = re.compile(r"readme(\.md|\.txt|\.rst)?", re.IGNORECASE)
_DATA_FILE = re.compile(r".*\.(csv|tsv|txt|dat|xlsx?|json|toml|xml|log|np[yz])", re.IGNORECASE)
_COURSEWORK_WORD = re.compile(
    r"hw|homework|assignment|lab|ex|exercises?|ch|chapter|part|q|question|problem|task|week"
    r"|project|work|main|solutions?|answers?|code|src|scripts?|notebooks?|workbooks?|untitled"
    r"|helpers?|utils?|tools|tests?|data|draft|final|old|new|copy|backup|v|version|attempt"
    r"|downloads?|export|\d\d?|作业|练习|实验|代码|答案|第.{0,3}[章题]?|[章题]"
)
# Such as `03_cost`. Listing the chapter packages does not import them.
_WORKBOOK_NAME = re.compile(
    "|".join(m.name[2:] for m in pkgutil.iter_modules(exercises.__path__) if m.name[:2] == "ch")
)
# Both match in a notebook's JSON too, where a line starts after a quote or an escaped newline.
_DEFINITION = re.compile(rb'(?:^|"|\\n)(?:def|class) +(\w+)', re.MULTILINE)
_IMPORT = re.compile(rb'(?:^|"|\\n)(?:from|import) +(\w+)', re.MULTILINE)
_MIN_SERIES_LENGTH = 5
_SAMPLE_SIZE = 12
_MAX_SAMPLE_BYTES = 5 * MB


@dataclass(frozen=True)
class Node:
    """A file or a directory, with the entries at or below it."""

    path: tuple[str, ...]
    entries: list[Entry]
    layouts: Collection[filenames.Layout]
    enrollment: Enrollment

    @property
    def is_directory(self) -> bool:
        """Whether the node is not a file."""
        return self.entries[0].is_directory or len(self.entries[0].parts) > len(self.path)

    @property
    def id(self) -> str:
        """The id that the node would have as a student."""
        return filenames.parse_plain_filename(self.entries[0], len(self.path) - 1).student_id

    @property
    def is_enrolled(self) -> bool:
        """Whether `id` is in the gradebook export."""
        return self.id in self.enrollment

    @cached_property
    def children(self) -> list[Node]:
        """The nodes directly below, without system files and README files."""
        depth, grouped = len(self.path) + 1, defaultdict(list)
        for entry in self.entries:
            is_ignored = entry.is_system_file or _README.fullmatch(entry.parts[-1])
            if len(entry.parts) > depth or (len(entry.parts) == depth and not is_ignored):
                grouped[entry.parts[:depth]].append(entry)
        return [Node(path, grouped[path], self.layouts, self.enrollment) for path in grouped]

    @property
    def candidates(self) -> list[Node]:
        """The children that are not data files, and so may be students."""
        return [
            child
            for child in self.children
            if child.is_directory or child.code_entries or not _DATA_FILE.fullmatch(child.path[-1])
        ]

    @property
    def code_children(self) -> list[Node]:
        """The children that are or contain code."""
        return [child for child in self.children if child.code_entries]

    @cached_property
    def code_entries(self) -> list[Entry]:
        """The scripts, notebooks and zips at or below the node."""
        return [
            e for e in self.entries if filenames.normalize_code_filename(e.parts[-1]) or _is_zip(e)
        ]

    @cached_property
    def defined_names(self) -> set[str]:
        """The functions and classes that a sample of the code defines."""
        return {name.decode() for name in _DEFINITION.findall(self._code_sample)}

    @cached_property
    def imported_modules(self) -> set[str]:
        """The modules that a sample of the code imports."""
        return {name.decode() for name in _IMPORT.findall(self._code_sample)}

    @cached_property
    def _code_sample(self) -> bytes:
        return b"\n".join(map(_read_sample, self.code_entries[:_SAMPLE_SIZE]))

    def has_lms_names(self, min_id_count: int = 1) -> bool:
        """Whether an LMS named the children.

        A layout that is not distinctive needs files of at least `min_id_count` students.
        """
        entries = {child.path[-1]: child.entries[0] for child in self.children}
        layout, parsed = filenames.detect_layout(entries, self.layouts, self.enrollment)
        if layout.is_distinctive:
            return bool(parsed)
        file_names = (name for name in parsed if len(entries[name].parts) == len(self.path) + 1)
        return len({parsed[name].student_id for name in file_names}) >= min_id_count

    def has_student_names(self, min_id_count: int = 1) -> bool:
        """Whether `has_lms_names(min_id_count)`, or half of the children are enrolled."""
        if self.has_lms_names(min_id_count):
            return True
        ids = {child.id for child in self.candidates}
        count = sum(is_distinctive_name(name) and name in self.enrollment for name in ids)
        return count > 0 and 2 * count >= len(ids) and not (self.is_enrolled and count == 1)

    def has_classmates(self, min_count: int) -> bool:
        """Whether `min_count` children that are not named after coursework answer one exercise."""
        children = exclude_coursework(self.candidates, self.id)[:_SAMPLE_SIZE]
        counts = Counter(name for child in children for name in child.defined_names)
        common_names = (name for name, count in counts.items() if count >= min_count)
        return any(find_closest_exercise_id(name) == name for name in common_names)

    def has_complementary_children(self) -> bool:
        """Whether the children look like the parts of one submission."""
        sample = self.code_children[:_SAMPLE_SIZE]
        if share_definitions(sample):
            return False
        defining_ids = {child.id for child in sample if child.defined_names}
        imports_sibling = any(a.id in b.imported_modules for a, b in permutations(sample, 2))
        has_data = len(sample) == 1 and len(self.candidates) == 1 < len(self.children)
        return len(defining_ids) > 1 or imports_sibling or has_data


def is_unowned(entry: Entry) -> bool:
    """Whether `entry` is a top-level system file or README."""
    return len(entry.parts) == 1 and bool(entry.is_system_file or _README.fullmatch(entry.path))


def is_distinctive_name(name: str) -> bool:
    """Whether `name` is more than a counter, as in `a.py` or `03.ipynb`."""
    return not re.fullmatch(r"[A-Za-z]|\d\d?", name)


def is_generic_name(name: str) -> bool:
    """Whether `name` describes a class or coursework, rather than a person."""
    is_coursework = all(map(_COURSEWORK_WORD.fullmatch, _split_words(name)))
    return bool(CLASS_NAME.fullmatch(name)) or (is_coursework and not name.isdecimal())


def is_numbered_series(nodes: list[Node]) -> bool:
    """Whether most `nodes` differ only in a number, and are too many or too padded for drafts."""
    ids = {node.id for node in nodes}
    count = max(Counter(re.sub(r"\d+", "", name) for name in ids).values())
    is_padded = all(re.search(r"\d\d$", name) for name in ids)
    return 2 * count > len(ids) and count >= (2 if is_padded else _MIN_SERIES_LENGTH)


def share_definitions(nodes: list[Node]) -> bool:
    """Whether two of `nodes` with different ids define the same name, as classmates do."""
    pairs = combinations(nodes[:_SAMPLE_SIZE], 2)
    return any(a.id != b.id and a.defined_names & b.defined_names for a, b in pairs)


def exclude_coursework(nodes: list[Node], parent_name: str) -> list[Node]:
    """Return the `nodes` not named after coursework, a function, an import or `parent_name`."""
    sample = nodes[:_SAMPLE_SIZE]
    modules = {module for node in sample for module in node.imported_modules}
    function_words = {
        w for node in sample for name in node.defined_names for w in _split_words(name)
    }
    known_words = function_words.union(
        [] if is_generic_name(parent_name) else _split_words(parent_name)
    )

    def is_coursework(word: str) -> bool:
        is_abbreviation = len(word) > 3 and any(other.startswith(word) for other in function_words)
        return word in known_words or is_abbreviation or bool(_COURSEWORK_WORD.fullmatch(word))

    return [
        node
        for node in nodes
        if node.id not in modules
        and (node.id.isdecimal() or not all(map(is_coursework, _split_words(node.id))))
    ]


def _split_words(name: str) -> list[str]:
    """Return the words and numbers of `name`, in which a workbook's name is the word "workbook"."""
    return re.findall(r"\d+|[^\W\d_]+", _WORKBOOK_NAME.sub(" workbook ", name.casefold()))


def _is_zip(entry: Entry) -> bool:
    return entry.parts[-1].lower().endswith(".zip")


def _read_sample(entry: Entry) -> bytes:
    if entry.refusal_reason or entry.size > _MAX_SAMPLE_BYTES or _is_zip(entry):
        return b""
    try:
        return entry.read_bytes()
    except InputError:  # Reported when the student's files are unpacked.
        return b""
