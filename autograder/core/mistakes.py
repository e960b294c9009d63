"""Declare the known mistakes of an exercise. `docs/exercises.md` is the guide.

`@mistake` decorates a method. `map_result`, `map_arguments` and `use_formula` are one-line forms,
whose advice is the string on the next line. Their functions receive, by name, whichever they list
of the answer's parameters, the right function `answer`, and the values declared with `derive`.
"""

import ast
import inspect
import itertools
from annotationlib import Format
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, override

from autograder.core.errors import InputError
from autograder.core.i18n import _

if TYPE_CHECKING:
    from autograder.core.exercise import Exercise

type Function = Callable[..., Any]


class Mistake:
    """A wrong implementation, and the advice for a learner whose code behaves like it.

    `implementation` takes the exercise, then the answer's arguments. `credit` is the fraction of
    the points that the mistake keeps.
    """

    def __init__(
        self, implementation: Function, credit: float, mistake_id: str = "", advice: str = ""
    ) -> None:
        self.implementation, self.credit = implementation, credit
        self.id, self._advice = mistake_id, advice
        self._declaration: tuple[type, str] | None = None

    def __set_name__(self, owner: type, name: str) -> None:
        if not self.id:
            self.id, self._declaration = name.replace("_", "-"), (owner, name)

    @cached_property
    def advice(self) -> str:
        """The docstring of the method or of the attribute, on one line."""
        text = _find_attribute_docstring(*self._declaration) if self._declaration else self._advice
        return " ".join(text.split())

    def apply(self, exercise: Exercise, get_base: Callable[[], Function]) -> Function:
        """Return this mistake as an answer to `exercise`, with `get_base()` as its `self.answer`.

        The base is the reference or another mistake, which is how mistakes are combined.
        """
        return partial(self.implementation, exercise.replace_answer(get_base))


def mistake(*, credit: float) -> Callable[[Function], Mistake]:
    """Declare a method as a mistake that keeps the fraction `credit` of the points.

    The method's name is the id, and its docstring is the advice.
    """
    return lambda method: Mistake(
        method, credit, method.__name__.replace("_", "-"), method.__doc__ or ""
    )


def map_result(credit: float, transform: Function | None = None, /, **parts: Function) -> Mistake:
    """Declare a mistake that returns `transform` of the right `result`.

    With several results, each keyword in `parts` transforms the result of that name in `returns`,
    with underscores for spaces. Those names are parameters too, and shadow the answer's.
    """
    if bool(transform) == bool(parts):
        raise TypeError("map_result takes either `transform` or keywords that name results")

    def evaluate(scope: _Scope) -> Any:
        result = scope.call_answer()
        results, names = {"result": result}, _list_result_names(scope.exercise)
        if not transform or any(name in names for name in _get_parameter_names(transform)):
            results |= zip(names, result, strict=True)
        if transform:
            return scope.call(transform, **results)
        return tuple(scope.call(parts[n], **results) if n in parts else results[n] for n in names)

    return _OneLineMistake(evaluate, credit, "results", parts, transform)


def map_arguments(credit: float, /, **transforms: Function) -> Mistake:
    """Declare a mistake that gives the right result for other arguments.

    Each keyword in `transforms` names a parameter, and computes the value that replaces it.
    """

    def evaluate(scope: _Scope) -> Any:
        return scope.call_answer(**{name: scope.call(f) for name, f in transforms.items()})

    return _OneLineMistake(evaluate, credit, "parameters", transforms)


def use_formula(credit: float, formula: Function, /, **values: Function) -> Mistake:
    """Declare a mistake that returns `formula`.

    Each keyword in `values` adds or replaces a parameter of `formula`. A factory uses this to
    share one formula between mistakes that differ in one term.
    """

    def evaluate(scope: _Scope) -> Any:
        return scope.call(formula, **{name: scope.call(f) for name, f in values.items()})

    return _OneLineMistake(evaluate, credit, "values", values, formula)


def derive(compute: Function) -> DerivedValue:
    """Declare a value that the one-line forms can list as a parameter, by its attribute name.

    `compute` lists its own parameters likewise. It runs on first use, once in each call.
    """
    return DerivedValue(compute)


@dataclass(frozen=True)
class DerivedValue:
    """A function of an answer's arguments that several mistakes share, such as the errors."""

    compute: Function


