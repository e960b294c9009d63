"""Explain common exceptions in a learner's terms."""

import difflib
import re

from autograder.core.i18n import _
from autograder.core.paths import PACKAGE_NAMES
from autograder.diagnosis.attempt import Attempt, Diagnosis
from autograder.diagnosis.packages import diagnose_missing_package
from autograder.diagnosis.violations import diagnose_forbidden_call
from autograder.execution.protocol import Failure

SYNTAX_ERROR = "syntax-error"
_WRONG_CALL = re.compile(r"(?:\S+\.)?([\w<>]+)\(\) (missing \d+ required|takes .* positional arg)")
_PYTHON_2_NAMES = {"xrange": "range", "long": "int", "unicode": "str", "reduce": "functools.reduce"}
_IMPORT_BY_NAME = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "torch": "import torch",
    "nn": "from torch import nn",
    "math": "import math",
}


def match_raised_exception(attempt: Attempt) -> list[Diagnosis]:
    """Diagnose the first exception that `attempt` raised."""
    if not (failure := next(filter(None, (result.failure for result in attempt.results)), None)):
        return []
    inspection = attempt.inspect_answer()
    defined = [name for name, kind in inspection.global_reads.items() if kind != "undefined"]
    known_names = [attempt.exercise.id, *inspection.parameters, *defined]
    return diagnose_exception(failure, attempt.task_result.unbound_names, known_names)


def find_root_cause(failure: Failure, unbound_names: dict[str, Failure]) -> Failure | None:
    """Follow the `NameError` in `failure` through `unbound_names`, to its first cause."""
    cause, remaining = None, dict(unbound_names)
    while failure.exception_type == "NameError" and failure.missing_name in remaining:
        cause = failure = remaining.pop(failure.missing_name)
    return cause


def diagnose_exception(
    failure: Failure, unbound_names: dict[str, Failure], known_names: list[str]
) -> list[Diagnosis]:
    """Return the diagnosis of `failure`, if it is a familiar one.

    `unbound_names` has the failure of the top-level statement that should have bound each name.
    `known_names` are the learner's own functions and variables.
    """
    name, exception_type = failure.missing_name, failure.exception_type
    if name.partition(".")[0] in PACKAGE_NAMES and "Name" not in exception_type:
        return [diagnose_forbidden_call("solutions")]
    if exception_type == "ModuleNotFoundError":
        return [diagnose_missing_package(name)]
    if exception_type == "NameError":
        if cause := find_root_cause(failure, unbound_names) or unbound_names.get("*"):
            return diagnose_exception(cause, {}, []) or [_diagnose_undefined_name(name, [])]
        return [_diagnose_undefined_name(name, known_names)]
    if exception_type == "TypeError" and (call := _WRONG_CALL.match(failure.message)):
        advice = _(
            "`{name}` is called with the wrong number of arguments. Tip: Check its "
            "documentation: for example, arrays to be joined are passed as one list."
        )
        if call[1] in known_names or "<lambda>" in call[1]:
            advice = _(
                "`{name}` is called with the wrong number of arguments. Tip: Keep the "
                "parameters of the stub, and check your own calls."
            )
        return [Diagnosis("wrong-signature", advice.format(name=call[1]), 0)]
    for (diagnosis_id, pattern), advice in _build_advice_table().items():
        if re.search(pattern, f"{exception_type}: {failure.message}", re.DOTALL):
            return [Diagnosis(diagnosis_id, advice, 0)]
    return []


def _diagnose_undefined_name(name: str, known_names: list[str]) -> Diagnosis:
    advice = _("The name `{name}` is not defined when your work runs from the top.")
    advice = advice.format(name=name)
    by_lowercase = {known.lower(): known for known in known_names if known != name}
    if name in _IMPORT_BY_NAME:
        advice += " " + _("Add `{line}`.").format(line=_IMPORT_BY_NAME[name])
    elif name in _PYTHON_2_NAMES:
        advice += " " + _("It is from Python 2: use `{name}`.").format(name=_PYTHON_2_NAMES[name])
    elif matches := difflib.get_close_matches(name.lower(), by_lowercase, n=1, cutoff=0.7):
        advice += " " + _("Tip: Did you mean `{name}`?").format(name=by_lowercase[matches[0]])
    return Diagnosis("undefined-name", advice, 0)


