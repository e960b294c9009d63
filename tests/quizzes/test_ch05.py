import numpy as np

from solutions.datasets import data_path
from solutions.lines import add_bias
from solutions.loading import load_data
from solutions.scaling import standardize

X, y = load_data(data_path("parcels.csv"))


def test_change_of_unit(get_correct_option):
    grams = X[:, [1]]
    parcel = grams.mean() + 1.5 * grams.std()
    _, mean, std = standardize(grams / 1000)
    assert get_correct_option("scaling-change-of-unit") == f"{((parcel / 1000 - mean) / std)[0]:g}"


def test_small_coefficient(get_correct_option):
    coefficients = np.linalg.lstsq(add_bias(X), y)[0][1:]
    assert (coefficients * X.std(axis=0))[1:3].round(2).tolist() == [1.28, 1.49]
    assert "how much each feature varies" in get_correct_option("scaling-small-slope")


def test_size_of_the_system(get_correct_option):
    A = add_bias(np.zeros((1000, 20)))
    assert get_correct_option("exact-size-of-the-system") == str((A.T @ A).shape)


def test_redundant_column(get_correct_option):
    km, grams = X[:, 0], X[:, 1]
    extra_columns = {
        "The distance multiplied by the weight": km * grams,
        "The distance multiplied by itself": km**2,
        "The weight with a 200 g box added": grams + 200,
    }
    redundant = [
        text
        for text, column in extra_columns.items()
        if np.linalg.matrix_rank(add_bias(np.column_stack([km, grams, column]))) < 4
    ]
    assert redundant == [get_correct_option("exact-redundant-column")]


def test_precision_loss(get_correct_option):
    a, b = np.random.default_rng(0).normal(size=(2, 50))
    A = add_bias(np.column_stack([a, a + 1e-6 * b]))
    targets = A @ [1, 2, 3]
    Q, R = np.linalg.qr(A)
    solutions_by_method = {
        "Use": np.linalg.solve(A.T @ A, A.T @ targets),
        "Factorise": np.linalg.solve(R, Q.T @ targets),
        "Divide": np.linalg.inv(A.T @ A / 50) @ (A.T @ targets / 50),
    }
    best = min(
        solutions_by_method, key=lambda name: np.abs(solutions_by_method[name] - [1, 2, 3]).max()
    )
    assert get_correct_option("exact-lost-digits").startswith(best)
