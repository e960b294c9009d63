"""Grade one student's submission, whose answers may be in several files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.core.exercise import Exercise
from autograder.core.gradebook import format_points, sum_points
from autograder.core.i18n import _
from autograder.core.verdict import StudentResult, Verdict
from autograder.evaluation.grader import Grader
from autograder.evaluation.scoring import build_verdict
from autograder.execution.host.launcher import Launcher
from autograder.submissions.answer_files import AnswerFiles, SourceFile


def grade_answer_files(
    student_id: str, answers: AnswerFiles, grader: Grader, launcher: Launcher
) -> StudentResult:
    """Grade each file of `answers` on its own, and take each verdict from the file that has it."""
    exercises = grader.exercises
    sources = dict.fromkeys(source for group in answers.sources.values() for source in group)
    results = {s: grader.grade_program(student_id, s.program, launcher) for s in sources}
    reasons = [*answers.review_reasons, *(result.reason for result in results.values())]
    verdicts = []
    for index, exercise in enumerate(exercises):
        candidates = {s: results[s].exercises[index] for s in answers.sources[exercise.id]}
        if not candidates:
            verdicts.append(build_verdict(exercise, "not_attempted", 0))
        elif (
            exercise.points
            and len(candidates) > 1
            and _has_conflict(exercise.id, candidates, answers, exercises)
        ):
            verdicts.append(_build_conflict_verdict(candidates))
            message = _("`{name}` is defined differently in {files}. Remove all but one.")
            paths = ", ".join(source.file.path for source in candidates)
            reasons.append(message.format(name=exercise.id, files=paths))
        else:
            verdicts.append(next(iter(candidates.values())))
    reason = "\n".join(dict.fromkeys(filter(None, reasons)))
    verdicts = verdicts if sources or not reason else []
    return StudentResult(student_id, sum_points(exercises), verdicts, reason)


def describe_internal_error(error: Exception) -> str:
    """Return the reason for review when the grader itself raised `error`."""
    reason = _("The grader failed on this work, which is not the student's fault: {error}")
    return reason.format(error=f"{type(error).__name__}: {error}"[:300])


def _has_conflict(
    exercise_id: str,
    candidates: Mapping[SourceFile, Verdict],
    answers: AnswerFiles,
    exercises: Sequence[Exercise],
) -> bool:
    """Whether `candidates` differ in score, or in source within the files of one chapter.

    A later chapter's workbook often retypes an earlier answer in order to call it.
    """
    versions = {
        (max(e.chapter for e in exercises if source in answers.sources[e.id]), definition)
        for source in candidates
        if (definition := source.program.get_normalized_source(exercise_id))
    }
    scores = {verdict.score for verdict in candidates.values()}
    return len(scores) > 1 or len(versions) > len(dict(versions))


def _build_conflict_verdict(candidates: Mapping[SourceFile, Verdict]) -> Verdict:
    files = ", ".join(
        f"{source.file.path} ({format_points(verdict.score)} / {format_points(verdict.max_score)})"
        for source, verdict in candidates.items()
    )
    message = _("What each file's answer would earn: {files}.").format(files=files)
    first = next(iter(candidates.values()))
    return replace(first, status="error", score=None, mistakes=[], message=message, picture="")