def _build_advice_table() -> dict[tuple[str, str], str]:
    """Return the advice by diagnosis id and pattern of the exception's text, in matching order."""
    shapes_mismatch = "shapes-mismatch"
    return {
        ("stub-left-in", r"^NotImplementedError"): _(
            "The stub's `raise NotImplementedError` is still reached. Remove that line."
        ),
        ("calls-exit", r"^SystemExit"): _(
            "`sys.exit` or `exit` is called, which ends the whole program. To leave a function, "
            "use `return`; to leave a loop, use `break`."
        ),
        (SYNTAX_ERROR, r"^(Syntax|Indentation|Tab)Error"): _(
            "This is a syntax error. Check the line below, and the one before it."
        ),
        ("array-to-float", r"only (0-dimensional|length-1|size-1) arrays can be converted"): _(
            "An array is used where a scalar is needed. Tip: NumPy does not convert even "
            "a 1 by 1 array: check the array's shape, and use `.item()` if it has one "
            "element."
        ),
        (
            "removed-from-numpy",
            r"was removed in the NumPy|'numpy' has no attribute '(mat|float|int|asscalar)'",
        ): _(
            "This name is from an older NumPy and no longer exists. Use plain arrays with `@` "
            "in place of `np.mat`, and Python's own `float` and `int`."
        ),
        (
            shapes_mismatch,
            r"mismatch in its core dimension|shapes .* not aligned|shapes cannot be multiplied",
        ): _(
            "The shapes in a matrix operation are incompatible. Tip: Print both, and "
            "trace the unexpected one back to the line that sets it."
        ),
        (
            shapes_mismatch,
            r"could not be broadcast|could not broadcast|non-broadcastable output",
        ): _(
            "An element-wise operation or an assignment gets two arrays whose shapes do "
            "not broadcast. Tip: Print both, and trace the unexpected one back to the "
            "line that sets it."
        ),
        (shapes_mismatch, r"cannot reshape array of size"): _(
            "`reshape` is given a shape with a different number of elements than the "
            "array has. Print the array's shape just before it."
        ),
        (shapes_mismatch, r"too many indices for array: array is 1-dim"): _(
            "An array is given more indices than it has dimensions. A 1-D array, of shape "
            "(m,), takes one index."
        ),
        ("not-invertible", r"^LinAlgError: (Singular matrix|Last 2 dimensions)"): _(
            "A matrix that has no inverse is inverted or solved. Tip: Print the matrix. "
            "It may have the wrong shape, or a repeated or zero column."
        ),
        ("flat-features", r"Expected 2D array, got (1D|scalar)"): _(
            "scikit-learn expects X as a 2-D array of shape (m, n), even for one feature "
            "or one example."
        ),
        (shapes_mismatch, r"inconsistent numbers of samples"): _(
            "X and y reach scikit-learn with different numbers of rows. Print both shapes."
        ),
        ("file-not-found", r"^FileNotFoundError"): _(
            "This opens a file that is not there. Tip: Use only the arguments that are passed in."
        ),
        ("array-as-condition", r"truth value of an array|Boolean value of Tensor"): _(
            "A whole array is used as one condition. Tip: `if`, `and`, `or`, `max` and "
            "`min` take single values: for arrays use `np.any`, `np.all`, `&`, `|` or "
            "`np.maximum`."
        ),
        ("caret-for-power", r"bitwise_xor|unsupported operand type\(s\) for \^"): _(
            "In Python `^` is not a power. Write `**`."
        ),
    }
