"""Find the directories of a download whose children are the students."""

import re
from dataclasses import replace

from autograder.core.errors import InputError
from autograder.core.i18n import _
from autograder.submissions.listing import Entry
from autograder.submissions.tree import (
    CLASS_NAME,
    Node,
    exclude_coursework,
    is_distinctive_name,
    is_generic_name,
    is_numbered_series,
    share_definitions,
)

_STUDENT_NUMBER = re.compile(r"\d{5,}")
_MIN_SECTION_SIZE = 3


def is_single_submission(root: Node, archive_name: str) -> bool:
    """Whether `root` is one student's files, as in an archive whose `archive_name` is "ann"."""
    code = root.code_children
    if not code or is_generic_name(archive_name) or any(child.is_directory for child in code):
        return False
    return not (root.has_student_names() or exclude_coursework(code, "") or share_definitions(code))


def strip_class_directories(
    root: Node, *, is_archive: bool, is_literal: bool
) -> tuple[list[Entry], list[Entry]]:
    """Return the entries of `root` with paths that start at their student, and all other entries.

    With `is_literal`, only the single directory of an archive is stripped. Otherwise, raise
    `InputError` for a directory that could hold either one student or a class.
    """
    if is_literal:
        is_wrapped = is_archive and [child.is_directory for child in root.children] == [True]
        directories = root.children if is_wrapped else [root]
    else:
        directories = _find_class_directories(root, is_archive)
    _reject_duplicate_ids(directories)
    stripped = {
        id(entry): replace(entry, parts=entry.parts[len(directory.path) :])
        for directory in directories
        for entry in directory.entries
        if len(entry.parts) > len(directory.path)
    }
    return list(stripped.values()), [entry for entry in root.entries if id(entry) not in stripped]


def _find_class_directories(root: Node, is_archive: bool) -> list[Node]:
    if not root.children:
        return [root]
    chain = [root]
    while not chain[-1].has_lms_names():
        candidates, code = chain[-1].candidates, chain[-1].code_children
        if len(chain) > 1 and len(code) == 1 and code[0].has_classmates(2):
            candidates = code  # A syllabus beside the only directory of code is not a student.
        if len(candidates) != 1 or not candidates[0].children:
            break
        chain += candidates
    if sections := _find_sections(chain[-1]):
        return sections
    if len(chain) == 1 or _holds_students(chain, is_archive):
        return [chain[-1]]
    return [chain[_find_student_depth(chain, is_archive) - 1]]


def _holds_students(chain: list[Node], is_archive: bool) -> bool:
    """Whether the last of `chain`, the only directories from the root down, holds a class."""
    directory, wrappers = chain[-1], chain[1:]
    if directory.has_student_names():
        return True
    if any(wrapper.is_enrolled for wrapper in wrappers):
        return False
    code = directory.code_children
    personal = exclude_coursework(code, directory.id)
    if code and not personal:
        is_impersonal = all(is_generic_name(wrapper.id) for wrapper in wrappers)
        return (is_impersonal or is_numbered_series(code)) and share_definitions(code)
    has_student_numbers = code and all(_STUDENT_NUMBER.fullmatch(child.id) for child in code)
    if has_student_numbers or CLASS_NAME.fullmatch(directory.id):
        return True
    # The documented layouts: an archive's directory is a class, and a subdirectory is a student.
    is_wrapped_archive = is_archive and len(wrappers) == len(chain[0].children) == 1
    if not is_wrapped_archive:
        ids = {
            child.id for child in personal if child.is_directory or is_distinctive_name(child.id)
        }
        if len(ids) < max(2, len(code) / 2):
            return False
        if len(wrappers) == 1 and not all(child.is_directory for child in code):
            return len(ids) > 2 and share_definitions(code)
    if not directory.has_complementary_children():
        return True
    if len(wrappers) > 1 and CLASS_NAME.fullmatch(wrappers[-2].id):
        return False
    message = _(
        "{directory} could hold one student's files or a class, because {names} do not answer "
        "the same exercises. Unzip it if need be, and pass `--layout plain` with that directory "
        "for a class, or with its parent directory for one student."
    )
    names = ", ".join(child.path[-1] for child in directory.children[:3])
    raise InputError(message.format(directory="/".join(directory.path) + "/", names=names))


def _find_student_depth(chain: list[Node], is_archive: bool) -> int:
    """Return the index of the directory in `chain` that is named after its only student."""
    depths = range(1, len(chain))
    # A file beside a directory is another student's submission, or this student's data.
    depths = depths[: next((depth for depth in depths if len(chain[depth - 1].children) > 1), None)]
    default = depths[:2][-1] if is_archive else 1
    enrolled = [depth for depth in depths if chain[depth].is_enrolled]
    personal = [depth for depth in (default, *depths) if not is_generic_name(chain[depth].id)]
    return [*enrolled, *personal, default][0]


def _find_sections(parent: Node) -> list[Node]:
    """Return the directories below `parent` if they each hold students, and else none."""
    directories = parent.candidates
    if (
        len(directories) < 2
        or not all(d.children for d in directories)
        or parent.has_student_names()
    ):
        return []
    sections, evidence_count, is_certain = [], 0, False
    for directory in directories:
        node, nested_sections = _skip_generic_directories(directory), _find_sections(directory)
        sections += nested_sections or [node]
        has_class_name = bool(CLASS_NAME.fullmatch(directory.id))
        if nested_sections or node.has_student_names(1 if has_class_name else 2):
            evidence_count, is_certain = evidence_count + 1, True
        elif _can_hold_students(node, directory.id):
            evidence_count += has_class_name or node.has_classmates(2)
            is_certain |= has_class_name or node.has_classmates(_MIN_SECTION_SIZE)
        else:
            return []
    # Names that recur, such as `ridge/` and `lasso/`, are the parts of every submission.
    ids = [child.id for section in sections for child in section.candidates]
    are_ids_distinct = 2 * len(set(ids)) > len(ids)
    # Two directories with the same answer may be one student's two versions.
    min_count = len(directories) / 2 if is_certain else len(directories)
    return sections if are_ids_distinct and evidence_count >= min_count else []


def _skip_generic_directories(node: Node) -> Node:
    """Descend through the directories such as `hw1/` that are the only child of `node`."""
    while (
        len(node.children) == 1
        and (child := node.children[0]).children
        and is_generic_name(child.id)
    ):
        node = child
    return node


def _can_hold_students(node: Node, section_name: str) -> bool:
    """Files directly in `node` are one student's, unless `section_name` names a class."""
    children = node.candidates
    if not (CLASS_NAME.fullmatch(section_name) or all(child.is_directory for child in children)):
        return False
    return bool(children) and len(exclude_coursework(children, section_name)) == len(children)


def _reject_duplicate_ids(directories: list[Node]) -> None:
    """Two students with one id in different `directories` must not be merged."""
    paths: dict[str, tuple[str, ...]] = {}
    for directory in directories if len(directories) > 1 else ():
        for child in directory.children:
            if (other := paths.setdefault(child.id, child.path))[:-1] != directory.path:
                message = _("{one} and {other} have the same id. Rename or remove one of them.")
                raise InputError(message.format(one="/".join(other), other="/".join(child.path)))
