"""Enumerate the combinations of declared mistakes that are worth comparing with an answer.

There are thousands, so the search has two stages: first the primary mistakes, which change the
first measurement, then the secondary ones, which change only the others.
"""

import itertools
from collections.abc import Iterator
from typing import Any

from autograder.core.mistakes import Mistake
from autograder.diagnosis.answer_key import MAX_COMBINATIONS, AnswerKey, CaseResult, Combination

# The most candidates in each stage. Library calls are slower than NumPy's, and plots are slowest.
_MAX_LIBRARY_CANDIDATES = 100
_MAX_PLOT_CANDIDATES = 20


def generate_candidates(key: AnswerKey, actual: CaseResult, index: int) -> Iterator[Combination]:
    """Yield combinations of two to four mistakes that may give `actual` on case `index`."""
    exercise, target = key.exercise, actual.fingerprint
    limit = _MAX_LIBRARY_CANDIDATES if exercise.needs else MAX_COMBINATIONS
    limit = _MAX_PLOT_CANDIDATES if exercise.kind == "draw" else limit

    def is_near(fingerprint: Any, expected: float) -> Any:
        return abs(fingerprint - expected) <= 20 * exercise.tolerance * (expected + 1)

    def get_fingerprint(*combination: Mistake) -> float:
        return key.get_result(combination, index).fingerprint

    mistakes = exercise.mistakes
    secondary = [m for m in mistakes if is_near(get_fingerprint(m), get_fingerprint())]
    primary = [mistake for mistake in mistakes if mistake not in secondary]
    composable = {mistake for mistake in mistakes if key.is_composable(mistake, index)}

    def generate_primary_matches() -> Iterator[Combination]:
        fingerprints = key.fingerprints[index, :limit]
        # Another worker may fill in entries meanwhile, so the mask is computed first.
        mask = ((fingerprints == 0) | is_near(fingerprints, target)).tolist()
        numbered = enumerate(_generate_combinations(primary, composable))
        for number, combination in itertools.compress(numbered, mask):
            fingerprints[number] = fingerprints[number] or get_fingerprint(*combination)
            if is_near(fingerprints[number], target):
                yield combination

    additions = [(), *itertools.combinations(secondary, 1), *itertools.combinations(secondary, 2)]
    candidates = (
        tuple(sorted(combination + addition, key=composable.__contains__))
        for combination in generate_primary_matches()
        for addition in additions
    )
    yield from itertools.islice((c for c in candidates if len(c) > 1 and c[1] in composable), limit)


def _generate_combinations(
    mistakes: list[Mistake], composable: set[Mistake]
) -> Iterator[Combination]:
    """Yield combinations of `mistakes` by length. Only `composable` ones follow another."""
    wrappers = [mistake for mistake in mistakes if mistake in composable]
    yield ()
    yield from itertools.combinations(mistakes, 1)
    yield from itertools.combinations(wrappers, 2)
    yield from itertools.product((m for m in mistakes if m not in composable), wrappers)
    yield from itertools.combinations(reversed(wrappers), 2)
    yield from itertools.combinations(wrappers, 3)
