"""The forms in which mistakes are declared, alone and in combination."""

import sys
import textwrap

import pytest

from autograder import Exercise, map_arguments, map_result, mistake, use_formula
from autograder.core.errors import InputError
from autograder.core.mistakes import derive
from autograder.evaluation.verification import find_defects
from autograder.exercises.catalogue import load_private_exercises


def divide(total, divisor=2, *, offset=0):
    return total // divisor + offset, total % divisor


class DivideBase(Exercise):
    id = "divide"
    returns = ("whole part", "total")


class Divide(DivideBase):
    half = derive(lambda total: total / 2)
    quarter = derive(lambda half: half / 2)
    never_computed = derive(lambda total: total / 0)

    @mistake(credit=0.75)
    def as_method(self, total, divisor=2, *, offset=0):
        """Advice of a method,
        on two lines."""
        return self.answer(total + 1, divisor, offset=offset)

    results_reversed = map_result(0.5, lambda result: result[::-1])
    """Advice of a form,
    on two lines."""
    parts_added = map_result(0.5, lambda whole_part, total: whole_part + total)
    whole_part_scaled = map_result(0.5, whole_part=lambda whole_part, divisor: whole_part * divisor)
    parts_swapped = map_result(0.5, whole_part=lambda total: total, total=lambda whole_part: 0)
    total_doubled = map_arguments(0.25, total=lambda total: 2 * total)
    swapped = map_arguments(0.25, total=lambda divisor: divisor, divisor=lambda total: total)
    offset_raised = map_arguments(0.25, offset=lambda offset: offset + 100)
    product = use_formula(0, lambda divisor, total: (total * divisor, 0))
    divided_twice = use_formula(0, lambda answer, total: answer(answer(total)[0]))
    with_derived = use_formula(0, lambda half, quarter: (half, quarter))
    derived_beside_result = map_result(0, total=lambda total, half: total + half)
    with_values = use_formula(0, lambda total, a: total + a, a=lambda half: half, total=lambda: 1)


def build_answer(*mistakes, exercise=None):
    """Return the reference with `mistakes` applied in order, each on the one before."""
    exercise = exercise or Divide()
    answer = exercise.answer
    for item in mistakes:
        answer = item.apply(exercise, lambda base=answer: base)
    return answer


def declare_exercise(**members):
    return type("Declared", (DivideBase,), {"__module__": __name__, **members})()


@pytest.fixture(autouse=True)
def registered_module(monkeypatch, request):
    """An exercise finds its reference through `sys.modules`."""
    monkeypatch.setitem(sys.modules, __name__, request.module)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("as_method", (3, 3)),
        ("results_reversed", (2, 3)),
        ("parts_added", 5),
        ("whole_part_scaled", (12, 2)),
        ("parts_swapped", (2, 0)),
        ("total_doubled", (7, 0)),
        ("swapped", (0, 4)),
        ("product", (56, 0)),
        ("divided_twice", (3, 1)),
        ("with_derived", (7, 3.5)),
        ("derived_beside_result", (3, 9)),
        ("with_values", 8),
    ],
)
def test_each_form_receives_the_values_that_it_names(name, expected):
    assert build_answer(getattr(Divide, name))(14, 4) == expected


def test_id_credit_and_advice_come_from_the_declaration():
    assert [(m.id, m.credit, m.advice) for m in Divide().mistakes[:3]] == [
        ("as-method", 0.75, "Advice of a method, on two lines."),
        ("results-reversed", 0.5, "Advice of a form, on two lines."),
        ("parts-added", 0.5, ""),
    ]


@pytest.mark.parametrize(
    ("name", "args", "kwargs", "expected"),
    [
        ("whole_part_scaled", (7,), {}, (6, 1)),
        ("whole_part_scaled", (), {"divisor": 3, "total": 7, "offset": 1}, (9, 1)),
        ("swapped", (7,), {}, (0, 2)),
        ("offset_raised", (7,), {}, (103, 1)),
        ("offset_raised", (7,), {"divisor": 3, "offset": 10}, (112, 1)),
        ("product", (), {"total": 7}, (14, 0)),
    ],
)
def test_forms_accept_keyword_and_default_arguments(name, args, kwargs, expected):
    assert build_answer(getattr(Divide, name))(*args, **kwargs) == expected


def test_a_mistake_wraps_the_one_before_it():
    assert build_answer(Divide.total_doubled, Divide.results_reversed)(7, 4) == (2, 3)
    assert build_answer(Divide.product, Divide.total_doubled)(7, 4) == (56, 0)
    assert build_answer(Divide.as_method, Divide.total_doubled)(7, 4) == (3, 3)
    assert build_answer(Divide.total_doubled, Divide.as_method)(7, 4) == (4, 0)


