"""Rules that match an attempt against the exercise's declared mistakes."""

from collections.abc import Iterable

from autograder.core.i18n import _
from autograder.diagnosis.answer_key import Combination
from autograder.diagnosis.attempt import Attempt, Diagnosis
from autograder.diagnosis.combinations import generate_candidates


def match_single_mistake(attempt: Attempt) -> list[Diagnosis]:
    """Return the first declared mistake that has the same results as `attempt`."""
    return _find_first_match(attempt, ((mistake,) for mistake in attempt.exercise.mistakes))


def match_combined_mistakes(attempt: Attempt) -> list[Diagnosis]:
    """Return the fewest declared mistakes that together have the same results as `attempt`."""
    if not (indices := _list_wrong_value_indices(attempt)):  # Exceptions are too weak evidence.
        return []
    index = next(filter(None, indices), 0)  # The round numbers of case 0 hide many mistakes.
    with attempt.key.batch_runs():
        candidates = generate_candidates(attempt.key, attempt.results[index], index)
        return _find_first_match(attempt, candidates)


def match_first_result(attempt: Attempt) -> list[Diagnosis]:
    """Return the declared mistake that explains the first of the several results of `attempt`."""
    key, name = attempt.key, next(iter(attempt.is_correct_by_measurement))
    if name not in attempt.exercise.returns or attempt.is_correct_by_measurement[name]:
        return []
    for mistake in attempt.exercise.mistakes:
        if all(
            (known := key.get_result((mistake,), index).measurements)
            and actual.measurements
            and key.is_equal(actual.measurements[name], known[name])
            for index, actual in enumerate(attempt.results)
        ):
            # The other results differ from the mistake's, so the advice may be false of them.
            advice = _("In `{name}` alone: {advice}").format(name=name, advice=_(mistake.advice))
            return [Diagnosis(mistake.id, advice, mistake.credit / 2)]
    return []


def _list_wrong_value_indices(attempt: Attempt) -> list[int]:
    return [index for index in attempt.wrong_indices if not attempt.results[index].failure]


def _find_first_match(attempt: Attempt, candidates: Iterable[Combination]) -> list[Diagnosis]:
    key, results, wrong_values = attempt.key, attempt.results, _list_wrong_value_indices(attempt)
    # The cases that reject a candidate soonest come first.
    indices = list(dict.fromkeys([*wrong_values, *attempt.wrong_indices, *range(len(results))]))
    for combination in candidates:
        if all(
            key.is_same_result(results[index], key.get_result(combination, index), not wrong_values)
            for index in indices
        ):
            return [Diagnosis(m.id, _(m.advice), m.credit) for m in combination]
    return []
