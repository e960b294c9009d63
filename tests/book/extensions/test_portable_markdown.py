"""Directives are converted to Markdown that Jupyter renders."""

import pytest

from autograder.core.exercise import translate_block
from autograder.exercises.catalogue import select_exercises
from book.extensions import quiz
from book.extensions.portable_markdown import convert_myst

QUIZ = "Which?\n\n- [ ] This\n  one.\n\n  Too small.\n- [x] That.\n\n  It is $2^2$."


def test_quiz_answer_is_inside_details():
    question, answer = convert_myst(f"````{{quiz}} q\n{QUIZ}\n````").split("<details>")
    assert "- **A** This one.\n- **B** That." in question
    assert "Right" not in question
    assert "**B** Right. It is $2^2$." in answer


def test_an_exercise_has_its_statement_and_hints_but_no_answer():
    (cost,) = select_exercises("cost")
    text = convert_myst("```{exercise} cost\n```")
    assert all(translate_block(part) in text for part in (cost.statement, *cost.hints))
    assert "def cost(X, y, theta):" in text
    assert translate_block(cost.explanation) not in text


def test_nested_directives_are_expanded_and_code_is_unchanged():
    text = convert_myst(
        "````{dropdown} Why\n:open:\n```{note}\nSee [it](setup.md).\n```\n````\n```\nx\n```"
    )
    assert text == "<details><summary>Why</summary>\n\n> See it.\n\n</details>\n\n```\nx\n```"


@pytest.mark.parametrize(
    ("body", "expected_message"),
    [
        (QUIZ.replace("[x]", "[ ]"), "exactly one"),
        (QUIZ.replace("\n\n  Too small.", ""), "explanation"),
        (QUIZ.removeprefix("Which?"), "question"),
    ],
)
def test_malformed_quiz_raises_with_the_cause(body, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        quiz.parse_quiz(body)
