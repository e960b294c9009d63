"""Search for the edits that make an answer pass."""

import ast
import itertools
import time
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from autograder.core.comparison import to_float_array
from autograder.diagnosis.answer_key import CaseResult
from autograder.diagnosis.attempt import Attempt
from autograder.diagnosis.repair.candidates import generate_edits
from autograder.diagnosis.repair.fragments import load_right_answers
from autograder.diagnosis.repair.source import (
    Definition,
    Edit,
    EditKind,
    apply_edits,
    build_variant,
)
from autograder.diagnosis.repair.trace import Trace, instrument_definitions
from autograder.execution.protocol import Failure, Observation, Variant

type Repair = tuple[Edit, ...]

# The search is bounded by a count of edits, so that its result is reproducible.
_MAX_NUMPY_EDITS, _MAX_LIBRARY_EDITS, _MAX_PLOT_EDITS = 5000, 2500, 400
_MAX_SECONDS = 40
"""A backstop for slow code, which the count of edits does not bound."""
_BATCH_SIZE = 32
# The search ends when the edits cost this much more than the first repair.
_COST_MARGIN, _EXCEPTION_COST_MARGIN, _GENERAL_EDIT_COST_MARGIN = 0.85, 1.25, 0.55
_DECLARED_MISTAKE_PROGRESS = 4.5
_MAX_TOTAL_JUMPS = 600_000
_JUMPS_PER_TIMEOUT, _LIBRARY_JUMP_WEIGHT = 15_000, 3
_MAX_ABORTS = 16
_MAX_REPAIRS = 16
_MAX_PARTIAL_REPAIRS = 5
_MIN_JUMP_COUNT, _MAX_JUMP_COUNT = 400, 100_000


class SearchAbortedError(Exception):
    """An edit ended the process, or ran out of time outside the learner's own loops."""


