"""The answer key that runs the reference and the declared mistakes in this process."""

import pickle
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property, partial
from typing import Any, override

import numpy as np

from autograder.core.case import Case
from autograder.core.exercise import Answer, Exercise
from autograder.core.mistakes import Mistake
from autograder.diagnosis.answer_key import AnswerKey, CaseResult, Combination
from autograder.execution.protocol import Failure, Observation
from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.observer import import_modules, load_probe, observe_case
from autograder.execution.sandbox.runtime_patches import (
    patch_attributes,
    suppress_warnings_and_figures,
)
from autograder.execution.sandbox.watchdog import TimeLimitExceeded, Watchdog

# Figures, warning filters and torch's generator are global, so implementations run one at a time.
_RUN_LOCK = threading.RLock()
_WATCHDOG = Watchdog()


class ReferenceKey(AnswerKey):
    """The key of `exercise` with grading cases from `seed`. A mistake runs on its first use."""

    def __init__(self, exercise: Exercise, seed: int) -> None:
        self._results: dict[tuple[object, int], CaseResult] = {}
        self._composable: set[tuple[Mistake, int]] = set()
        self._is_batching = False
        with _RUN_LOCK:
            import_modules(exercise.needs)
            public_cases = [exercise.example, *_generate_cases(exercise, 0)]
            grading_cases = list(_generate_cases(exercise, 1, seed))
        super().__init__(exercise, public_cases, grading_cases)

    @override
    def get_result(self, combination: Combination, index: int) -> CaseResult:
        if (combination, index) not in self._results:
            answer = self.build_implementation(combination, index)
            observation = self.run_implementation(answer, self.task.cases[index])
            self._results[combination, index] = self.measure_observation(observation, index)
        return self._results[combination, index]

    @override
    def get_perturbed_result(self, index: int, name: str, value: Any) -> CaseResult:
        cache_key = (name, pickle.dumps(value)), index
        if cache_key not in self._results:
            arguments = self.task.cases[index] | {name: value}
            observation = self.run_implementation(self.exercise.answer, arguments)
            self._results[cache_key] = self.measure_observation(observation, index)
        return self._results[cache_key]

    @override
    def is_composable(self, mistake: Mistake, index: int) -> bool:
        self.get_result((mistake,), index)
        return (mistake, index) in self._composable

    @override
    @contextmanager
    def batch_runs(self) -> Iterator[None]:
        # An exercise with libraries may open figures, which must be closed after each run.
        batching = patch_attributes((self, "_is_batching", not self.exercise.needs))
        with _RUN_LOCK, suppress_warnings_and_figures(), batching:
            yield

    def build_implementation(self, combination: Combination, index: int | None = None) -> Answer:
        """Return the reference with `combination` applied, to be run on case `index` if given."""

        def get_base(mistake: Mistake, base: Answer) -> Answer:
            if index is not None and len(combination) == 1:
                self._composable.add((mistake, index))
            return base

        answer = self.exercise.answer
        for mistake in combination:
            answer = mistake.apply(self.exercise, partial(get_base, mistake, answer))
        return answer

    @override
    def run_implementation(self, answer: Answer, arguments: dict[str, Any]) -> Observation:
        call = partial(observe_case, self._probe, answer, arguments, Namespace({}))
        with _RUN_LOCK, nullcontext() if self._is_batching else suppress_warnings_and_figures():
            if answer is self.exercise.answer:
                return call()
            try:  # A combination of mistakes may never converge.
                return _WATCHDOG.run(call, 2 * self.exercise.seconds)
            except TimeLimitExceeded:
                return Observation(failure=Failure("TimeLimitExceeded", ""))

    @cached_property
    def _probe(self) -> Answer:
        return load_probe(self.task.probe)


def _generate_cases(exercise: Exercise, *seeds: int) -> Iterator[Case]:
    entropy = [zlib.crc32(exercise.id.encode()), *(seed % 2**64 for seed in seeds)]
    return exercise.cases(np.random.default_rng(entropy))
