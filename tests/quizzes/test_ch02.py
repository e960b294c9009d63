import io

import numpy as np

from solutions.lines import add_bias, predict
from solutions.loading import load_data

KM = np.array([[1.5], [5.5], [9.0]])
MINUTES = predict(add_bias(KM), np.array([8, 3]))


def test_extra_distance(get_correct_option):
    assert get_correct_option("hypothesis-extra-distance") == f"{MINUTES[1] - MINUTES[0]:g} minutes"


def test_metres(get_correct_option):
    slope, intercept = np.polyfit(1000 * KM[:, 0], MINUTES, 1)
    assert get_correct_option("hypothesis-metres") == f"({intercept:g}, {slope:g})"


def test_theta_shape(get_correct_option):
    features, _ = load_data(io.StringIO("1,2,3,4,5\n" * 200))
    assert get_correct_option("hypothesis-theta-shape") == f"`{add_bias(features).shape[1:]}`"
