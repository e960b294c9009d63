"""A written question of an assignment, which a person marks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from autograder.core.i18n import translate_text

ANSWER_PREFIX = "answer_"
"""In a script, the answer to a question is the string named by this and the question's id."""


@dataclass(frozen=True)
class RubricItem:
    """A criterion, and the `points` that meeting it earns. Negative points are a deduction."""

    text: str
    points: float


@dataclass(frozen=True)
class Question:
    """A `prompt` in Markdown. The field names are keys of the assignment's file."""

    id: str
    prompt: str
    points: float
    rubric: tuple[RubricItem, ...] = ()

    @property
    def page_name(self) -> str:
        """The name of the marking page in the output directory."""
        return f"marking-{self.id}.html"

    def list_workbook_texts(self, language: str) -> list[str]:
        """Return the paragraphs of the prompt's cell in `language`, then the answer's label."""
        _ = partial(translate_text, code=language)
        return [
            "## " + _("Written question `{id}`").format(id=self.id),
            _("{points:g} points").format(points=self.points),
            self.prompt,
            "*"
            + _("Write your answer below, with formulas between dollar signs. A person marks it.")
            + "*",
            "**" + _("Your answer to `{id}`").format(id=self.id) + "**",
        ]

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Question:
        """Return the question in `values`, a valid table of `[[questions]]`."""
        rubric = tuple(RubricItem(**item) for item in values.get("rubric", ()))
        return cls(values["id"], values["prompt"].strip(), values["points"], rubric)
