"""Grade a submission, each exercise independently, so that one mistake costs points once."""

import dataclasses
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial

import numpy as np

from autograder.core.exercise import Exercise
from autograder.core.formatting import format_names
from autograder.core.i18n import _
from autograder.core.verdict import StudentResult, Verdict
from autograder.diagnosis.answer_key import AnswerKey
from autograder.diagnosis.attempt import Attempt, Diagnosis
from autograder.diagnosis.declared import match_single_mistake
from autograder.diagnosis.packages import diagnose_missing_package, find_missing_package
from autograder.evaluation import review
from autograder.evaluation.recorded import RecordedCourseExercise, RecordedExercise, RecordedKey
from autograder.evaluation.reference_key import ReferenceKey
from autograder.evaluation.scoring import build_verdict, is_passing, score_attempt
from autograder.evaluation.submission_runner import ProgramRunner, SubmissionRunner
from autograder.execution.host.launcher import Launcher
from autograder.execution.host.session import SandboxSession
from autograder.execution.protocol import ReferenceCode, Task, TaskResult
from autograder.exercises.catalogue import load_course
from autograder.parsing import solution_source
from autograder.parsing.program import Program
from autograder.parsing.stubs import find_misspelled_name

PRACTICE_SEED = 0
"""The seed of a learner's own checks."""


class Grader:
    """Grades any number of submissions on `exercises`, with cases from `seed`. Thread-safe."""

    def __init__(self, exercises: Sequence[Exercise], seed: int = PRACTICE_SEED) -> None:
        self.exercises, self._seed = list(exercises), seed
        # In teaching order. Those in `exercises` keep their adjusted settings.
        self._catalogue = list({e.id: e for e in [*load_course(), *exercises]}.values())
        self._catalogue_ids = [exercise.id for exercise in self._catalogue]
        self._keys: dict[str, AnswerKey] = {}
        self._lock = threading.Lock()

    def get_answer_key(self, exercise: Exercise) -> AnswerKey:
        """Return the key of `exercise`, which is built on first use."""
        with self._lock:
            if exercise.id not in self._keys:
                self._keys[exercise.id] = (
                    RecordedKey(exercise)
                    if isinstance(exercise, RecordedExercise)
                    else ReferenceKey(exercise, self._seed)
                )
            return self._keys[exercise.id]

    def preload_answer_keys(self) -> None:
        """Build every key now, so that forked workers share them."""
        for exercise in self.exercises:
            with suppress(Exception):  # It is raised again for each student whom it concerns.
                self.get_answer_key(exercise)

    def grade_program(self, student_id: str, program: Program, launcher: Launcher) -> StudentResult:
        """Grade `program` in a process from `launcher`."""
        imports = program.find_imports(self.exercises)
        with SandboxSession(launcher, program.files, imports) as session:
            submission = SubmissionGrader(self, ProgramRunner(program, session))
            verdicts = [submission.grade_exercise(exercise) for exercise in self.exercises]
        reason = next((v.message for v in verdicts if v.score is None and v.max_score), "")
        return StudentResult(student_id, sum(e.points for e in self.exercises), verdicts, reason)

    def locate_faults(
        self, result: StudentResult, program: Program, launcher: Launcher
    ) -> StudentResult:
        """Return `result`, which `grade_program` gave, with the faulty lines of `program`."""
        exercises = {exercise.id: exercise for exercise in self.exercises}
        verdicts = []
        for verdict in result.exercises:
            if verdict.is_wrong:
                exercise = exercises[verdict.id]
                imports = program.find_imports([exercise])
                # Edited code may damage its process, so each search gets a new one.
                with SandboxSession(launcher, program.files, imports) as session:
                    submission = SubmissionGrader(self, ProgramRunner(program, session))
                    verdict = submission.locate_faults(exercise, verdict)
            verdicts.append(verdict)
        return dataclasses.replace(result, exercises=verdicts)

    def list_earlier_exercises(self, exercise: Exercise) -> list[Exercise]:
        """Return the exercises whose answers the answer to `exercise` may call."""
        return self._catalogue[: self._catalogue_ids.index(exercise.id)]


class _SubstitutingRunner:
    """Adds substitutions to tasks, and caches inspections.

    Attempts refer to this and not to the `SubmissionGrader`, so no cycle keeps files in memory.
    """

    def __init__(self, runner: SubmissionRunner) -> None:
        self._runner = runner
        self._inspections: dict[str, TaskResult] = {}

    def run_task(
        self, exercise: Exercise, substitutions: Sequence[Exercise], task: Task
    ) -> TaskResult:
        if not task.cases:
            if exercise.id not in self._inspections:
                self._inspections[exercise.id] = self._runner.run_task(exercise, task)
            return self._inspections[exercise.id]
        if substitutions:
            code = {earlier.id: _compile_reference(earlier) for earlier in substitutions}
            is_private = _has_private(substitutions)
            task = dataclasses.replace(task, substitutions=code, has_private_code=is_private)
        return self._runner.run_task(exercise, task)


