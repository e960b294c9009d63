"""Exercise: save a model as JSON."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from autograder import Case, Exercise, File, also_right, mistake
from autograder.core.exercise import Answer, Measurements
from autograder.core.mistakes import derive, use_formula
from autograder.exercises.ch08_saving.shared import Names, build_model_json, draw_model
from autograder.exercises.samples import Array


def _write_file(path: str, text: str, mode: str = "w") -> None:
    with Path(path).open(mode) as file:
        file.write(text)


class SaveModel(Exercise):
    id = "save_model"
    title = "Write a model as JSON"
    section = "8.5"
    level = 2
    statement = """
        Write `save_model(path, names, theta, mean, std)`. It replaces the file at `path` with one
        JSON object, and returns nothing. The object has the key `"format"`, with the number 1, and
        the keys `"names"`, `"theta"`, `"mean"` and `"std"`, each with a flat list. `names` is a
        tuple of strings, `path` is a string, and the other three are 1-D NumPy arrays. Keep every
        digit.
    """
    hints = (
        "Build a dictionary first. `json` can write lists, strings and numbers, but not arrays.",
        "`theta.tolist()` gives a list of Python floats. `json.dump(saved, file)` writes to a file "
        'that was opened with `"w"`.',
    )
    explanation = """
        `json` writes as many digits as it takes to restore the same float. The whole text is built
        before the file is opened, so a model that cannot be serialised does not erase the previous
        file. `allow_nan=False` rejects the `nan` of a fit that diverged.
    """
    example = Case(
        path=File("{}", "model.json"), names=("km",), theta=[20, 6.123456789], mean=[5], std=[2]
    )

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for n in 1, 2, 4:
            yield Case(path=File("{}", "model.json"), **draw_model(rng, n))

    @staticmethod
    def observe(
        answer: Answer, path: str, names: Names, theta: Array, mean: Array, std: Array
    ) -> Any:
        from pathlib import Path

        answer(path, names, theta, mean, std)
        return Path(path).read_text("utf-8-sig", errors="replace")

    def measure(self, actual: Any, case: Case) -> Measurements:
        try:
            saved = json.loads(actual)
        except ValueError:
            saved = None
        fields = saved if isinstance(saved, dict) else {}
        return {
            "the file is replaced by a JSON object": bool(fields),
            "the format is the number 1": fields.get("format") == 1,
            "the names are saved in order": fields.get("names") == list(case["names"]),
            "theta, mean and std are saved as lists with every digit": all(
                fields.get(key) == case[key].tolist() for key in ("theta", "mean", "std")
            ),
        }

    @also_right
    def with_json_dump(
        self, path: str, names: Names, theta: Array, mean: Array, std: Array
    ) -> None:
        import json
        from pathlib import Path

        saved = {"std": std, "mean": mean, "theta": theta, "names": names, "format": 1}
        with Path(path).open("w") as file:
            json.dump(saved, file, default=list)

    saved = derive(build_model_json)

    arrays_not_converted = use_formula(0.25, lambda theta: json.dumps(theta))
    """`json` cannot write a NumPy array. Turn each one into a list first."""
    written_as_bytes = use_formula(0.25, lambda path: _write_file(path, "{}", mode="wb"))
    """The file is open for writing bytes, as for a pickle, but JSON is text. Tip: Look at the
    mode."""

    @mistake(credit=0.5)
    def digits_lost(self, path: str, names: Names, theta: Array, mean: Array, std: Array) -> None:
        """In the file, theta, mean or std differs from the argument. Each must be a flat list of
        the same floats, under its own key. Tip: Causes include rounding, `str`, nesting, and saving
        one array under another's key."""
        self.answer(path, names, theta.round(2), mean.round(2), std.round(2))

    not_one_json_object = use_formula(0, lambda path, saved: _write_file(path, str(saved)))
    """The file at `path` does not hold your model as one JSON object. Tip: Common causes are
    appending to the file, encoding the dictionary twice, writing its `str`, and calling
    `json.dumps` without writing the result."""
    format_missing = use_formula(
        0.75, lambda path, saved: _write_file(path, json.dumps(saved | {"format": None}))
    )
    """The key `"format"` does not hold the number 1. A reader needs it to know the layout of the
    file."""
