"""The diagnosis rules, in the order in which they are tried."""

from collections.abc import Callable

from autograder.diagnosis import (
    arguments,
    corrections,
    declared,
    exceptions,
    hard_coded_counts,
    numeric_patterns,
    return_values,
)
from autograder.diagnosis.attempt import Attempt, Diagnosis

type Rule = Callable[[Attempt], list[Diagnosis]]
"""Explains an attempt that has wrong results, or returns an empty list."""

# Ordered by descending confidence.
RULES: tuple[Rule, ...] = (
    declared.match_single_mistake,
    # Before the corrections, which would try the `ndigits` of `round(x, 4)` as a row count.
    numeric_patterns.detect_rounding,
    corrections.find_corrective_changes,
    return_values.detect_missing_result,
    return_values.detect_constant_result,
    declared.match_combined_mistakes,
    hard_coded_counts.detect_fixed_width,
    arguments.detect_off_by_one,
    exceptions.match_raised_exception,
    return_values.detect_swapped_results,
    return_values.detect_wrong_form,
    return_values.detect_nondeterminism,
    declared.match_first_result,
    arguments.detect_ignored_arguments,
    numeric_patterns.match_numeric_patterns,
)


def diagnose_attempt(attempt: Attempt) -> list[Diagnosis]:
    """Return the diagnoses of the first rule that explains the wrong results of `attempt`."""
    return next(filter(None, (rule(attempt) for rule in RULES)), [])
