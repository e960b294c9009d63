"""The page on which a person marks every answer to one written question."""

from collections.abc import Callable

from markupsafe import Markup

from autograder.core.checksums import compute_digest
from autograder.core.gradebook import Gradebook, escape_formula
from autograder.core.questions import Question
from autograder.reports.pages import render_template


def render_marking_page(
    gradebook: Gradebook, question: Question, render_text: Callable[[str], str]
) -> bytes:
    """Return the page for `question`. Its order of answers reveals no student of `gradebook`.

    `render_text` converts Markdown to safe HTML.
    """
    answers = []
    for record in gradebook.submitted_records:
        text = record.written_answers.get(question.id, "")
        adjustment = record.adjustments.get(question.id)
        adjustment = adjustment and (adjustment.replaced or adjustment)
        key = compute_digest(ascii((gradebook.seed, question.id, record.student.id)).encode())[:16]
        answers.append(
            {
                "key": key,
                # A draft in the browser is for this text, and for the mark that it then had.
                "draft_key": compute_digest(ascii((key, text, adjustment)).encode())[:16],
                "id": escape_formula(record.student.id),
                "html": Markup(render_text(text)),
                "adjustment": adjustment,
                "is_outdated": question.id in record.outdated_item_ids,
                "report_path": record.report_path,
            }
        )
    return render_template(
        "marking.html",
        title=gradebook.title,
        question=question,
        render_text=lambda text: Markup(render_text(text)),
        answers=sorted(answers, key=lambda answer: str(answer["key"])),
    )
