"""Convert MyST to the Markdown that Jupyter renders."""

import re
import textwrap

from autograder.core.exercise import translate_block
from autograder.core.i18n import _
from autograder.exercises.catalogue import select_exercises
from autograder.handouts.workbooks import format_example, list_hints
from autograder.parsing.stub_source import build_stub
from book.extensions.code_translation import translate_solution
from book.extensions.exercise import format_exercise_number, get_withheld_notice
from book.extensions.prose import find_directives
from book.extensions.quiz import parse_quiz

_DIRECTIVE_OPTIONS = re.compile(r"\A(:[\w-]+:.*\n)+")
_PAGE_LINK = re.compile(r"\[([^\]]+)\]\(\w+\.(md|ipynb)(#[^)]*)?\)")


def convert_myst(markdown: str) -> str:
    """Return `markdown` with each directive expanded, and without links to the site's pages."""
    lines = markdown.split("\n")
    for name, argument, body, line_slice in reversed(list(find_directives(markdown))):
        content = _DIRECTIVE_OPTIONS.sub("", body).strip()
        lines[line_slice] = ["", _expand_directive(name, argument, content), ""]
    return _PAGE_LINK.sub(r"\1", "\n".join(lines)).strip()


def _expand_directive(name: str, argument: str, body: str) -> str:
    match name:
        case "exercise":
            return _format_exercise(argument)
        case "implementation" | "feedback" if notice := get_withheld_notice(argument):
            return _format_blockquote("", notice)
        case "implementation":
            return f"```python\n{translate_solution(*select_exercises(argument))}\n```"
        case "quiz":
            return _format_quiz(body)
        case "play":
            return _format_blockquote(_("A figure to play with, on the website"), body)
        case "dropdown":
            return _format_details(argument, body)
        case "admonition":
            return _format_blockquote(argument, body)
    return _format_blockquote("", f"{argument}\n{body}")


def _format_blockquote(title: str, body: str) -> str:
    heading = f"**{title}**\n\n" if title else ""
    return textwrap.indent(heading + convert_myst(body), "> ", lambda line: True)


def _format_details(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{convert_myst(body)}\n\n</details>"


def _format_quiz(body: str) -> str:
    question, options = parse_quiz(body)
    choices = "\n".join(f"- **{option.letter}** {option.text}" for option in options)
    answers = "\n".join(f"- **{o.letter}** {o.verdict} {o.explanation}" for o in options)
    heading = f"**{_('Check your understanding')}**"
    return "\n\n".join([heading, question, choices, _format_details(_("Answer"), answers)])


def _format_exercise(exercise_id: str) -> str:
    (exercise,) = select_exercises(exercise_id)
    paragraphs = [
        f"### {format_exercise_number(exercise)} · {translate_block(exercise.title)}",
        translate_block(exercise.statement),
        format_example(exercise),
        f"```python\n{build_stub(exercise)}\n```",
        _("Write and check `{name}` in this chapter's workbook.").format(name=exercise_id),
        *(_format_details(label, hint) for label, hint in list_hints(exercise)),
    ]
    return "\n\n".join(filter(None, paragraphs))
