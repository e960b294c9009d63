"""The `{implementation} ID` directive: the source of an exercise's answer, from `solutions`."""

from docutils import nodes
from sphinx.application import Sphinx

from autograder.core.i18n import _
from autograder.exercises.catalogue import select_exercises
from book.extensions.code_translation import translate_solution
from book.extensions.exercise import get_withheld_notice
from book.extensions.markup import MarkdownDirective, build_code_block, build_element


class ImplementationDirective(MarkdownDirective):
    """The answer to the exercise that the argument names, in plain sight."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        exercise_id = self.arguments[0]
        (exercise,) = select_exercises(exercise_id)
        self.env.note_dependency(str(exercise.answer_file))
        label = build_element("p.label", _("The implementation"))
        source: nodes.Node = build_code_block(translate_solution(exercise))
        if notice := get_withheld_notice(exercise_id):
            source = build_element("p.withheld", *self.parse_line(notice))
        return [build_element(f"div.implementation#implementation-{exercise_id}", label, source)]


def setup(app: Sphinx) -> None:
    app.add_directive("implementation", ImplementationDirective)
