"""The `{exercise} ID` and `{feedback} ID` directives."""

import inspect

from docutils import nodes
from sphinx.application import Sphinx

from autograder.core.exercise import Exercise, translate_block
from autograder.core.i18n import _
from autograder.diagnosis.packages import format_libraries
from autograder.exercises.catalogue import load_course
from autograder.handouts.workbooks import format_example, list_hints
from autograder.interactive import mark_cells
from autograder.parsing.stub_source import build_stub
from book.edition.colab import format_colab_link
from book.edition.settings import load_edition
from book.extensions.code_translation import translate_solution
from book.extensions.markup import MarkdownDirective, build_code_block, build_details, build_element
from book.extensions.pages import get_chapter_page


def format_exercise_number(exercise: Exercise) -> str:
    """Return a label such as "Exercise 2", from the position of `exercise` in its chapter."""
    siblings = [other for other in load_course() if other.chapter == exercise.chapter]
    return _("Exercise {number}").format(number=siblings.index(exercise) + 1)


def get_workbook_url(chapter: int) -> str:
    """Return the URL of the zip of the workbook of `chapter` and its data, relative to any page."""
    return f"workbooks/{get_chapter_page(chapter)}-workbook.zip"


def get_withheld_notice(exercise_id: str) -> str:
    """Return the Markdown that replaces the code of `exercise_id`, or "" if it is not withheld."""
    if exercise_id not in load_edition().withheld_ids:
        return ""
    return _("Your instructor has withheld the code of `{name}`.").format(name=exercise_id)


class ExerciseDirective(MarkdownDirective):
    """An exercise's statement, example, stub, hints and solution."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        exercise_id = self.arguments[0]
        exercise = next((e for e in load_course() if e.id == exercise_id), None)
        if exercise is None:
            raise self.error(f"No module of autograder/exercises declares {exercise_id!r}.")
        self.env.note_dependency(inspect.getfile(type(exercise)))
        self.env.note_dependency(str(exercise.answer_file))
        section = build_element(
            f"section.exercise#exercise-{exercise_id}",
            self._build_header(exercise),
            *self.parse_blocks(translate_block(exercise.statement)),
            *self.parse_blocks(format_example(exercise)),
            *self._build_answer_area(exercise),
            self._build_help(exercise),
            data_exercise=exercise_id,
        )
        return [section]

    def _build_header(self, exercise: Exercise) -> nodes.Node:
        difficulty = (_("Easy"), _("Medium"), _("Hard"))[exercise.level - 1]
        points = _("{points} point") if exercise.points == 1 else _("{points} points")
        label = build_element(
            "p.label",
            build_element("span", format_exercise_number(exercise)),
            build_element(f"span.level.level-{exercise.level}", difficulty),
            build_element("span", points.format(points=f"{exercise.points:g}")),
        )
        title = build_element("h3", *self.parse_line(translate_block(exercise.title)))
        return build_element("header", label, title)

    def _build_answer_area(self, exercise: Exercise) -> list[nodes.Node]:
        """Return the stub. `book.editor` makes it an editor where `exercise` can run."""
        stub = build_stub(exercise)
        editor = build_element("div.exercise-editor", build_element("pre", stub))
        if not exercise.needs:
            return [editor]
        editor["classes"].append("needs-kernel")
        instructions = _(
            "This one needs {libraries}, so it runs on your computer: [set up](setup.md) once, "
            'unzip <a href="{url}" download>the workbook</a>, open it and run `check({name})`.'
        ).format(
            libraries=format_libraries(exercise),
            url=get_workbook_url(exercise.chapter),
            name=exercise.id,
        )
        command = _("Or run `linreg serve`, and this page has its editor.")
        colab_link = format_colab_link(exercise.chapter)
        paragraphs = self.parse_blocks(f"{instructions}\n\n{command}\n\n{colab_link}")
        return [editor, build_element("div.exercise-local", build_code_block(stub), *paragraphs)]

    def _build_help(self, exercise: Exercise) -> nodes.Node:
        """Return the hints and the solution. CSS shows a hint once the previous one is open."""
        hints = [
            build_details("details.hint", label, *self.parse_blocks(text))
            for label, text in list_hints(exercise)
        ]
        if notice := get_withheld_notice(exercise.id):
            paragraph = build_element("p.withheld", *self.parse_line(notice))
            return build_element("div.exercise-help", *hints, paragraph)
        source = build_code_block(translate_solution(exercise))
        explanation = self.parse_blocks(translate_block(exercise.explanation))
        solution = build_details("details.solution", _("Worked solution"), source, *explanation)
        return build_element("div.exercise-help", *hints, solution)


class FeedbackDirective(MarkdownDirective):
    """The answer in the directive's body, and the autograder's feedback on it."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        answer = "\n".join(self.content)
        verdict = mark_cells({"": f"import numpy as np\n{answer}"}, self.arguments[0])
        feedback = build_element("div.sample-feedback", *self.parse_blocks(verdict.message))
        if notice := get_withheld_notice(self.arguments[0]):  # A near miss reveals the answer.
            return [build_element("p.withheld", *self.parse_line(notice)), feedback]
        return [build_code_block(answer), feedback]


def setup(app: Sphinx) -> None:
    app.add_directive("exercise", ExerciseDirective)
    app.add_directive("feedback", FeedbackDirective)
