"""The data of the figure `group-lines`: three models of the penguins' body mass."""

from typing import Any

import numpy as np

from solutions.datasets import data_path
from solutions.exact import least_squares
from solutions.groups import interaction_design
from solutions.metrics import root_mean_squared_error

CENTRING_PERCENTS = range(0, 101, 5)
COLUMN_COUNTS = (2, 4, 6)
"""How many leading columns of the interaction design give one, parallel and separate lines."""


def compute_penguin_data() -> dict[str, Any]:
    """Return each species' [mm, kg] points and offset to the overall mean, and every fit.

    `fits` is indexed by the percentage of the offsets that is added, and then by the model.
    """
    table = np.genfromtxt(data_path("penguins.csv"), delimiter=",", names=True, dtype=None)
    table = table[~np.isnan(table["bill_depth_mm"])]
    points = np.column_stack([table["bill_depth_mm"], table["body_mass_g"] / 1000])
    groups = np.unique(table["species"], return_inverse=True)[1]
    points_by_group = [points[groups == group] for group in range(3)]
    offsets = np.mean(points, axis=0) - [group.mean(axis=0) for group in points_by_group]
    dummies, fits = np.eye(3)[groups, 1:], []
    for percent in CENTRING_PERCENTS:
        x, y = (points + percent / 100 * offsets[groups]).T
        X, models = interaction_design(x, dummies), []
        for count in COLUMN_COUNTS:
            theta = np.pad(least_squares(X[:, :count], y), (0, 6 - count))
            lines = theta[:2] + np.vstack([[0, 0], theta[2:].reshape(2, 2).T])
            rmse = root_mean_squared_error(y, X @ theta)
            models.append({"lines": lines.round(5).tolist(), "rmse": round(rmse, 5)})
        fits.append(models)
    return {
        "species": [group.tolist() for group in points_by_group],
        "offsets": offsets.round(5).tolist(),
        "percents": list(CENTRING_PERCENTS),
        "fits": fits,
    }
