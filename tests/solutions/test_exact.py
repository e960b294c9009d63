import re

import numpy as np
import pytest

from solutions.exact import least_squares, normal_equation
from solutions.lines import add_bias
from solutions.loading import load_data

NIST = ["Filip", "Longley", "NoInt1", "NoInt2", "Norris", "Pontius"]
NIST += [f"Wampler{number}" for number in range(1, 6)]


@pytest.fixture(params=[normal_equation, least_squares])
def solver(request):
    return request.param


def load_nist_dataset(directory, name):
    """Return X, y and the certified parameters of the dataset `name` in `directory`."""
    path = directory / "nist" / f"{name}.dat"
    certified = np.array(re.findall(r"^ +B(\d+) +(\S+)", path.read_text(), re.MULTILINE), float)
    table = np.loadtxt(path, skiprows=60)
    X = add_bias(table[:, 1:]) if name == "Longley" else table[:, 1:] ** certified[:, 0]
    return X, table[:, 0], certified[:, 1]


@pytest.mark.parametrize("name", NIST)
def test_least_squares_matches_the_certified_nist_values(reference_data, name):
    X, y, certified = load_nist_dataset(reference_data, name)
    digits = 7 if name == "Filip" else 5.5
    np.testing.assert_allclose(least_squares(X, y), certified, rtol=10**-digits)


def test_the_normal_equation_rejects_filip(reference_data):
    X, y, _ = load_nist_dataset(reference_data, "Filip")
    with pytest.raises(np.linalg.LinAlgError, match="least_squares"):
        normal_equation(X, y)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ex1data1.txt", [-3.8958, 1.1930]),
        ("ex1data2.txt", [89597.9095, 139.2107, -8738.0191]),
        ("single.txt", [2.9179, 0.4026]),
        ("abnormal.txt", [3.3112, 0.6594]),
    ],
)
def test_a_solver_matches_published_coefficients(reference_data, solver, name, expected):
    X, y = load_data(reference_data / name)
    assert solver(add_bias(X), y) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("shape", [(1, 1), (3, 3), (50, 6)])
def test_a_solver_matches_lstsq_at_any_column_scale(solver, shape):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=shape), rng.normal(size=shape[0])
    units = np.logspace(-9, 9, shape[1])
    np.testing.assert_allclose(solver(X * units, y) * units, np.linalg.lstsq(X, y)[0])


def test_large_integers_do_not_overflow(solver):
    X = np.array([[1, 100_000], [1, 200_000], [1, 300_000]], dtype=np.int32)
    assert solver(X, np.array([11, 15, 16])) == pytest.approx([9, 2.5e-5])


@pytest.mark.parametrize("m", [5, 20_000])
@pytest.mark.parametrize("weights", [(0, 0, 0), (7, 0, 0), (0, 1, 0), (0, 0.621, 0), (1, 0.1, 1e3)])
def test_a_collinear_column_is_rejected(solver, m, weights):
    rng = np.random.default_rng(0)
    X = add_bias(rng.uniform(1, 12, (m, 2)))
    with pytest.raises(np.linalg.LinAlgError, match="combination of the others"):
        solver(np.column_stack([X, X @ weights]), rng.normal(size=m))


def test_too_few_rows_are_rejected(solver):
    with pytest.raises(np.linalg.LinAlgError):
        solver(np.array([[1.0, 2, 3], [1, 5, 4]]), np.array([1.0, 2]))
