import io

import numpy as np

from solutions.datasets import data_path
from solutions.loading import load_data

X, y = load_data(data_path("deliveries.csv"))


def test_unpack_shape(get_correct_option):
    file = io.StringIO("1 2 3 4\n" * 50)
    shape = np.loadtxt(file, usecols=(0, 1, 3), unpack=True).shape
    assert get_correct_option("loading-unpack-shape") == f"`{shape}`"


def test_broadcast_count(get_correct_option):
    assert get_correct_option("loading-broadcast-count") == str((y / X).size)


def test_rows_stay_paired(get_correct_option):
    row_numbers = np.arange(1, 81)
    mismatch_count = np.sum(row_numbers[row_numbers != 2] != row_numbers[row_numbers != 5])
    count_word = ["No", "One", "Two", "Three", "Four"][mismatch_count]
    assert get_correct_option("loading-rows-stay-paired").startswith(f"{count_word} distances")


def test_wide_window(get_correct_option):
    window_mean, true_value = y[np.abs(X[:, 0] - 1) <= 6].mean(), 8 + 3 * 1
    assert ("too high" if window_mean > true_value else "too low") in get_correct_option(
        "loading-wide-window"
    )
