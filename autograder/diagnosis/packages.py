"""Detect the optional packages that an exercise needs and that are not installed."""

from collections.abc import Iterable
from importlib.util import find_spec

from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.i18n import _
from autograder.diagnosis.attempt import Diagnosis

MISSING_PACKAGE = "missing-package"
_EXTRA_BY_PACKAGE = {"sklearn": "sklearn", "scipy": "sklearn", "torch": "torch", "pandas": "tables"}
_LIBRARY_TITLES = {"matplotlib": "Matplotlib", "sklearn": "scikit-learn", "torch": "PyTorch"}


def format_libraries(exercise: Exercise) -> str:
    """Return the libraries in the `needs` of `exercise`, as in "Matplotlib + scikit-learn"."""
    packages = dict.fromkeys(module.partition(".")[0] for module in exercise.needs)
    return " + ".join(_LIBRARY_TITLES.get(name, name) for name in packages)


def find_missing_package(exercise: Exercise) -> str | None:
    """Return the first module in the `needs` of `exercise` that is not installed."""
    return next((name for name in exercise.needs if not find_spec(name.partition(".")[0])), None)


def diagnose_missing_package(module: str) -> Diagnosis:
    """Return the diagnosis for a failed import of `module`. It never costs points."""
    package = module.partition(".")[0]
    if package in _EXTRA_BY_PACKAGE and find_spec(package) is None:
        advice = _(
            "This needs {package}, which is not installed. In the course's directory, run "
            "`{command}`."
        ).format(
            package=package.replace("sklearn", "scikit-learn"),
            command=f'pip install ".[{_EXTRA_BY_PACKAGE[package]}]"',
        )
    else:  # No install command: the name is the learner's, and may be anybody's package.
        advice = _(
            "The module `{name}` is not here. It may be misspelt, a file that was left out, or "
            "a library that is not installed."
        ).format(name=module)
    return Diagnosis(MISSING_PACKAGE, advice)


def require_packages(exercises: Iterable[Exercise]) -> None:
    """Raise `InputError` unless every package that `exercises` need is installed."""
    for exercise in exercises:
        if module := find_missing_package(exercise):
            raise InputError(f"{exercise.id}: {diagnose_missing_package(module).advice}")