class RepairSearch:
    """Edits `definitions`, which are the code of the failing `attempt`.

    `fallback_source` defines the names that code from a right answer may use.
    """

    def __init__(
        self, attempt: Attempt, definitions: list[Definition], fallback_source: str
    ) -> None:
        self._attempt, self._key, self._definitions = attempt, attempt.key, definitions
        self._fallback_source, exercise = fallback_source, attempt.exercise
        self._max_edits = _MAX_LIBRARY_EDITS if exercise.needs else _MAX_NUMPY_EDITS
        self._max_edits = _MAX_PLOT_EDITS if exercise.kind == "draw" else self._max_edits
        mutated = [i for i, r in enumerate(attempt.results) if r.observation.mutated_arguments]
        failing = attempt.wrong_indices or mutated or [0]
        self.allows_mutation = bool(attempt.wrong_indices and mutated)
        # The round numbers of case 0 let many wrong edits through.
        self.case_index = next((i for i in failing if 0 < i < self._key.public_count), failing[0])
        self.checks_properties = bool(attempt.wrong_indices) and attempt.fails_only_properties
        self._max_jump_count = _MAX_JUMP_COUNT
        self.right_answers = load_right_answers(self._key, self.case_index)
        self._abort_count, self._deadline = 0, time.monotonic() + _MAX_SECONDS
        self._total_jumps = 0
        self._partial_repairs: list[tuple[float, Edit]] = []

    def is_raising_line(self, edit: Edit) -> bool:
        """Whether `edit` is on the line at which the unedited answer raises an exception."""
        failure = self._attempt.results[self.case_index].failure if self._attempt.results else None
        statement = edit.definition.statement
        position = f"{statement.location}, line {statement.line - 1 + edit.statement.lineno}:"
        return failure is not None and failure.traceback.rpartition("\n")[2].startswith(position)

    def calls_helper(self, node: ast.AST) -> bool:
        """Whether `node` calls one of the edited definitions, in which the fault may lie."""
        calls = (child.func for child in ast.walk(node) if isinstance(child, ast.Call))
        names = {function.id for function in calls if isinstance(function, ast.Name)}
        return any(names & definition.statement.bound_names for definition in self._definitions)

    def find_repairs(self) -> list[Repair]:
        """Return single edits that make every case pass or, failing that, pairs of edits."""
        (original,) = self._run_variants([()], [self.case_index])
        if self._is_correct(original, self.case_index):  # Only `fallback_source` was missing.
            return []
        is_finished = original.line_count <= _MAX_JUMP_COUNT
        jump_count = original.line_count * is_finished
        if original.failure and 0 not in self._attempt.raised_indices and is_finished:
            # The exception cut the loops short, so the example shows their length.
            jump_count = max(jump_count, self._run_variants([()], [0])[0].line_count)
        self._max_jump_count = _MIN_JUMP_COUNT + 4 * jump_count
        uses_torch = "torch" in self._attempt.exercise.needs
        generated = generate_edits(self._definitions, self.trace, self.right_answers, uses_torch)
        singles, edits_again = itertools.tee(itertools.islice(generated, self._max_edits))
        progress = self._measure_progress(original)
        if repairs := self._search_candidates(((edit,) for edit in singles), progress):
            return repairs
        second_edits = list(itertools.islice(edits_again, self._max_edits // 3))
        partial_repairs = sorted(self._partial_repairs, key=lambda item: -item[0])
        best_by_node: dict[object, Edit] = {}
        for _progress, edit in partial_repairs[:50]:
            best_by_node.setdefault(edit.node, edit)
        firsts = list(best_by_node.values())
        for first in firsts[: 2 if self._attempt.exercise.kind == "draw" else _MAX_PARTIAL_REPAIRS]:
            pairs = ((first, second) for second in second_edits if not second.overlaps(first))
            if repairs := self._search_candidates(pairs, np.inf):
                return repairs
        return []

    @cached_property
    def trace(self) -> Trace:
        """The trace of the unedited code on the case `case_index`."""
        return self.trace_repairs([()])[0]

    def trace_repairs(self, repairs: Sequence[Repair], index: int | None = None) -> list[Trace]:
        """Return the trace of the code with each of `repairs`, on the case `index`."""
        versions = [self._build_definitions(repair) for repair in repairs]
        variants = [build_variant(instrument_definitions(version)) for version in versions]
        observations = self._run_variants(variants, [self.case_index if index is None else index])
        return [
            Trace(version, observation.value if isinstance(observation.value, list) else [])
            for version, observation in zip(versions, observations, strict=True)
        ]

    def _build_definitions(self, repair: Repair) -> list[Definition]:
        sources = apply_edits(repair)
        return [
            Definition(d.statement._replace(source=sources[d]), d.module_name)
            if d in sources
            else d
            for d in self._definitions
        ]

    def _search_candidates(self, candidates: Iterable[Repair], min_progress: float) -> list[Repair]:
        """Return the `candidates` that pass. Remember those that exceed `min_progress`."""
        repairs: list[Repair] = []

        def is_competitive(candidate: Repair) -> bool:
            return not repairs or candidate[-1].cost <= self._get_max_cost(repairs[0][-1])

        competitive = itertools.takewhile(is_competitive, candidates)
        for batch in itertools.batched(competitive, _BATCH_SIZE, strict=False):
            if self._total_jumps > _MAX_TOTAL_JUMPS or time.monotonic() > self._deadline:
                break
            variants = [build_variant(apply_edits(candidate)) for candidate in batch]
            observations = self._screen_variants(variants)
            self._total_jumps += sum(map(self._measure_work, observations))
            for candidate, variant, observation in zip(batch, variants, observations, strict=True):
                if self._is_correct(observation, self.case_index) and self._passes_all_cases(
                    variant
                ):
                    repairs.append(candidate)
                elif (
                    min_progress < np.inf
                    and not repairs
                    and (progress := self._measure_progress(observation)) > min_progress
                ):
                    self._partial_repairs.append((progress - candidate[0].cost / 4, candidate[0]))
            if len(repairs) >= _MAX_REPAIRS:
                break
        return repairs

    def _get_max_cost(self, edit: Edit) -> float:
        """Return the cost up to which an edit may outrank or dispute `edit`, the first repair."""
        if self._attempt.raised_indices:  # A cheap edit often only works around an exception.
            return edit.cost + _EXCEPTION_COST_MARGIN
        # No rival can dispute the description of these kinds.
        is_general = edit.kind in (EditKind.MISSING_STEP, EditKind.EXPRESSION)
        return edit.cost + (_GENERAL_EDIT_COST_MARGIN if is_general else _COST_MARGIN)

    def _measure_work(self, observation: Observation) -> int:
        """Return the cost of the run behind `observation`, in jumps of NumPy code."""
        is_stopped = (
            observation.failure and observation.failure.exception_type == "TimeLimitExceeded"
        )
        if is_stopped and observation.line_count <= self._max_jump_count:
            return _JUMPS_PER_TIMEOUT
        return observation.line_count * (
            _LIBRARY_JUMP_WEIGHT if self._attempt.exercise.needs else 1
        )

    def _screen_variants(self, variants: list[Variant]) -> list[Observation]:
        """Run `variants` on one case. Bisect them if one hangs in a library or ends the process."""
        try:
            return self._run_variants(variants, [self.case_index])
        except SearchAbortedError as error:
            self._abort_count += 1
            if self._abort_count > _MAX_ABORTS or time.monotonic() > self._deadline:
                raise
            if len(variants) == 1:
                return [Observation(failure=Failure(str(error), ""))]
        middle = len(variants) // 2
        return self._screen_variants(variants[:middle]) + self._screen_variants(variants[middle:])

    def _passes_all_cases(self, variant: Variant) -> bool:
        indices = [index for index in range(len(self._key.cases)) if index != self.case_index]
        # Most edits that fail do so on a case that the original fails.
        indices.sort(key=lambda index: index not in self._attempt.wrong_indices)
        return all(
            self._is_correct(observation, index)
            for group in filter(None, (indices[:1], indices[1:]))
            for index, observation in zip(
                group, self._run_variants([variant], group, _MAX_JUMP_COUNT), strict=True
            )
        )

    def _is_correct(self, observation: Observation, index: int) -> bool:
        if observation.failure or (observation.mutated_arguments and not self.allows_mutation):
            return False
        measurements = self._key.measure_observation(observation, index).measurements
        return self._key.is_equal(measurements, self._key.expected[index])

    def _measure_progress(self, observation: Observation) -> float:
        """Return how close `observation` is to the expected result, from 0 for an exception."""
        if observation.failure:
            return 0
        result: CaseResult = self._key.measure_observation(observation, self.case_index)
        if result.measurements is None:
            return 0.5
        if any(abs(result.fingerprint - f) < 1e-6 * f for f in self._mistake_fingerprints):
            return _DECLARED_MISTAKE_PROGRESS
        expected = self._key.expected[self.case_index]
        return 1 + sum(
            self._measure_similarity(result.measurements.get(n), expected[n]) for n in expected
        )

    @cached_property
    def _mistake_fingerprints(self) -> list[float]:
        """The results of the declared mistakes that keep credit, and so are nearly right."""
        mistakes = [mistake for mistake in self._attempt.exercise.mistakes if mistake.credit >= 0.5]
        results = [self._key.get_result((mistake,), self.case_index) for mistake in mistakes]
        right = self._key.get_result((), self.case_index).fingerprint
        return [
            r.fingerprint
            for r in results
            if r.measurements and not np.isclose(r.fingerprint, right)
        ]

    def _measure_similarity(self, actual: Any, expected: Any) -> float:
        if self._key.is_equal(actual, expected):
            return 4
        actual, expected = to_float_array(actual), to_float_array(expected)
        if actual is None or expected is None or not actual.size:
            return 0
        shared = _are_close(actual.ravel()[:50, None], expected.ravel()[:50]).any(axis=0)
        if actual.size != expected.size:
            return float(shared.mean())
        ratios = actual.ravel() / expected.ravel()
        is_proportional = ratios.size > 1 and ratios[0] != 0 and _are_close(ratios, ratios[0]).all()
        is_simple = ratios.size == 1 and _is_simple_ratio(float(ratios[0]))
        return 1 + 2 * max(float(shared.mean()), is_proportional, 0.7 * is_simple)

    def _run_variants(
        self, variants: list[Variant], indices: list[int], max_jump_count: int = 0
    ) -> list[Observation]:
        result = self._attempt.rerun_task(
            timeout_seconds=self._attempt.exercise.seconds / (1 if max_jump_count else 4),
            cases=[self._key.task.cases[index] for index in indices],
            variants=variants,
            max_jump_count=max_jump_count or self._max_jump_count,
            fallback_source=self._fallback_source,
        )
        if result.status != "done":
            raise SearchAbortedError(result.status)
        return result.observations


def _is_simple_ratio(ratio: float) -> bool:
    """Whether `ratio` is a fraction of small integers, as a missing constant or count gives."""
    multiples = ratio * np.arange(1, 25)
    return 0.01 < abs(ratio) < 100 and bool((abs(multiples - multiples.round()) < 1e-7).any())


def _are_close(actual: Any, expected: Any) -> Any:
    """Return `np.isclose` of finite `actual` and `expected`, in a tenth of its time."""
    return abs(actual - expected) <= 1e-8 + 1e-5 * abs(expected)
