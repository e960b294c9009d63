"""Keep a fitted model in a file, and get the same predictions back from it."""

import json
import pickle
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .arrays import Matrix, Vector
from .lines import predict


def pickle_copy(model: object, path: str | Path) -> object:
    """Pickle the model to the file at path, then load that file and return the copy."""
    with Path(path).open("wb") as file:
        pickle.dump(model, file)
    # The first block has closed the file, so every byte is in it.
    with Path(path).open("rb") as file:
        return pickle.load(file)


def match_columns(X: Matrix, names: Sequence[str], wanted: Sequence[str]) -> Matrix:
    """Return the columns of X named in `wanted`, in that order. `names` labels X's columns."""
    for name in wanted:
        if name not in names:
            raise ValueError(f"The model needs a column called {name!r}.")
    # One index into names per feature, so the result is (m, k).
    return X[:, [names.index(name) for name in wanted]]


def rounding_error(X: Matrix, theta: Vector, decimals: int) -> float:
    """Return the largest absolute change in a prediction when theta is rounded."""
    changes = predict(X, np.round(theta, decimals)) - predict(X, theta)
    return float(np.max(np.abs(changes)))


def save_model(
    path: str | Path, names: Sequence[str], theta: Vector, mean: Vector, std: Vector
) -> None:
    """Write the model to a JSON file of format 1, with every digit kept."""
    fields = {
        "format": 1,
        "names": list(names),
        "theta": theta.tolist(),
        "mean": mean.tolist(),
        "std": std.tolist(),
    }
    # Serialise first, so that an error cannot erase the old file.
    text = json.dumps(fields, indent=2, allow_nan=False)
    Path(path).write_text(text, encoding="utf-8")


def load_model(path: str | Path) -> tuple[list[str], Vector, Vector, Vector]:
    """Return names, theta, mean and std from a JSON file, or raise ValueError if it is invalid."""
    fields = json.loads(Path(path).read_bytes())
    if not isinstance(fields, dict) or fields.get("format") != 1:
        raise ValueError("This is not a model file of format 1.")
    names = fields.get("names")
    if not isinstance(names, list):
        raise ValueError("The file must have a list of names.")
    arrays = []
    # theta has one more entry than the names: the intercept.
    for key, size in [("theta", len(names) + 1), ("mean", len(names)), ("std", len(names))]:
        array = np.array(fields.get(key), dtype=float)
        if array.shape != (size,) or not np.all(np.isfinite(array)):
            raise ValueError(f"{key} must be a list of {size} finite numbers.")
        arrays.append(array)
    theta, mean, std = arrays
    # Standardisation divides by std.
    if np.any(std <= 0):
        raise ValueError("Every std must be above zero.")
    return names, theta, mean, std
