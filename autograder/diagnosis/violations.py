"""Violations of an exercise's requirements, which cost points even if the results are right."""

from autograder.core.formatting import format_names
from autograder.core.i18n import _
from autograder.diagnosis.attempt import Attempt, Diagnosis

BORROWED_ANSWER = "borrowed-answer"
INPUT_CHANGED = "input-changed"
STILL_LOOPS = "still-loops"
OFF_LIMITS = "off-limits"
# A vectorised answer may execute this many more lines on the large case than on a small one.
_MAX_EXTRA_LINES = 200


def detect_mutated_arguments(attempt: Attempt) -> list[Diagnosis]:
    """Diagnose an `attempt` that modifies the caller's arrays."""
    mutated = {name for result in attempt.results for name in result.observation.mutated_arguments}
    if not (names := format_names(name for name in attempt.key.task.cases[0] if name in mutated)):
        return []
    advice = _(
        "Your function modifies the caller's {names}. `-=`, `/=` and assigning to an "
        "element all write into the array that was passed in, and `b = a` makes no copy: "
        "create a new array instead."
    )
    return [Diagnosis(INPUT_CHANGED, advice.format(names=names), 0.75)]


def detect_python_loop(attempt: Attempt) -> list[Diagnosis]:
    """Diagnose an `attempt` at a `vectorise` exercise that executes a line for each element."""
    line_counts = [result.observation.line_count for result in attempt.results]
    if line_counts[-1] <= min(line_counts) + _MAX_EXTRA_LINES:
        return []
    advice = _(
        "The values are right, but Python still runs a line for each element. Comprehensions, "
        "`np.vectorize` and `np.apply_along_axis` are loops too: operate on whole arrays."
    )
    return [Diagnosis(STILL_LOOPS, advice, 0)]


def diagnose_forbidden_call(name: str) -> Diagnosis:
    """Return the diagnosis for a call of `name`, which is "solutions" or in `off_limits`."""
    if name == "solutions":
        advice = _(
            "This uses the course's own `solutions` package, which earns nothing. Write it out."
        )
        return Diagnosis(BORROWED_ANSWER, advice, 0)
    advice = _(
        "You call `{name}`, which this exercise does not allow. Implement that step yourself."
    )
    return Diagnosis(OFF_LIMITS, advice.format(name=name))
