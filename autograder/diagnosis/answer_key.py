"""What a diagnosis rule can ask of an answer key. `evaluation` has the implementations."""

import marshal
import math
import mmap
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from autograder.core.case import Case
from autograder.core.comparison import compute_l1_norm, values_match
from autograder.core.exercise import Answer, Exercise, Measurements
from autograder.core.mistakes import Mistake
from autograder.execution.protocol import Cases, Failure, Observation, Task

type Combination = tuple[Mistake, ...]
"""Mistakes, each applied to the one before it. The empty combination is the reference."""

MAX_COMBINATIONS = 1000
"""The most combinations that a search enumerates for one case."""
# An exercise measures whatever a wrong answer returns, such as an empty array.
warnings.filterwarnings("ignore", category=RuntimeWarning, module=r"autograder\.exercises\.")


@dataclass
class CaseResult:
    """The `observation` of one case, and its `measurements` if it has the expected form."""

    observation: Observation
    measurements: Measurements | None

    @property
    def failure(self) -> Failure | None:
        """The exception that the case raised, if any."""
        return self.observation.failure

    @cached_property
    def fingerprint(self) -> float:
        """A finite, nonzero number that is equal for results whose first measurements match."""
        measurements = self.measurements
        first = next(iter(measurements.values())) if measurements else self.observation.value
        norm = compute_l1_norm(first)
        return norm if 0 < norm < math.inf else math.ulp(0)


class AnswerKey(ABC):
    """The cases of `exercise`, and the results of the reference and of each mistake on them.

    Feedback may show `public_cases`, and never `grading_cases`.
    """

    is_recorded = False
    """Whether the key holds only results, so that no implementation can be run or read."""

    def __init__(
        self, exercise: Exercise, public_cases: list[Case], grading_cases: list[Case]
    ) -> None:
        self.exercise = exercise
        self.cases, self.public_count = [*public_cases, *grading_cases], len(public_cases)
        self.task = Task(
            exercise.id,
            Cases(case.arguments for case in self.cases),
            marshal.dumps(exercise.observe.__code__),
            exercise.seconds,
            exercise.needs,
            exercise.off_limits,
            count_lines=exercise.kind == "vectorise",
        )
        """All that the submission's process receives."""
        shared_memory = mmap.mmap(-1, 8 * MAX_COMBINATIONS * len(self.cases))
        self.fingerprints = np.frombuffer(shared_memory).reshape(-1, MAX_COMBINATIONS)
        """By case and combination, or 0 if not computed yet. Forked workers share the array."""
        self.expected = [self._measure_reference(index) for index in range(len(self.cases))]

    @property
    def has_source(self) -> bool:
        """Whether the fault search may read and run the source of the right answers."""
        return not (self.exercise.is_private or self.is_recorded)

    @abstractmethod
    def get_result(self, combination: Combination, index: int) -> CaseResult:
        """Return the result of the reference with the mistakes `combination` on case `index`."""

    @abstractmethod
    def get_perturbed_result(self, index: int, name: str, value: Any) -> CaseResult:
        """Return the reference's result on case `index` with `value` for the argument `name`."""

    @abstractmethod
    def is_composable(self, mistake: Mistake, index: int) -> bool:
        """Whether `mistake` uses its base on case `index`, and so can be applied to another."""

    @abstractmethod
    def run_implementation(self, answer: Answer, arguments: dict[str, Any]) -> Observation:
        """Observe `answer`, which is the course's own code, on `arguments`."""

    def batch_runs(self) -> AbstractContextManager[None]:
        """Return a context in which many calls of `get_result` are faster."""
        return nullcontext()

    def measure_observation(self, observation: Observation, index: int) -> CaseResult:
        """Return `observation`, which is of case `index`, with its measurements."""
        if observation.failure:
            return CaseResult(observation, None)
        try:
            measurements = self.exercise.measure(observation.value, self.cases[index])
        except Exception:  # The value has the wrong form, which a diagnosis rule reports.
            return CaseResult(observation, None)
        return CaseResult(observation, measurements)

    def is_equal(self, actual: Any, expected: Any) -> bool:
        """Whether `actual` matches `expected`, with the exercise's tolerance and shape rule."""
        return values_match(actual, expected, self.exercise.tolerance, self.exercise.strict_shape)

    def is_measurement_correct(self, name: str, results: Sequence[CaseResult]) -> bool:
        """Whether `results` have the expected value for the measurement `name`."""
        return all(
            result.measurements is not None
            and self.is_equal(result.measurements.get(name), expected[name])
            for result, expected in zip(results, self.expected, strict=True)
            if name in expected
        )

    def is_same_result(self, actual: CaseResult, known: CaseResult, compare_messages: bool) -> bool:
        """Whether `actual` matches `known`, with exception texts if `compare_messages`."""
        if actual.failure and known.failure:
            return actual.failure.exception_type == known.failure.exception_type and (
                not compare_messages or actual.failure.message == known.failure.message
            )
        if actual.failure or known.failure:
            return False
        if actual.measurements is None or known.measurements is None:
            return actual.measurements is known.measurements and self.is_equal(
                actual.observation.value, known.observation.value
            )
        return self.is_equal(actual.measurements, known.measurements)

    def _measure_reference(self, index: int) -> Measurements:
        result = self.get_result((), index)
        if result.measurements is None:
            cause = result.failure or "`measure` raises an exception on its result"
            raise RuntimeError(
                f"the reference for {self.exercise.id} fails on case {index}: {cause}"
            )
        return result.measurements
