"""The `solutions` package beside this one, loaded by path.

Learners often call their own file `solutions.py`, so the package is never imported by that name.
"""

import importlib
import importlib.util
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

__all__ = ["SOLUTIONS_DIRECTORY", "find_solution_file", "load_solution", "solutions"]

SOLUTIONS_DIRECTORY = Path(__file__).parents[1] / "solutions"
_PACKAGE_ALIAS = "_linreg_solutions"

if TYPE_CHECKING:
    import solutions
else:
    _spec = importlib.util.spec_from_file_location(
        _PACKAGE_ALIAS, SOLUTIONS_DIRECTORY / "__init__.py"
    )
    solutions = sys.modules[_PACKAGE_ALIAS] = importlib.util.module_from_spec(_spec)
    _spec.loader.exec_module(solutions)


@cache
def _index_definitions() -> dict[str, Path]:
    return {
        name: path
        for path in SOLUTIONS_DIRECTORY.glob("*.py")
        for name in re.findall(r"^(?:def|class) (\w+)", path.read_text("utf-8"), re.MULTILINE)
    }


def find_solution_file(name: str) -> Path:
    """Return the file in `solutions` that defines `name`."""
    return _index_definitions()[name]


def load_solution(name: str) -> Callable[..., Any]:
    """Return the function or class called `name`."""
    module = importlib.import_module(f"{_PACKAGE_ALIAS}.{find_solution_file(name).stem}")
    solution: Callable[..., Any] = getattr(module, name)
    return solution
