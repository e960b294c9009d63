"""Self-contained HTML reports: one for each student, and one for the class."""

import base64
import operator
import re
import sys
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, override

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined, compiler
from jinja2.bccache import Bucket
from markupsafe import Markup

from autograder.core.exercise import Exercise
from autograder.core.gradebook import Gradebook, Notice, StudentRecord, format_points
from autograder.core.i18n import _, get_language
from autograder.core.questions import Question
from autograder.core.verdict import Verdict
from autograder.exercises.catalogue import load_chapters, load_sections
from autograder.reports import class_statistics, feedback_text
from autograder.reports.markup import build_svg_data_url, render_inline_code
from autograder.reports.terminal import escape_control_characters


def render_student_report(
    record: StudentRecord,
    exercises: Sequence[Exercise],
    title: str,
    book_url: str = "",
    questions: Sequence[Question] = (),
) -> bytes:
    """Return the report on `record`. It holds neither the seed nor another student's data."""
    return render_template(
        "student.html",
        record=record,
        exercises={exercise.id: exercise for exercise in exercises},
        groups=_group_verdicts(record),
        questions=questions,
        title=title,
        book_url=book_url,
    )


def _group_verdicts(record: StudentRecord) -> dict[str, list[Verdict]]:
    """Return the verdicts of `record` by the part of the report that shows them."""
    groups: dict[str, list[Verdict]] = {
        "wrong": [],
        "not_attempted": [],
        "right": [],
        "dropped": [],
    }
    for verdict in record.result.exercises:
        if not verdict.max_score:
            group = "dropped"
        elif record.mark.item_scores[verdict.id] == verdict.max_score:
            group = "right"
        elif verdict.status == "not_attempted" and not (
            verdict.mistakes or verdict.id in record.adjustments
        ):
            group = "not_attempted"
        else:
            group = "wrong"
        groups[group].append(verdict)
    return groups


def build_exercise_url(book_url: str, exercise: Exercise, anchor: str = "") -> str:
    """Return the URL of `exercise`, or of `anchor` in its chapter, on the site at `book_url`."""
    prefix = "" if get_language() == "en" else f"{get_language()}/"
    page = load_chapters()[exercise.chapter].__name__.rpartition(".ch")[2]
    return f"{book_url.rstrip('/')}/{prefix}{page}.html#{anchor or f'exercise-{exercise.id}'}"


def render_class_report(
    gradebook: Gradebook, notices: Sequence[Notice], template: str = "class.html"
) -> bytes:
    """Return the instructor's report on `gradebook`, with `notices` at the top."""
    return render_template(
        template,
        gradebook=gradebook,
        notices=notices,
        distribution=class_statistics.compute_score_distribution(gradebook),
        exercise_statistics=class_statistics.summarize_exercises(gradebook),
        mistakes=class_statistics.rank_mistakes(gradebook),
    )


def render_template(template: str, **values: Any) -> bytes:
    """Return the page that `template` makes of `values`, in the current language."""
    page = _create_environment().get_template(template).render(values, language=get_language())
    return page.encode("utf-8", "replace")


class _BytecodeCache(FileSystemBytecodeCache):
    """Keeps compiled templates as Python keeps compiled modules: beside them, if it may."""

    @override
    def get_source_checksum(self, source: str) -> str:
        # The compiled code also depends on Jinja, and on the environment that this module creates.
        versions = [Path(path).stat().st_mtime_ns for path in (compiler.__file__, __file__)]
        return super().get_source_checksum(f"{versions}{source}")

    @override
    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            with suppress(OSError):
                super().dump_bytecode(bucket)


@cache
def _create_environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        bytecode_cache=_BytecodeCache(str(Path(__file__).parent / "__pycache__")),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        _=_,
        build_exercise_url=build_exercise_url,
        describe_adjustment=feedback_text.describe_adjustment,
        describe_penalty=feedback_text.describe_penalty,
        list_mark_notes=feedback_text.list_mark_notes,
        list_flags=class_statistics.list_flags,
        get_language=get_language,
        sections=load_sections(),
    )
    environment.filters.update(
        points=format_points,
        get_item=operator.getitem,
        code=lambda text: Markup(render_inline_code(text)),
        split_blocks=_split_blocks,
        printable=escape_control_characters,
        image=build_svg_data_url,
        script_hash=lambda script: base64.b64encode(sha256(script.encode()).digest()).decode(),
    )
    return environment


def _split_blocks(message: str, exercise_id: str) -> list[tuple[bool, str]]:
    """Split `message`, without its status sentence, into (is_indented, text) blocks."""
    body = re.sub(rf"\A{re.escape(exercise_id)}[:：][^.。]*[.。] ?", "", message)
    blocks = re.findall(r"^(?:  .*\n?)+|.+", body, re.MULTILINE)
    return [(block.startswith("  "), textwrap.dedent(block).rstrip()) for block in blocks]
