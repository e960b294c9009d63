"""The course's exercises, as text or as JSON."""

import json

from autograder.core.i18n import _
from autograder.exercises.catalogue import load_chapters, load_course


def format_course_json() -> str:
    """Return the id, chapter and points of each exercise."""
    rows = [{"id": e.id, "chapter": e.chapter, "points": e.points} for e in load_course()]
    return json.dumps(rows, indent=2)


def format_course_text() -> str:
    """Return each chapter's title, then a line for each of its exercises."""
    lines, id_width = [], max(len(exercise.id) for exercise in load_course())
    for number, chapter in load_chapters().items():
        lines.append(f"{number}. {_(chapter.TITLE)}")
        for exercise in (e for e in load_course() if e.chapter == number):
            points = _("{points:g} points").format(points=exercise.points)
            columns = f"{exercise.id:{id_width}}", f"{'*' * exercise.level:3}", points
            lines.append(f"   {'  '.join(columns)}  {_(exercise.title)}")
    return "\n".join(lines)