@pytest.mark.parametrize(
    ("name", "uses_base"),
    [("product", False), ("with_derived", False), ("divided_twice", True), ("swapped", True)],
)
def test_a_formula_requests_its_base_only_if_it_names_answer(name, uses_base):
    requests = []
    getattr(Divide, name).apply(Divide(), lambda: requests.append(name) or divide)(7, 4)
    assert bool(requests) == uses_base


def test_a_derived_value_is_computed_once_in_each_call():
    totals = []
    exercise = declare_exercise(
        recorded=derive(lambda total: totals.append(total) or total),
        twice=map_arguments(0, total=lambda recorded: recorded, divisor=lambda recorded: recorded),
    )
    answer = build_answer(exercise.twice, exercise=exercise)
    assert (answer(5), answer(6), totals) == ((1, 0), (1, 0), [5, 6])


@pytest.mark.parametrize(
    ("form", "unknown_name"),
    [
        (use_formula(0, lambda totl: totl), "totl"),
        (use_formula(0, lambda result: result), "result"),
        (use_formula(0, lambda a: a, a=lambda totl: totl), "totl"),
        (map_result(0, lambda results: results), "results"),
        (map_result(0, divisor=lambda: 1), "divisor"),
        (map_result(0, total=lambda totl: totl), "totl"),
        (map_arguments(0, whole_part=lambda: 1), "whole_part"),
        (map_arguments(0, total=lambda totl: totl), "totl"),
    ],
)
def test_an_unknown_name_is_reported_before_the_mistake_runs(form, unknown_name):
    exercise = declare_exercise(faulty=form)
    message = f"`faulty` of the exercise `divide` names `{unknown_name}`, not one of .*'total'"
    with pytest.raises(InputError, match=message):
        build_answer(form, exercise=exercise)


def test_an_unknown_name_in_a_derived_value_is_reported():
    exercise = declare_exercise(half=derive(lambda totl: totl), form=use_formula(0, lambda: 1))
    with pytest.raises(InputError, match="`half` of the exercise `divide` names `totl`"):
        build_answer(exercise.form, exercise=exercise)


def test_map_result_requires_either_a_transform_or_keywords():
    with pytest.raises(TypeError, match="either `transform` or keywords"):
        map_result(0)
    with pytest.raises(TypeError, match="either `transform` or keywords"):
        map_result(0, lambda result: result, total=lambda total: total)


PRIVATE_SOURCE = textwrap.dedent('''
    import numpy as np
    from autograder import Case, Exercise, also_right, map_arguments, map_result, use_formula
    from autograder.core.mistakes import derive

    def largest_error(y_true, y_pred):
        """Return the largest absolute error."""
        return float(np.max(np.abs(y_pred - y_true)))

    class LargestError(Exercise):
        id = "largest_error"
        title = "The largest error"
        statement = "Write `largest_error(y_true, y_pred)`."
        example = Case(y_true=[1, 2, 9], y_pred=[2, 5, 4])

        def cases(self, rng):
            for m in (3, 5, 8):
                yield Case(y_true=rng.uniform(2, 9, m), y_pred=rng.uniform(2, 9, m))

        @also_right
        def with_norm(self, y_true, y_pred):
            return np.linalg.norm(y_true - y_pred, np.inf)

        errors = derive(lambda y_true, y_pred: y_pred - y_true)

        squared = map_result(0.5, lambda result: result**2)
        """Squared."""
        added = map_arguments(0.25, y_true=lambda y_true: -y_true)
        """Added."""
        averaged = use_formula(0.25, lambda errors: np.mean(abs(errors)))
        """Averaged."""
''')


def test_a_private_file_can_use_the_forms(tmp_path):
    (tmp_path / "private.py").write_text(PRIVATE_SOURCE)
    (exercise,) = load_private_exercises(tmp_path / "private.py")
    assert [m.advice for m in exercise.mistakes] == ["Squared.", "Added.", "Averaged."]
    assert list(find_defects(exercise, range(2))) == []


def test_verify_reports_an_unknown_name_in_a_private_file(tmp_path, linreg):
    (tmp_path / "private.py").write_text(PRIVATE_SOURCE.replace("lambda errors", "lambda error"))
    result = linreg("verify", "private.py", "--seeds", "1")
    assert result.returncode != 0
    assert "`averaged` of the exercise `largest_error` names `error`" in result.stderr
    assert "Traceback" not in result.stderr
