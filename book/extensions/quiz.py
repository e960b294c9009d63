"""The `{quiz} NAME` directive: a multiple-choice question with an explanation for each option."""

import re
import textwrap
from dataclasses import dataclass
from string import ascii_uppercase

from docutils import nodes
from sphinx.application import Sphinx

from autograder.core.i18n import _
from book.extensions.markup import MarkdownDirective, build_element
from book.extensions.prose import find_directives, list_segments


@dataclass(frozen=True)
class QuizOption:
    letter: str
    text: str
    is_correct: bool
    explanation: str

    @property
    def verdict(self) -> str:
        """The translated prefix of the explanation."""
        return _("Right.") if self.is_correct else _("Not quite.")


def parse_quiz(body: str) -> tuple[str, list[QuizOption]]:
    """Return the question and the options in `body`. Raise ValueError if it is malformed."""
    question, *parts = re.split(r"^- \[([ x])\] ", body, flags=re.MULTILINE)
    options = []
    for letter, checkbox, item in zip(ascii_uppercase, parts[::2], parts[1::2], strict=False):
        text, _separator, indented = item.partition("\n\n")
        if not (explanation := textwrap.dedent(indented).strip()):
            raise ValueError(f"Option {letter} needs an explanation, indented after a blank line.")
        options.append(QuizOption(letter, " ".join(text.split()), checkbox == "x", explanation))
    if not question.strip() or len(options) < 2:
        raise ValueError(f"A quiz needs a question and at least 2 options; it has {len(options)}.")
    if (correct_count := sum(option.is_correct for option in options)) != 1:
        raise ValueError(f"A quiz needs exactly one option marked [x]; it has {correct_count}.")
    return question.strip(), options


def read_answer_key(page: str) -> dict[str, str]:
    """Return the letter of the correct option of each quiz on `page`, by the quiz's name."""
    return {
        name: next(option.letter for option in parse_quiz(body)[1] if option.is_correct)
        for segment in list_segments(page)
        if "{quiz}" in segment  # Parsing every segment would take a tenth of a rebuild.
        for directive, name, body, _line_slice in find_directives(segment)
        if directive == "quiz"
    }


class QuizDirective(MarkdownDirective):
    """Radio buttons. CSS shows the explanation of the checked one, so no script is needed."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        name = self.arguments[0]
        try:
            question, options = parse_quiz("\n".join(self.content))
        except ValueError as error:
            raise self.error(f"Quiz {name}: {error}") from error
        quiz = build_element(
            f"div.quiz#quiz-{name}",
            build_element("p.label", _("Check your understanding")),
            build_element(f"div.question#question-{name}", *self.parse_blocks(question)),
            *map(self._build_option, options),
            role="radiogroup",
            aria_labelledby=f"question-{name}",
            data_quiz=name,
        )
        return [quiz]

    def _build_option(self, option: QuizOption) -> nodes.Node:
        label = build_element(
            "label",
            build_element(
                "input",
                type="radio",
                name=self.arguments[0],
                value=option.letter,
                autocomplete="off",
            ),
            build_element("span.letter", option.letter),
            build_element("span", *self.parse_line(option.text)),
        )
        paragraphs = self.parse_blocks(f"**{option.verdict}** {option.explanation}")
        explanation = build_element("div.explanation", *paragraphs)
        selector = "div.option.correct" if option.is_correct else "div.option"
        return build_element(selector, label, build_element("div", explanation, aria_live="polite"))


def setup(app: Sphinx) -> None:
    app.add_directive("quiz", QuizDirective)
