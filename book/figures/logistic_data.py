"""The data of the figure `logistic-curve`: the penguins, and their logistic regression."""

from typing import Any

import numpy as np

from solutions.datasets import data_path
from solutions.lines import add_bias
from solutions.logistic import logistic_descent


def compute_logistic_data() -> dict[str, Any]:
    """Return [flipper length, 1 for a Gentoo, count] for each distinct pair, and the best fit."""
    table = np.loadtxt(data_path("penguins.csv"), dtype=str, delimiter=",", skiprows=1)
    table = table[(table != "").all(axis=1)]
    lengths, y = table[:, 4].astype(float), (table[:, 0] == "Gentoo").astype(float)
    X = add_bias(((lengths - lengths.mean()) / lengths.std())[:, np.newaxis])
    theta = logistic_descent(X, y, np.zeros(2), alpha=5, steps=3000)
    weight = theta[1] / lengths.std()
    pairs, counts = np.unique(np.column_stack([lengths, y]), axis=0, return_counts=True)
    return {
        "groups": np.column_stack([pairs, counts]).astype(int).tolist(),
        "optimum": {"boundary": lengths.mean() - theta[0] / weight, "weight": weight},
    }
