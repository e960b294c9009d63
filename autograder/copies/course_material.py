"""What the course gives every student: the handout, and the published solution."""

import inspect
from dataclasses import dataclass, field

from autograder.copies.answers import Answer
from autograder.copies.features import (
    Feature,
    Features,
    extract_code_features,
    extract_prose_features,
    list_comments,
    split_words,
)
from autograder.core.exercise import Exercise
from autograder.core.i18n import LANGUAGES, translate_text
from autograder.core.questions import Question
from autograder.parsing.solution_source import get_solution_source
from autograder.parsing.stub_source import build_stub, list_stub_docstrings


@dataclass(frozen=True)
class CourseMaterial:
    """The handout and the published solution of one exercise or written question."""

    id: str
    is_prose: bool
    handout_words: str
    starter_features: frozenset[Feature] = frozenset()
    solutions: list[Answer] = field(default_factory=list)
    """The published solution with its comments in each language."""
    has_starter: bool = False
    feature_cache: dict[str, Features] = field(default_factory=dict)
    """What `extract_features` returned, by the `digest` of the answer."""

    def extract_features(self, answer: Answer) -> Features:
        """Return the features of `answer` that do not come from the handout."""
        if (digest := answer.digest) not in self.feature_cache:
            self.feature_cache[digest] = self._find_own_features(answer)
        return self.feature_cache[digest]

    def _find_own_features(self, answer: Answer) -> Features:
        extract = extract_prose_features if self.is_prose else extract_code_features
        return {
            feature: spans
            for feature, spans in extract(answer).items()
            if feature not in self.starter_features
            if feature.kind not in ("comment", "phrase") or feature.key not in self.handout_words
        }


def build_exercise_material(exercise: Exercise) -> CourseMaterial:
    """Return the material of `exercise`. A private one has no published solution."""
    stub = build_stub(exercise)
    texts = [inspect.cleandoc(text) for text in (exercise.statement, *exercise.hints)]
    texts += [exercise.title, stub, *list_stub_docstrings(exercise)]
    handout = " ".join(translate_text(text, code) for code in LANGUAGES for text in texts)
    return CourseMaterial(
        exercise.id,
        False,
        " ".join(split_words(handout)),
        frozenset(extract_code_features(Answer(stub))),
        [] if exercise.is_private else [_translate_solution(exercise, code) for code in LANGUAGES],
        bool(exercise.starter),
    )


def build_question_material(question: Question) -> CourseMaterial:
    """Return the material of `question`, which is its prompt."""
    prompt_features = frozenset(extract_prose_features(Answer(question.prompt)))
    return CourseMaterial(question.id, True, "", prompt_features)


def _translate_solution(exercise: Exercise, language: str) -> Answer:
    source = get_solution_source(exercise)
    for comment in list_comments(source):
        source = source.replace(f"# {comment}", f"# {translate_text(comment, language)}")
    return Answer(source)