class _Scope(dict[str, Any]):
    """The arguments of one call by name. `answer` and derived values are resolved on first use."""

    def __init__(self, exercise: Exercise, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.exercise, self._positional_count = exercise, len(args)
        self._arguments = exercise.bind_arguments(args, kwargs)
        super().__init__(self._arguments)

    def __missing__(self, name: str) -> Any:
        member = getattr(self.exercise, name)
        self[name] = value = member if name == "answer" else self.call(member.compute)
        return value

    def call(self, function: Function, /, **overrides: Any) -> Any:
        """Call `function` with the values that it lists, taking them from `overrides` first."""
        names = _get_parameter_names(function)
        return function(*[overrides[n] if n in overrides else self[n] for n in names])

    def call_answer(self, /, **overrides: Any) -> Any:
        """Call the exercise's `answer`, with `overrides` in place of the arguments so named."""
        items, count = list((self._arguments | overrides).items()), self._positional_count
        return self.exercise.answer(*[item[1] for item in items[:count]], **dict(items[count:]))


class _OneLineMistake(Mistake):
    """A mistake whose functions take their arguments by name. The names are checked on first use.

    A wrong name must not raise inside the implementation, where it would pass for the mistake's
    own behaviour. It cannot be checked on declaration, because the reference may import torch.
    """

    def __init__(
        self,
        evaluate: Callable[[_Scope], Any],
        credit: float,
        keyword_kind: Literal["parameters", "results", "values"],
        keywords: dict[str, Function],
        function: Function | None = None,
    ) -> None:
        super().__init__(lambda e, /, *args, **kwargs: evaluate(_Scope(e, args, kwargs)), credit)
        self._keyword_kind, self._keywords, self._function = keyword_kind, keywords, function
        self._is_validated = False

    @override
    def apply(self, exercise: Exercise, get_base: Callable[[], Function]) -> Function:
        if not self._is_validated:
            self._validate(exercise)
            self._is_validated = True
        return super().apply(exercise, get_base)

    def _validate(self, exercise: Exercise) -> None:
        parameters = _get_parameter_names(exercise.answer)
        owner: type = type(exercise)
        derived = _find_derived_values(owner)
        names = [*parameters, "answer", *derived]
        for name, value in derived.items():
            _check_names(exercise, name, _get_parameter_names(value.compute), names)
        check = partial(_check_names, exercise, self.id)
        if self._keyword_kind == "parameters":
            check(self._keywords, parameters)
        elif self._keyword_kind == "results":
            check(self._keywords, _list_result_names(exercise))
            names += ["result", *_list_result_names(exercise)]
        for function in self._keywords.values():
            check(_get_parameter_names(function), names)
        if self._function:
            check(_get_parameter_names(self._function), [*names, *self._keywords])


def _check_names(
    exercise: Exercise, member: str, names: Iterable[str], allowed: Collection[str]
) -> None:
    for name in names:
        if name not in allowed:
            message = _("`{member}` of the exercise `{id}` names `{name}`, not one of {allowed}.")
            raise InputError(
                message.format(member=member, id=exercise.id, name=name, allowed=list(allowed))
            )


def _list_result_names(exercise: Exercise) -> list[str]:
    return [name.replace(" ", "_") for name in exercise.returns]


@cache
def _find_derived_values(owner: type) -> dict[str, DerivedValue]:
    return dict(inspect.getmembers(owner, lambda member: isinstance(member, DerivedValue)))


@cache
def _get_parameter_names(function: Function) -> tuple[str, ...]:
    return tuple(inspect.signature(function, annotation_format=Format.STRING).parameters)


def _find_attribute_docstring(owner: type, name: str) -> str:
    """Return the string literal that follows the assignment to `name` in the class `owner`."""
    for assignment, following in itertools.pairwise(_parse_class(owner).body):
        match assignment, following:
            case ast.Assign([ast.Name(target)]), ast.Expr(ast.Constant(str(text))) if (
                target == name
            ):
                return text
    return ""


@cache
def _parse_class(owner: type) -> ast.ClassDef:
    nodes = ast.walk(ast.parse("".join(inspect.findsource(owner)[0])))
    return next(n for n in nodes if isinstance(n, ast.ClassDef) and n.name == owner.__name__)
