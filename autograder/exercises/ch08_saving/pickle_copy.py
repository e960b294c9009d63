"""Exercise: save a model with pickle and load it again."""

import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from autograder import Case, Exercise, File, also_right, map_result, mistake, use_formula
from autograder.core.exercise import Answer, Measurements
from autograder.exercises.ch08_saving.shared import draw_names
from autograder.exercises.samples import draw_numbers


class PickleCopy(Exercise):
    id = "pickle_copy"
    title = "Save and load a pickle"
    section = "8.2"
    statement = """
        Write `pickle_copy(model, path)`. Save `model`, which may be any serialisable object, as a
        pickle in the file at `path`, which is a string. Then load that file, and return the loaded
        object. The file may exist already, and its old contents must be replaced.
    """
    hints = (
        "Open the file twice, in two `with` blocks: once to write and once to read.",
        'A pickle is bytes, so the modes are `"wb"` and `"rb"`. `pickle.dump` takes the object '
        "first and the open file second.",
    )
    explanation = """
        The first `with` block ends before the second begins. Ending it closes the file, and only
        then are all the bytes sure to have been written. `Path(path).open("wb")` is another way
        to write `open(path, "wb")`.
    """
    example = Case(model={"intercept": 8.0, "slope": 3.0}, path=File("old", "model.pkl"))

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for n in 1, 3:
            model = {"names": draw_names(rng, n), "theta": draw_numbers(rng, n + 1).tolist()}
            yield Case(model=model, path=File("old", "model.pkl"))

    @staticmethod
    def observe(answer: Answer, model: Any, path: str) -> Any:
        import pickle
        from pathlib import Path

        Path(path).write_bytes(pickle.dumps(f"an older model than {model!r}"))
        returned = answer(model, path)
        try:
            stored = pickle.loads(Path(path).read_bytes())
        except pickle.UnpicklingError, EOFError:
            stored = None
        return repr(stored), repr(returned), returned is model

    def measure(self, actual: Any, case: Case) -> Measurements:
        stored, returned, is_same_object = actual
        model = repr(case["model"])
        return {
            "the file holds the model": stored == model,
            "an equal model comes back": returned == model and stored == model,
            "what comes back was loaded from the file": returned == stored and not is_same_object,
        }

    @also_right
    def through_bytes(self, model: Any, path: str) -> object:
        import pickle
        from pathlib import Path

        Path(path).write_bytes(pickle.dumps(model, protocol=2))
        return pickle.loads(Path(path).read_bytes())

    @mistake(credit=0.25)
    def written_as_text(self, model: Any, path: str) -> None:
        """The file is open for writing text, but a pickle is bytes. Tip: Look at the mode."""
        with Path(path).open("w") as file:
            file.write(pickle.dumps(model))  # type: ignore[arg-type]

    read_as_text = map_result(0.5, lambda path: Path(path).read_text("utf-8"))
    """The file is open for reading text, but a pickle is bytes. Tip: Look at the mode."""
    path_for_file = use_formula(0.25, lambda model, path: pickle.dump(model, path))
    """`pickle.dump` needs an open file as its second argument, and got something else. Tip: The
    object comes first, and a path has to be opened."""

    @mistake(credit=0.5)
    def read_too_soon(self, model: Any, path: str) -> object:
        """The load finds nothing to read. Tip: Often the file has not been closed after writing, so
        the bytes are still in its buffer. A `with` block closes it, and so does `close()` with its
        parentheses."""
        with Path(path).open("wb") as file, Path(path).open("rb") as reader:
            pickle.dump(model, file)
            return pickle.load(reader)

    old_model_kept = use_formula(0.25, lambda path: pickle.loads(Path(path).read_bytes()))
    """What loads is the model that was in the file before. Yours has to replace it. Tip: Check that
    you write first, and not in a mode that appends."""

    @mistake(credit=0.5)
    def copy_not_returned(self, model: Any, path: str) -> object:
        """The file is right, but what you return was not loaded from it. Return the result of
        loading the file."""
        Path(path).write_bytes(pickle.dumps(model))
        return None

    @mistake(credit=0.5)
    def original_returned(self, model: Any, path: str) -> object:
        """The file is right, but you return the same object that you were given. Return the copy
        that loading the file builds."""
        Path(path).write_bytes(pickle.dumps(model))
        return model

    file_not_written = use_formula(0, lambda model: pickle.loads(pickle.dumps(model)))
    """The file at `path` does not hold the model afterwards. Tip: For example, another file may
    have been written, or none: `pickle.dumps` only returns bytes."""
