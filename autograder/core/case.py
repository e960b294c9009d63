"""The arguments of one call to an answer."""

from typing import Any, NamedTuple

import numpy as np


class File(NamedTuple):
    """An argument that the answer receives as the path of a file called `name`, holding `text`."""

    text: str
    name: str = "data.csv"


class Case(dict[str, Any]):
    """The arguments of one call, in order. Lists become arrays of floats.

    A name that starts with an underscore is not an argument: only `Exercise.measure` receives it.
    """

    def __init__(self, **values: Any) -> None:
        super().__init__(
            (name, np.array(value, dtype=float) if isinstance(value, list) else value)
            for name, value in values.items()
        )

    @property
    def arguments(self) -> dict[str, Any]:
        """The values that the submission's process receives."""
        return {name: value for name, value in self.items() if not name.startswith("_")}
