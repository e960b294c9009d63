"""The rule that reruns an answer with one change to its call, to see whether it then passes."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from autograder.core.formatting import format_names
from autograder.core.i18n import _
from autograder.core.values import classify_value
from autograder.diagnosis import declared
from autograder.diagnosis.attempt import Attempt, Diagnosis
from autograder.diagnosis.hard_coded_counts import diagnose_count_literals

_MAX_TRIALS = 24
_MAX_PARTIAL_CORRECTIONS = 4
_MAX_OVERRIDDEN_NAMES = 5
_MIN_DISTINCTIVE_LITERAL = 20
_EXPECTS_COLUMNS = "expects-columns"

type _Overrides = dict[str, list[Any]]
"""By global name or count literal, the value that it takes in each case."""


class _Correction(NamedTuple):
    """Changes to the task, and the diagnoses that hold if the answer then passes."""

    changes: dict[str, Any]
    diagnoses: list[Diagnosis]


def find_corrective_changes(attempt: Attempt) -> list[Diagnosis]:
    """Return the causes whose removal makes `attempt` pass, or leaves only declared mistakes."""
    corrections = itertools.chain(
        _generate_reorderings(attempt), _generate_overrides(attempt), _generate_reshapings(attempt)
    )
    partial_corrections = []
    for changes, diagnoses in itertools.islice(corrections, _MAX_TRIALS):
        overrides = changes.get("overrides", {})
        tunable_names = _list_tunable_names(attempt, overrides)
        # Such a number may mean anything, so it is blamed only if it is the whole cause.
        is_ambiguous = bool(tunable_names) or any(map(_is_small_literal, overrides))
        if is_ambiguous and _fails_first_wrong_case(attempt, overrides):
            continue
        trial = attempt.create_variant(**changes)
        if trial.task_result.status != "done":
            break
        diagnoses = [diagnosis._replace(corrected_attempt=trial) for diagnosis in diagnoses]
        if not trial.wrong_indices and all(_needs_exact_value(trial, n) for n in tunable_names):
            return diagnoses
        if not trial.raised_indices and not is_ambiguous:
            partial_corrections.append((trial, diagnoses))
    for match_mistakes in (declared.match_single_mistake, declared.match_combined_mistakes):
        for trial, diagnoses in partial_corrections[:_MAX_PARTIAL_CORRECTIONS]:
            remaining = match_mistakes(trial)
            # Reshaped inputs cause large errors of their own, which resemble severe mistakes.
            is_severe = any((mistake.credit or 0) < 0.5 for mistake in remaining)
            if remaining and not (is_severe and diagnoses[0].id == _EXPECTS_COLUMNS):
                return diagnoses + remaining
    return []


def _list_tunable_names(attempt: Attempt, overrides: _Overrides) -> list[str]:
    """Return the numbers in `overrides` that may be hyperparameters, such as a penalty or seed."""
    if not attempt.fails_only_properties:
        return []
    parameters = {name.lower() for name in attempt.exercise.example.arguments}
    return [
        name
        for name, values in overrides.items()
        if classify_value(values[0]) in ("int", "float") and name.lower() not in parameters
    ]


def _needs_exact_value(trial: Attempt, name: str) -> bool:
    """Whether `name` must follow the case: it varies, and neighbouring values fail every case.

    Otherwise `trial` passes because the new value is a better hyperparameter, or by chance.
    """
    overrides = trial.task.overrides
    if len(set(overrides[name])) == 1:
        return False
    for shift in (1, -1):
        values = [
            v + shift if classify_value(v) == "int" else v * 2.0**shift for v in overrides[name]
        ]
        control = trial.create_variant(overrides=overrides | {name: values})
        if len(control.wrong_indices) < len(control.results):
            return False
    return True


def _is_small_literal(name: str) -> bool:
    return name.isdigit() and int(name) < _MIN_DISTINCTIVE_LITERAL


def _fails_first_wrong_case(attempt: Attempt, overrides: _Overrides) -> bool:
    """Whether one case is still wrong with `overrides`. This is faster than a full trial."""
    key, index = attempt.key, attempt.wrong_indices[0]
    case_overrides = {name: [values[index]] for name, values in overrides.items()}
    rerun = attempt.rerun_task(cases=[key.task.cases[index]], overrides=case_overrides)
    results = (key.measure_observation(observation, index) for observation in rerun.observations)
    return any(not key.is_equal(result.measurements, key.expected[index]) for result in results)


def _generate_reorderings(attempt: Attempt) -> Iterator[_Correction]:
    parameters = list(attempt.exercise.example.arguments)
    expected = [name.lower() for name in parameters]
    actual = [name.lower() for name in attempt.inspect_answer().parameters]
    if actual != expected and sorted(actual) == sorted(expected):
        advice = _(
            "Your parameters are not in the order in which they are passed: `{call}`."
        ).format(call=f"{attempt.exercise.id}({', '.join(parameters)})")
        changes = {"argument_order": tuple(map(expected.index, actual))}
        yield _Correction(changes, [Diagnosis("argument-order", advice, 0.75)])


def _generate_reshapings(attempt: Attempt) -> Iterator[_Correction]:
    """Yield the cases in the shapes that other courses use, if `attempt` raised an exception."""
    if not attempt.raised_indices or attempt.exercise.has_custom_probe:
        return
    cases = attempt.key.task.cases

    def reshape_arguments(names: Sequence[str], reshape: Callable[[Any], Any]) -> dict[str, Any]:
        return {"cases": [case | {name: reshape(case[name]) for name in names} for case in cases]}

    def list_arguments(kind: str) -> list[str]:
        return [
            name for name in cases[0] if all(classify_value(c.get(name)) == kind for c in cases)
        ]

    for name in list_arguments("array2"):
        if all((case[name][:, 0] == 1).all() for case in cases):
            advice = _(
                "Your function is right only if `{name}` has no column of ones. Here it "
                "has one already, so the intercept needs no extra step."
            )
            diagnoses = [Diagnosis("expects-no-ones", advice.format(name=name), 0.5)]
            yield _Correction(reshape_arguments([name], lambda X: X[:, 1:]), diagnoses)
    vectors = list_arguments("array1")[:3]
    for names in _generate_subsets(vectors):
        advice = _(
            "Your function works only if {names} is 2-D, as a column vector or an "
            "`np.matrix` is. Here vectors are 1-D, with one index and no `shape[1]`."
        ).format(names=format_names(names))
        diagnoses = [Diagnosis(_EXPECTS_COLUMNS, advice, 0.5)]
        yield _Correction(reshape_arguments(names, lambda vector: vector[:, None]), diagnoses)
    if vectors:
        changes = reshape_arguments(vectors, lambda vector: vector[:, None].view(np.matrix))
        yield _Correction(changes, diagnoses)
    for name in vectors:
        advice = _(
            "Your function works only if `{name}` is a row of shape (1, n). Here it has shape "
            "(n,), with one index and no `shape[1]`."
        ).format(name=name)
        changes = reshape_arguments([name], lambda vector: vector[None, :])
        yield _Correction(changes, [Diagnosis(_EXPECTS_COLUMNS, advice, 0.5)])


def _generate_overrides(attempt: Attempt) -> Iterator[_Correction]:
    """Yield values by case for the globals and count literals of `attempt`, fewest names first."""
    cases, kinds = attempt.key.task.cases, attempt.inspect_answer().global_reads
    candidates = {name: _guess_values(name, kind, cases) for name, kind in kinds.items()}
    names = [name for name in candidates if candidates[name]][:_MAX_OVERRIDDEN_NAMES]
    undefined_names = {name for name in names if kinds[name] == "undefined"}
    for subset in filter(undefined_names.issubset, _generate_subsets(names)):
        for values in itertools.product(*(candidates[name] for name in subset)):
            overrides = dict(zip(subset, values, strict=True))
            yield _Correction({"overrides": overrides}, _diagnose_overrides(subset))


def _generate_subsets(names: list[str]) -> Iterator[tuple[str, ...]]:
    for size in range(1, len(names) + 1):
        yield from itertools.combinations(names, size)


def _guess_values(name: str, kind: str, cases: list[dict[str, Any]]) -> list[list[Any]]:
    """Return what the global or literal `name` may stand for, as a value for each of `cases`."""
    kinds = {p: classify_value(v) for p, v in cases[0].items() if all(p in case for case in cases)}
    if kind != "other" and (namesakes := [p for p in kinds if p.lower() == name.lower()]):
        return [[case[namesakes[0]] for case in cases]]
    guesses = []
    arrays = [parameter for parameter in kinds if kinds[parameter] in ("array1", "array2")]
    is_size_name = name.lower() in ("m", "n") or name.lower().startswith(("n_", "num_"))
    if arrays and (kind in ("int", "typed-in") or (kind == "undefined" and is_size_name)):
        shapes = [np.shape(case[arrays[0]]) for case in cases]
        guesses += [[shape[0] for shape in shapes], [shape[-1] for shape in shapes]]
        if kind == "typed-in" and int(name) % 2 == 0:
            guesses.append([2 * shape[0] for shape in shapes])
    same_kind = [p for p in kinds if kind.replace("typed-in", "int") == kinds[p] != "other"]
    return guesses + [[case[parameter] for case in cases] for parameter in same_kind]


def _diagnose_overrides(names: tuple[str, ...]) -> list[Diagnosis]:
    diagnoses = []
    if global_names := [name for name in names if not name.isdigit()]:
        advice = _(
            "Your function reads {names} as a global variable, so it works only on the "
            "data that you had loaded. Compute everything from its arguments."
        ).format(names=format_names(global_names))
        diagnoses.append(Diagnosis("global-read", advice, 0.5))
    if literals := [name for name in names if name.isdigit()]:
        diagnoses.append(diagnose_count_literals(literals))
    return diagnoses
