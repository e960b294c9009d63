"""Verify an exercise: right answers pass, and each declared mistake gets its own diagnosis."""

import contextlib
import copy
import dataclasses
from collections.abc import Iterator
from functools import partial

import numpy as np

from autograder.core.exercise import Answer, Exercise
from autograder.core.verdict import Verdict
from autograder.diagnosis.answer_key import AnswerKey
from autograder.diagnosis.attempt import Attempt
from autograder.diagnosis.violations import INPUT_CHANGED
from autograder.evaluation.degenerate_answers import generate_degenerate_answers
from autograder.evaluation.grader import Grader, SubmissionGrader
from autograder.evaluation.reference_key import ReferenceKey
from autograder.evaluation.scoring import score_attempt
from autograder.evaluation.submission_runner import ProgramRunner
from autograder.execution.protocol import Task, TaskResult
from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.observer import run_task
from autograder.execution.sandbox.runner import InProcessRunner
from autograder.execution.sandbox.runtime_patches import suppress_warnings_and_figures
from autograder.execution.sandbox.watchdog import Watchdog
from autograder.exercises.catalogue import load_course
from autograder.parsing import solution_source
from autograder.parsing.cells import Cell
from autograder.parsing.program import Program
from autograder.parsing.stub_source import build_stub

MISTAKE_SEED_COUNT = 20
"""Right answers are tried on every seed. Mistakes, which are many, on only this many."""


def grade_function(key: AnswerKey, answer: Answer) -> Verdict:
    """Grade `answer` against `key` in this process, as if a learner had written it."""
    # For a method of the exercise, its module stands for the learner's, so `off_limits` applies.
    function = type(key.exercise).cases if isinstance(answer, partial) else answer

    def run_without_overrides(task: Task) -> TaskResult:
        namespace = Namespace(getattr(function, "__globals__", {}))
        return run_task(dataclasses.replace(task, overrides={}), answer, namespace, Watchdog())

    with np.errstate(all="ignore"):
        return score_attempt(Attempt(key, run_without_overrides))


def grade_declared_mistakes(exercise: Exercise, seed: int) -> dict[str, Verdict]:
    """Return the verdict on each mistake of `exercise` with the cases of `seed`, by mistake id."""
    key = ReferenceKey(exercise, seed)
    return {m.id: grade_function(key, key.build_implementation((m,))) for m in exercise.mistakes}


def find_defects(
    exercise: Exercise, seeds: range, others: tuple[Exercise, ...] = ()
) -> Iterator[str]:
    """Yield a description of each defect of `exercise`, whose answer may call those of `others`."""
    if not exercise.alternative_answers:
        yield "it has no @also_right answer"
    yield from (f"{m.id} has no advice in a docstring" for m in exercise.mistakes if not m.advice)
    yield from _find_unearned_credit(exercise)
    for seed in seeds:
        try:
            yield from (
                f"seed {seed}: {text}" for text in _find_wrong_verdicts(exercise, seed, others)
            )
        except RuntimeError as error:
            yield f"seed {seed}: {error}"


def _grade_source(grader: Grader, source: str) -> Verdict:
    program = Program(
        [Cell("workbook", f"{solution_source.build_preamble(grader.exercises)}\n{source}")]
    )
    runner = ProgramRunner(program, InProcessRunner())
    return SubmissionGrader(grader, runner).grade_exercise(grader.exercises[0])


def _find_unearned_credit(exercise: Exercise) -> Iterator[str]:
    """Yield the defects of `exercise` by which an answer that computes nothing earns points."""
    grader, key = Grader([exercise]), ReferenceKey(exercise, seed=0)
    stub = build_stub(exercise)
    if _grade_source(grader, stub).status != "not_attempted":
        yield "the stub counts as attempted"
    if exercise.starter:
        edited = _grade_source(grader, f"{stub}\n    unused = 0")
        if edited.score or edited.status == "passed" or not edited.mistakes:
            yield f"the starter must fail with a diagnosis and no credit: {edited.message}"
    answers = generate_degenerate_answers(key)
    # Not every answer can be called without its probe.
    with suppress_warnings_and_figures(), contextlib.suppress(Exception):
        value = exercise.answer(*copy.deepcopy(exercise.example.arguments).values())
        answers = {"a hard-coded example": lambda *args: copy.deepcopy(value)} | answers
    for description, answer in answers.items():
        if score := grade_function(key, answer).score:
            yield f"{description} earns {score} points"


def _find_wrong_verdicts(
    exercise: Exercise, seed: int, others: tuple[Exercise, ...]
) -> Iterator[str]:
    grader = Grader([exercise], seed)
    available = {other.id: other for other in (*load_course(), *others)}.values()
    source = solution_source.build_runnable_source(exercise)
    callees = [
        other for other in available if other.id != exercise.id and f" {other.id}(" in source
    ]
    definitions = map(solution_source.get_solution_source, [*callees, exercise])
    verdict = _grade_source(
        grader, "\n".join([solution_source.build_preamble(callees), *definitions])
    )
    if verdict.status != "passed":
        yield f"the reference fails when pasted into a workbook: {verdict.message}"
    for alternative in exercise.alternative_answers:
        answer = partial(alternative.implementation, exercise)
        if (verdict := grade_function(grader.get_answer_key(exercise), answer)).status != "passed":
            yield f"{alternative.implementation.__name__} is refused: {verdict.message}"
    verdicts = grade_declared_mistakes(exercise, seed) if seed < MISTAKE_SEED_COUNT else {}
    for mistake_id, verdict in verdicts.items():
        if [id_ for id_ in verdict.mistakes if id_ != INPUT_CHANGED] != [mistake_id]:
            yield f"{mistake_id} gets {verdict.mistakes or verdict.status}: {verdict.message}"
