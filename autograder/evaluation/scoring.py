"""Turn an attempt into a verdict: its status, score and feedback."""

import dataclasses
import math
from collections.abc import Sequence

from autograder.core.exercise import Exercise
from autograder.core.i18n import _
from autograder.core.verdict import Status, Verdict
from autograder.diagnosis import violations
from autograder.diagnosis.attempt import Attempt, Diagnosis
from autograder.diagnosis.exceptions import diagnose_exception
from autograder.diagnosis.packages import MISSING_PACKAGE
from autograder.diagnosis.rules import diagnose_attempt
from autograder.evaluation import evidence
from autograder.evaluation.degenerate import is_degenerate
from autograder.execution.protocol import TaskResult

_MAX_MEASUREMENT_CREDIT = 0.75


def build_verdict(
    exercise: Exercise,
    status: Status,
    credit: float,
    diagnoses: Sequence[Diagnosis] = (),
    evidence_lines: Sequence[str] = (),
) -> Verdict:
    """Return a verdict with the fraction `credit` of the points of `exercise`.

    Its message gives the `status`, the advice of `diagnoses`, then `evidence_lines`.
    """
    heading = {
        "passed": _("{id}: passed."),
        "failed": _("{id}: not yet."),
        "error": _("{id}: stopped with an error."),
        "timeout": _("{id}: ran out of time."),
        "not_attempted": _("{id}: not attempted."),
    }[status].format(id=exercise.id)
    advice = [diagnosis.advice for diagnosis in diagnoses]
    lines = [" ".join([heading, *advice[:1]])]
    lines += [*(_("Also: {advice}").format(advice=text) for text in advice[1:]), *evidence_lines]
    ids = list(dict.fromkeys(diagnosis.id for diagnosis in diagnoses))
    # Rounding full marks would put the sum of 16.667 six times above the total of the points.
    points = exercise.points if credit == 1 else round(credit * exercise.points, 2)
    score = None if MISSING_PACKAGE in ids else points
    if status in ("failed", "error") and score is not None and exercise.section:
        lines.append(_("See section {section}.").format(section=exercise.section))
    return Verdict(exercise.id, status, score, exercise.points, ids, "\n".join(lines))


def is_passing(attempt: Attempt) -> bool:
    """Whether `attempt` earns full marks. This is much faster than `score_attempt`."""
    is_correct = attempt.task_result.status == "done" and not attempt.wrong_indices
    return is_correct and not _find_violations(attempt)


def score_attempt(attempt: Attempt) -> Verdict:
    """Return the verdict on `attempt`. Diagnosis may run the answer again."""
    exercise = attempt.exercise
    if attempt.task_result.status != "done":
        return _score_incomplete_task(exercise, attempt.task_result)
    if not attempt.wrong_indices:
        if diagnoses := _find_violations(attempt):
            return build_verdict(exercise, "failed", _compute_credit(attempt, diagnoses), diagnoses)
        return build_verdict(exercise, "passed", 1, (), evidence.describe_unusual_type(attempt))
    diagnoses = diagnose_attempt(attempt)
    corrected = (diagnoses and diagnoses[0].corrected_attempt) or attempt
    lines = evidence.describe_first_wrong_case(attempt)
    if not diagnoses and not attempt.raised_indices:
        lines.insert(0, evidence.describe_unknown_cause())
    if len(diagnoses) > 1:  # "Twice the expected result" is false beside a second mistake.
        lines.insert(0, _("Each of these causes is described as if it were the only one."))
    credit = _compute_credit(attempt if corrected.wrong_indices else corrected, diagnoses)
    if credit and corrected.wrong_indices and is_degenerate(corrected):
        credit = 0
        lines.append(
            _("No partial credit: each result is a constant, empty, or an unchanged argument.")
        )
    if mutations := violations.detect_mutated_arguments(attempt):
        diagnoses, credit = diagnoses + mutations, credit * (mutations[0].credit or 0)
    status: Status = "error" if attempt.raised_indices else "failed"
    verdict = build_verdict(exercise, status, credit, diagnoses, lines)
    return dataclasses.replace(verdict, picture=evidence.plot_first_difference(attempt))


def _find_violations(attempt: Attempt) -> list[Diagnosis]:
    return violations.detect_python_loop(attempt) + violations.detect_mutated_arguments(attempt)


def _compute_credit(attempt: Attempt, diagnoses: list[Diagnosis]) -> float:
    if attempt.exercise.kind in ("debug", "vectorise"):
        return 0
    credits = {d.id: d.credit for d in diagnoses if d.credit is not None}
    is_correct = attempt.is_correct_by_measurement.values()
    measurement_credit = min(sum(is_correct) / len(is_correct), _MAX_MEASUREMENT_CREDIT)
    declared_ids = {mistake.id for mistake in attempt.exercise.mistakes}
    if credits.keys() - declared_ids and attempt.wrong_indices and attempt.fails_only_properties:
        # The properties set the score, and a general diagnosis only explains it.
        limits = (credit for id_, credit in credits.items() if id_ in declared_ids or not credit)
        return min(measurement_credit, math.prod(limits))
    return math.prod(credits.values()) if credits else measurement_credit


def _score_incomplete_task(exercise: Exercise, result: TaskResult) -> Verdict:
    """Return the verdict where `result` ended before the last case of `exercise`."""
    if result.status == "timeout":
        advice = _(
            "One small case does not finish in {seconds:g} s, far longer than a plain loop needs. "
            "The usual cause is an infinite loop, whose condition never changes."
        ).format(seconds=exercise.seconds)
        lines = [advice, *evidence.indent_lines(result.detail)]
        return build_verdict(exercise, "timeout", 0, (), lines)
    if result.status == "off-limits":
        diagnosis = violations.diagnose_forbidden_call(result.detail)
        return build_verdict(exercise, "failed", 0, [diagnosis])
    if result.status == "crashed":
        text = {
            "threads": _("It started more threads than are allowed."),
            "files": _("It wrote more to disk than is allowed."),
        }.get(result.detail, _("It ended the whole process, by an exit or a crash ({status})."))
        return build_verdict(exercise, "error", 0, (), [text.format(status=result.detail)])
    if failure := result.unbound_names.get(exercise.id) or result.unbound_names.get("*"):
        diagnoses = diagnose_exception(failure, result.unbound_names, [])
        lines = evidence.describe_exception(failure, result)
        return build_verdict(exercise, "error", 0, diagnoses, lines)
    text = _("`{name}` is not a function once your work has run.").format(name=exercise.id)
    return build_verdict(exercise, "error", 0, (), [text])
