"""The input and the output of every diagnosis rule."""

import dataclasses
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from autograder.core.comparison import is_boolean
from autograder.diagnosis.answer_key import AnswerKey
from autograder.execution.protocol import Task, TaskResult


class Attempt:
    """One run of an answer on the cases of `key`, through `run_task`.

    `changes` replace fields of the key's task. Wrong results may overflow, so create and diagnose
    an attempt under `np.errstate(all="ignore")`.
    """

    def __init__(
        self, key: AnswerKey, run_task: Callable[[Task], TaskResult], **changes: Any
    ) -> None:
        self.key, self.exercise, self._run_task = key, key.exercise, run_task
        self.task = dataclasses.replace(key.task, **changes) if changes else key.task
        self.task_result = run_task(self.task)
        self.results = [
            key.measure_observation(observation, index)
            for index, observation in enumerate(self.task_result.observations)
        ]
        self.wrong_indices = [
            index
            for index, result in enumerate(self.results)
            if not key.is_equal(result.measurements, key.expected[index])
        ]
        """The cases with a wrong result or an exception. Public cases come first."""

    def create_variant(self, **changes: Any) -> Attempt:
        """Return an attempt of the same answer, with `changes` to the key's task."""
        return Attempt(self.key, self._run_task, **changes)

    def rerun_task(self, **changes: Any) -> TaskResult:
        """Run the answer again with `changes` to this attempt's task, and measure nothing."""
        return self._run_task(dataclasses.replace(self.task, **changes))

    def inspect_answer(self) -> TaskResult:
        """Return the answer's parameters and the globals that it reads, without calling it."""
        return self.rerun_task(cases=[])

    @property
    def raised_indices(self) -> list[int]:
        """The cases in which the answer raised an exception."""
        return [index for index, result in enumerate(self.results) if result.failure]

    @cached_property
    def is_correct_by_measurement(self) -> dict[str, bool]:
        """For each measurement's name, whether it is correct in every case."""
        names = dict.fromkeys(name for expected in self.key.expected for name in expected)
        return {name: self.key.is_measurement_correct(name, self.results) for name in names}

    @cached_property
    def wrong_measurement_names(self) -> list[str]:
        """The measurements that are wrong in at least one case."""
        return [
            name for name, is_correct in self.is_correct_by_measurement.items() if not is_correct
        ]

    @cached_property
    def fails_only_properties(self) -> bool:
        """Whether every wrong measurement is a boolean property, such as a quality tier.

        Many different results have such a property, so reaching it identifies no computation.
        """
        return self.exercise.id not in self.wrong_measurement_names and all(
            is_boolean(expected[name])
            for expected in self.key.expected
            for name in self.wrong_measurement_names
            if name in expected
        )


class Diagnosis(NamedTuple):
    """A cause that explains every case."""

    id: str
    advice: str
    credit: float | None = None
    """The fraction of the points that it keeps. With None, the correct measurements decide."""
    corrected_attempt: Attempt | None = None
    """The rerun without this cause, if a rerun proved it."""
