"""The diagnosis `typed-in-count`, for each of the three kinds of evidence that show it."""

from autograder.core.i18n import _
from autograder.core.values import classify_value
from autograder.diagnosis.attempt import Attempt, Diagnosis

_ID = "typed-in-count"


def diagnose_count_literals(literals: list[str]) -> Diagnosis:
    """Return the diagnosis for an answer that passes once its `literals` follow the case."""
    advice = _(
        "The count {counts} is hard-coded in your function, so it works on one case only. "
        "Take the number of rows, columns or steps from the arguments."
    )
    return Diagnosis(_ID, advice.format(counts=", ".join(literals)), 0.5)


def diagnose_fixed_divisor(subject: str, count: int) -> Diagnosis:
    """Return the diagnosis for a result, named `subject`, that is always divided by `count`."""
    advice = _(
        "{subject} is divided by {count} whatever the number of rows. Tip: Take the count "
        "from the arguments."
    )
    return Diagnosis(_ID, advice.format(subject=subject, count=count), 0.5)


def detect_fixed_width(attempt: Attempt) -> list[Diagnosis]:
    """Diagnose an `attempt` that is right for one number of columns, and for no other."""
    cases, wrong = attempt.key.task.cases, attempt.wrong_indices
    correct = set(range(len(cases))) - set(wrong)
    if attempt.fails_only_properties:  # A quality tier often depends on the width.
        return []
    if len(correct) < 2 or len(wrong) < 3 or max(correct) < attempt.key.public_count:
        return []
    for name in cases[0]:
        if all(classify_value(case.get(name)) == "array2" for case in cases):
            widths = [case[name].shape[1] for case in cases]
            width = widths[min(correct)]
            if correct == {index for index, other in enumerate(widths) if other == width}:
                advice = _("Tip: You pass only the cases in which `{name}` has {width} column(s).")
                return [Diagnosis(_ID, advice.format(name=name, width=width), 0.25)]
    return []
