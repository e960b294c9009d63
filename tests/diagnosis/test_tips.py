"""A tip stays only if the faulty line has the code that it quotes."""

import pytest

from autograder.core.i18n import translate_text
from autograder.diagnosis.tips import remove_tips
from autograder.exercises.catalogue import load_course

MESSAGE = "f: not yet. It is wrong. Tip: `torch.rand` is uniform in `X`.\n  x = 'Tip: a'"


@pytest.mark.parametrize(
    ("faulty_line", "expected"),
    [
        ("X = torch.rand(m, n)", MESSAGE),
        ("X = torch.zeros(m, n)", "f: not yet. It is wrong.\n  x = 'Tip: a'"),
    ],
)
def test_a_tip_is_kept_only_if_it_quotes_the_faulty_line(faulty_line, expected):
    assert remove_tips(MESSAGE, [faulty_line]) == expected


def test_a_later_guess_is_dropped_from_a_corroborated_tip():
    message = "It is wrong. Tip: `== np.nan` is false. Another cause is a lost result."
    assert remove_tips(message, ["if x == np.nan:"]) == "It is wrong. Tip: `== np.nan` is false."


def test_the_chinese_advice_has_a_tip_wherever_the_english_has():
    marker = translate_text("Tip:", "zh")
    for advice in (mistake.advice for exercise in load_course() for mistake in exercise.mistakes):
        assert translate_text(advice, "zh").count(marker) == advice.count("Tip:"), advice