class SubmissionGrader:
    """Grades the one submission in `runner`, with the answer keys of `grader`."""

    def __init__(self, grader: Grader, runner: SubmissionRunner) -> None:
        self._grader, self._runner = grader, runner
        self._run_task = _SubstitutingRunner(runner).run_task
        self._attempts: dict[tuple[str, ...], Attempt] = {}
        self._has_passed: dict[str, bool] = {}

    def grade_exercise(self, exercise: Exercise) -> Verdict:
        """Return the verdict on the answer to `exercise`."""
        if not self._is_answered(exercise):
            return self._report_missing_answer(exercise)
        if module := find_missing_package(exercise):
            return build_verdict(exercise, "error", 0, [diagnose_missing_package(module)])
        with np.errstate(all="ignore"):
            verdict = self._evaluate_answer(exercise)
        self._has_passed[exercise.id] = verdict.status == "passed"
        return verdict

    def locate_faults(self, exercise: Exercise, verdict: Verdict) -> Verdict:
        """Return `verdict`, which is final, with the faulty lines of the answer to `exercise`.

        This runs edited code, so the runner must be a sandbox that grades nothing afterwards.
        """
        if not verdict.is_wrong:
            return verdict
        from autograder.evaluation.localization import add_locations  # Slow, and often not needed.

        with np.errstate(all="ignore"):
            substitutions = self._select_substitutions(exercise)
            attempt = self._get_attempt(exercise, substitutions)
            if attempt.raised_indices and not self._get_attempt(exercise).raised_indices:
                attempt, substitutions = self._get_attempt(exercise), []
            trusted_names = {name for name, has_passed in self._has_passed.items() if has_passed}
            trusted_names |= {earlier.id for earlier in substitutions}
            return add_locations(verdict, attempt, self._runner.program, trusted_names)

    def _evaluate_answer(self, exercise: Exercise) -> Verdict:
        """Return the verdict on `exercise`, unscored if the grader may have caused a failure."""
        substitutions = self._select_substitutions(exercise)
        attempt = self._get_attempt(exercise, substitutions)
        if attempt.task_result.status == "unfinished":
            return review.report_unfinished_setup(attempt)
        if substitutions:
            verdict = self._evaluate_with_reference(exercise, substitutions)
        else:
            verdict = score_attempt(attempt)
        if verdict.status == "passed":
            return verdict
        if names := self._find_withheld_dependencies(exercise):
            return review.report_withheld_dependencies(verdict, names)
        if _has_private(substitutions):  # Text from that run could quote a private answer.
            attempt = self._get_attempt(exercise)
        return review.apply_restrictions(verdict, attempt, self._runner.program)

    def _is_answered(self, exercise: Exercise) -> bool:
        """Whether `exercise` has an answer. For `cost = something()`, only a run can tell."""
        program, is_evident = self._runner.program, self._runner.has_answer(exercise)
        if (is_evident and exercise.id in program.definitions) or find_missing_package(exercise):
            return is_evident
        if not program.may_compute_answer(exercise):
            return is_evident
        result = self._inspect_answer(exercise)
        return result.status != "undefined" or (is_evident and exercise.id in result.unbound_names)

    def _inspect_answer(self, exercise: Exercise) -> TaskResult:
        task = dataclasses.replace(self._grader.get_answer_key(exercise).task, cases=[])
        return self._run_task(exercise, [], task)

    def _select_substitutions(self, exercise: Exercise) -> list[Exercise]:
        """Return the wrong or missing answers that `exercise` calls, unless it passes anyway.

        If it depends on an answer that has already failed, it is not run first to find that out.
        """
        failed_ids = {name for name, has_passed in self._has_passed.items() if not has_passed}
        uses_failed = failed_ids and failed_ids & self._runner.find_dependency_names(exercise)
        if not uses_failed and is_passing(self._get_attempt(exercise)):
            return []
        earlier_exercises = self._grader.list_earlier_exercises(exercise)
        candidates = [e for e in earlier_exercises if not isinstance(e, RecordedExercise)]
        return self._select_failing_callees(exercise, candidates)

    def _find_withheld_dependencies(self, exercise: Exercise) -> list[str]:
        """Return the wrong or missing answers that `exercise` calls, and that have no reference.

        An answer that itself waits for another may be right, so it is not listed.
        """
        earlier_exercises = self._grader.list_earlier_exercises(exercise)
        recorded = [e for e in earlier_exercises if isinstance(e, RecordedCourseExercise)]
        if not recorded:
            return []
        failing = self._select_failing_callees(exercise, recorded)
        causes = [
            e for e in failing if not (self._is_answered(e) and self._find_withheld_dependencies(e))
        ]
        return [earlier.id for earlier in causes or failing]

    def _select_failing_callees(
        self, exercise: Exercise, candidates: Sequence[Exercise]
    ) -> list[Exercise]:
        """Return the `candidates` that the answer to `exercise` calls, and that do not pass."""
        global_reads = self._inspect_answer(exercise).global_reads
        return [
            earlier
            for earlier in candidates
            if global_reads.get(earlier.id) in ("other", "undefined")
            and not find_missing_package(earlier)
            and not (self._is_answered(earlier) and self._is_passing(earlier))
        ]

    def _is_passing(self, exercise: Exercise) -> bool:
        """Whether the answer to `exercise` earns full marks, even if it was not assigned."""
        if exercise.id not in self._has_passed:
            self._has_passed[exercise.id] = any(
                is_passing(self._get_attempt(exercise, substitutions))
                for substitutions in (self._select_substitutions(exercise), ())
            )
        return self._has_passed[exercise.id]

    def _get_attempt(self, exercise: Exercise, substitutions: Sequence[Exercise] = ()) -> Attempt:
        """Run `exercise`, once, with the reference implementation of each of `substitutions`."""
        cache_key = exercise.id, *(earlier.id for earlier in substitutions)
        if cache_key not in self._attempts:
            run_task = partial(self._run_task, exercise, substitutions)
            self._attempts[cache_key] = Attempt(self._grader.get_answer_key(exercise), run_task)
        return self._attempts[cache_key]

    def _evaluate_with_reference(
        self, exercise: Exercise, substitutions: list[Exercise]
    ) -> Verdict:
        """Score `exercise` with `substitutions`, unless it does better without them."""
        attempt = self._get_attempt(exercise, substitutions)
        is_private = _has_private(substitutions)
        verdict = score_attempt(attempt)
        # If only the substituted run is right or has one declared mistake, its verdict stands.
        if verdict.status != "passed" and (
            is_private or not _is_recognized(attempt) or _is_recognized(self._get_attempt(exercise))
        ):
            original = score_attempt(self._get_attempt(exercise))
            # The learner's function of that name may be a helper with other parameters.
            is_incompatible = (original.status, verdict.status) == ("failed", "error")
            is_worse = (verdict.score or 0) < (original.score or 0)
            if is_incompatible or is_worse or verdict.message == original.message:
                return original
            if is_private:  # Text from that run could quote the private answer.
                verdict = dataclasses.replace(verdict, message=original.message, picture="")
        note = _(
            "It calls {names}, for which this work has no passing answer. The reference "
            "implementation was used in its place, so that does not affect this result."
        ).format(names=format_names(earlier.id for earlier in substitutions))
        return dataclasses.replace(verdict, message=f"{verdict.message}\n{note}")

    def _report_missing_answer(self, exercise: Exercise) -> Verdict:
        if cell := self._runner.program.find_unexecuted_answer(exercise):
            return review.report_unexecuted_definition(exercise, exercise.id, cell, "not_attempted")
        if enclosing_name := self._runner.program.find_enclosing_name(exercise):
            return review.report_nested_definition(exercise, enclosing_name)
        diagnoses = []
        if name := find_misspelled_name(exercise.id, self._runner.list_function_names()):
            advice = _("You define `{name}`. Did you mean `{id}`? The name must match exactly.")
            diagnoses.append(Diagnosis("misspelt-name", advice.format(name=name, id=exercise.id)))
        return build_verdict(exercise, "not_attempted", 0, diagnoses)


def _has_private(exercises: Sequence[Exercise]) -> bool:
    return any(exercise.is_private for exercise in exercises)


def _is_recognized(attempt: Attempt) -> bool:
    """Whether `attempt` raises nothing, and is right or has exactly one declared mistake."""
    is_complete = attempt.task_result.status == "done" and not attempt.raised_indices
    return is_complete and (not attempt.wrong_indices or bool(match_single_mistake(attempt)))


@cache
def _compile_reference(exercise: Exercise) -> bytes:
    return ReferenceCode(solution_source.build_runnable_source(exercise))
