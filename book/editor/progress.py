"""The `{course-progress}` directive. `js/progress.js` fills in each status."""

from docutils import nodes

from autograder.core.exercise import Exercise, translate_block
from autograder.core.i18n import _, get_language
from autograder.exercises.catalogue import load_course
from book.extensions import pages
from book.extensions.markup import MarkdownDirective, build_element
from book.extensions.quiz import read_answer_key
from book.extensions.translation import translate_title


class ProgressDirective(MarkdownDirective):
    """A link to every exercise and quiz, grouped by page."""

    def run(self) -> list[nodes.Node]:
        self.env.note_dependency(__file__)
        sections = filter(None, map(self._build_section, pages.list_pages()))
        return [build_element("div.course-progress", *sections)]

    def _build_section(self, page: str) -> nodes.Node | None:
        """Return the list for `page`, or None if it has no exercise or quiz."""
        self.env.note_dependency(str(pages.get_source_path(page)))
        exercises = [e for e in load_course() if e.chapter == pages.get_chapter_number(page)]
        items = [self._build_exercise_item(exercise) for exercise in exercises]
        quiz_links = [
            build_element("a.badge", str(number), href=f"{page}.html#quiz-{name}", data_quiz=name)
            for number, name in enumerate(read_answer_key(page), start=1)
        ]
        if quiz_links:
            links = build_element("span.quiz-links", *quiz_links)
            items.append(build_element("li.quizzes", build_element("span", _("Quizzes")), links))
        if not items:
            return None
        number = f"{exercises[0].chapter} " if exercises else ""
        title = build_element("h2", number + translate_title(get_language(), page))
        count = build_element("p.progress-count")
        return build_element("section", title, count, build_element("ul", *items))

    def _build_exercise_item(self, exercise: Exercise) -> nodes.Node:
        title = self.parse_line(translate_block(exercise.title))
        link = build_element("a", *title, href=pages.get_exercise_url(exercise))
        if exercise.needs:
            badge = build_element("span.badge", _("On your computer"), data_kernel_for=exercise.id)
            return build_element("li", link, badge)
        return build_element("li", link, build_element("span.badge", data_for=exercise.id))
