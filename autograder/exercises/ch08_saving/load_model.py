"""Exercise: load a model from JSON and validate it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from autograder import Case, Exercise, File, also_right
from autograder.core.exercise import Answer, Measurements
from autograder.core.mistakes import Mistake, map_result, use_formula
from autograder.exercises.ch08_saving.shared import build_model_json, draw_model


def _skip_checks(credit: float, *skipped: str) -> Mistake:
    """Declare a mistake that loads the model without the checks named in `skipped`."""

    def load(path: str) -> object:
        saved = json.loads(Path(path).read_text())
        theta, mean, std = (np.array(saved[key]) for key in ("theta", "mean", "std"))
        checks = {
            "format": saved["format"] == 1,
            "lengths": len(saved["names"]) == len(theta) - 1 == len(mean) == len(std),
            "std": all(std > 0),
        }
        if not all(passed or name in skipped for name, passed in checks.items()):
            raise ValueError
        return saved["names"], theta, mean, std

    return use_formula(credit, load)


class LoadModel(Exercise):
    id = "load_model"
    title = "Load and validate a model"
    section = "8.6"
    level = 3
    points = 3
    statement = """
        Write `load_model(path)` for the files that `save_model` writes. Return `names, theta, mean,
        std`: a list of n strings, and three 1-D NumPy arrays. Raise a `ValueError` instead if

        - `"format"` is not 1;
        - `mean` or `std` does not have n entries, or `theta` does not have n + 1;
        - any entry of `std` is zero or negative.

        `path` is a string. You may assume that the file is JSON and has all five keys.
    """
    hints = (
        "`json.load(file)` gives a dictionary of plain lists. Make a valid file load first.",
        "Take n from the names, and test each of the three lengths against it.",
        "`np.any(std <= 0)` is true when at least one entry is invalid. Stop with `raise "
        'ValueError("what is wrong")`.',
    )
    explanation = """
        Each check prevents a failure that would otherwise be silent or appear much later: a `mean`
        of one entry broadcasts over every column, and a negative `std` reverses a feature's effect.
        The reference also rejects missing keys and numbers that are not finite, which the exercise
        does not require. Given bytes, `json.loads` detects the encoding.
    """
    example = Case(
        path=File(
            '{"format": 1, "names": ["km"], "theta": [20, 6], "mean": [5], "std": [2]}',
            "model.json",
        ),
        _labels=("km",),
    )

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for n in 1, 2, 4:
            model = draw_model(rng, n)
            yield Case(
                path=File(json.dumps(build_model_json(**model)), "model.json"),
                _labels=model["names"],
            )

    @staticmethod
    def observe(answer: Answer, path: str) -> Any:
        import json
        from pathlib import Path

        valid = json.loads(Path(path).read_text())

        def is_rejected(**overrides: object) -> bool:
            invalid_path = Path(path).with_name("damaged.json")
            invalid_path.write_text(json.dumps(valid | overrides))
            try:
                answer(str(invalid_path))
            except Exception as error:
                return isinstance(error, ValueError)
            return False

        loaded = answer(path)
        lists = {key: valid[key] for key in ("names", "theta", "mean", "std")}
        return {
            "loaded": loaded,
            "arrays": isinstance(loaded, tuple | list)
            and sum(isinstance(item, np.ndarray) for item in loaded) >= 3,
            "format": [is_rejected(format=2), is_rejected(format=0)],
            "lengths": [
                is_rejected(**{key: resized})
                for key, values in lists.items()
                for resized in (values[:-1], [*values, values[-1]])
            ],
            "std": [
                is_rejected(std=std)
                for value in (0.0, -2.0)
                for std in ([*valid["std"][:-1], value], [value, *valid["std"][1:]])
            ],
        }

    def measure(self, actual: Any, case: Case) -> Measurements:
        names, theta, mean, std = actual["loaded"]
        return {
            "the names come back in order": tuple(names) == case["_labels"],
            "theta": theta,
            "mean": mean,
            "std": std,
            "the numbers come back as arrays": bool(actual["arrays"]),
            "another format raises ValueError": all(actual["format"]),
            "a wrong length raises ValueError": all(actual["lengths"]),
            "a std of zero or less raises ValueError": all(actual["std"]),
        }

    @also_right
    def with_one_condition(self, path: str) -> object:
        import json
        from pathlib import Path

        with Path(path).open() as file:
            saved = json.load(file)
        lengths = {
            len(saved["names"]),
            len(saved["theta"]) - 1,
            len(saved["mean"]),
            len(saved["std"]),
        }
        if saved["format"] != 1 or len(lengths) > 1 or min(saved["std"]) <= 0:
            raise ValueError("bad model")
        return (
            tuple(saved["names"]),
            np.array(saved["theta"]),
            np.array(saved["mean"]),
            np.array(saved["std"]),
        )

    lists_returned = map_result(
        0.75, lambda result: (result[0], *(array.tolist() for array in result[1:]))
    )
    """The numbers are returned as lists. JSON has no NumPy arrays, so convert them yourself."""
    nothing_refused = _skip_checks(0.25, "format", "lengths", "std")
    """A valid file loads, but none of the three kinds of invalid file always raises a `ValueError`.
    Tip: Printing, returning or `assert` does not raise one."""
    format_unchecked = _skip_checks(0.75, "format")
    """A file whose format is not 1 does not raise a `ValueError`."""
    lengths_unchecked = _skip_checks(0.75, "lengths")
    """A list of the wrong length does not raise a `ValueError`. Each of the three can be too long
    or too short for the number of names. Tip: One cause is `a != b != c`, which is true only when
    both comparisons are."""
    std_unchecked = _skip_checks(0.75, "std")
    """An invalid `std` does not raise a `ValueError`. One entry that is zero, or one that is
    negative, is enough to reject the file."""
