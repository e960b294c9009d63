import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_array_equal, assert_equal

from solutions.loading import drop_missing, load_columns, load_data, minutes_late, window_means


@pytest.mark.parametrize(
    ("text", "X", "y"),
    [
        ("1.5,12\n2,14\n", [[1.5], [2]], [12, 14]),
        ("1,2,3\n4,5,6\n", [[1, 2], [4, 5]], [3, 6]),
        ("1,2,3", [[1, 2]], [3]),
        ("\ufeff1.5,12\r\n\r\n2,14\r\n", [[1.5], [2]], [12, 14]),
    ],
)
def test_load_data_gives_a_table_and_a_flat_target(tmp_path, text, X, y):
    (path := tmp_path / "trips.csv").write_bytes(text.encode())
    assert [array.tolist() for array in load_data(path)] == [X, y]


def test_load_data_reads_the_reference_dataset(reference_data):
    X, y = load_data(reference_data / "ex1data1.txt")
    assert (X.shape, y.shape) == ((97, 1), (97,))
    assert y @ y / (2 * 97) == pytest.approx(32.072733877455676)


def test_load_columns_returns_the_requested_order(tmp_path):
    (path := tmp_path / "depot.csv").write_text("克;km;min\n900;2.5;16\n350;6;25\n", "utf-8")
    assert_array_equal(load_columns(path, 2, 0), [[16, 25], [900, 350]])


def test_minutes_late_pairs_each_trip_with_its_own_promise():
    late = minutes_late(np.array([[10], [20], [30]]), np.array([12, 19, 35]))
    assert late.tolist() == [2, -1, 5]


def test_drop_missing_drops_a_row_from_both_arrays():
    X, y = np.array([[1, 5], [2, nan], [3, 7], [4, 8]]), np.array([11, 14, nan, 20])
    assert_equal(drop_missing(X, y), ([[1, 5], [4, 8]], [11, 20]))


def test_window_means_include_both_bounds():
    x, y = np.array([1, 4, 5, 7]), np.array([11, 20, 24, 31])
    assert_array_equal(window_means(x, y, 5, np.array([1, 2])), [[22, 25], [2, 3]])
