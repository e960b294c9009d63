"""The data of each figure, computed with `solutions` at build time and sent to `js/` as JSON."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from book.figures.coverage_data import compute_coverage_data
from book.figures.logistic_data import compute_logistic_data
from book.figures.penguin_data import compute_penguin_data
from solutions.arrays import Matrix, Vector
from solutions.costs import cost
from solutions.datasets import data_path
from solutions.descent import gradient
from solutions.exact import least_squares
from solutions.lines import add_bias, predict
from solutions.loading import load_data
from solutions.metrics import root_mean_squared_error
from solutions.penalties import ridge
from solutions.polynomials import polynomial_features
from solutions.robust import huber
from solutions.scaling import standardize

STEP_COUNT = 80


def load_dataset(name: str) -> tuple[Matrix, Vector]:
    """Return X, without a bias column, and y from the course's data set `name`."""
    return load_data(data_path(f"{name}.csv"))


def _round_values(values: ArrayLike) -> Any:
    """Return `values` as nested lists with six significant digits, to keep the page small."""
    return np.vectorize(lambda value: float(f"{value:.6g}"))(values).tolist()


def _describe_cost_surface(X: Matrix, y: Vector) -> dict[str, Any]:
    """Describe the cost for `X` (m, 2) and `y`, as J(optimum + axes @ u) = minCost + |u|²."""
    optimum = least_squares(X, y)
    curvatures, directions = np.linalg.eigh(X.T @ X / len(y))
    return {
        "optimum": _round_values(optimum),
        "minCost": cost(X, y, optimum),
        "axes": _round_values(directions * np.sqrt(2 / curvatures)),
        "curvatures": _round_values(curvatures),
    }


def _run_descent(
    X: Matrix, y: Vector, theta: Vector, alpha: float, batches: Iterable[NDArray[np.int_]]
) -> Matrix:
    """Return [θ₀, θ₁, J] at `theta`, and after a step on each of `batches` of row indices."""
    path = [theta]
    for rows in batches:
        path.append(path[-1] - alpha * gradient(X[rows], y[rows], path[-1]))
    return np.array([[*theta, cost(X, y, theta)] for theta in path])


def _compute_rmse(X: Matrix, y: Vector, theta: Vector) -> float:
    return root_mean_squared_error(y, predict(X, theta))


def compute_delivery_data() -> dict[str, Any]:
    """Return the 80 trips as [km, minutes], their mean duration and their cost surface."""
    X, y = load_dataset("deliveries")
    surface = _describe_cost_surface(add_bias(X), y)
    trips = _round_values(np.column_stack([X, y]))
    return {"trips": trips, "meanMinutes": y.mean(), "surface": surface}


def compute_scaling_data() -> dict[str, Any]:
    """Return a descent for each divisor of the second feature, all from the same predictions."""
    features, y = load_dataset("parcels")
    standardized, _mean, std = standardize(features[:, :2])
    y, runs = y - y.mean(), []
    for divisor in [400, 450, 500, 600, 700, 850, 1000, 1200, 1500, 1800, 2200, std[1]]:
        ratio = std[1] / divisor
        X = standardized * [1, ratio]
        surface = _describe_cost_surface(X, y)
        alpha = 2 / sum(surface["curvatures"])  # No fixed learning rate converges faster.
        path = _run_descent(X, y, np.array([0, 8 / ratio]), alpha, [np.arange(len(y))] * STEP_COUNT)
        excess_costs = path[:, 2] - surface["minCost"]
        path = _round_values(path[: np.argmax(excess_costs / excess_costs[0] < 0.001) + 1])
        scaling = {"divisor": divisor, "stdRatio": ratio}
        runs.append({**scaling, "surface": surface, "rate": alpha, "path": path})
    return {"runs": runs}


def compute_batch_data() -> dict[str, Any]:
    """Return the path of mini-batch gradient descent for each batch size."""
    km, y = load_dataset("deliveries")
    X, theta = add_bias(standardize(km)[0]), np.array([20.0, 4.0])
    sizes = [1, 2, 4, 8, 16, 40, len(y)]
    rng = np.random.default_rng(0)
    rows = np.concatenate([rng.permutation(len(y)) for _epoch in range(STEP_COUNT)])
    paths = [_run_descent(X, y, theta, 0.2, rows.reshape(-1, size)[:STEP_COUNT]) for size in sizes]
    surface, paths = _describe_cost_surface(X, y), _round_values(paths)
    return {"surface": surface, "sizes": sizes, "paths": paths, "maxSteps": STEP_COUNT}


def compute_outlier_data() -> dict[str, Any]:
    """Return the least-squares, ridge and Huber fits for each duration of the last trip."""
    km, y = load_dataset("punctures")
    km, y = km[::3], y[::3]
    X, fits = add_bias(km), []
    for minutes in range(101):
        y[-1] = minutes
        fits.append([least_squares(X, y), ridge(X, y, 10), huber(X, y, steps=60)])
    trips = _round_values(np.column_stack([km, y])[:-1])
    return {"trips": trips, "outlierKm": km[-1, 0], "fits": _round_values(fits)}


def compute_ridge_data() -> dict[str, Any]:
    """Return each ridge coefficient, and the training error, for each penalty."""
    features, y = load_dataset("parcels")
    X = add_bias(standardize(features)[0])
    penalties = [float(f"{penalty:.2g}") for penalty in np.logspace(-2, 5, 57)]
    thetas = np.array([ridge(X, y, penalty) for penalty in penalties])
    errors = _round_values([_compute_rmse(X, y, theta) for theta in thetas])
    coefficients = _round_values(thetas[:, 1:].T)
    return {"penalties": penalties, "coefficients": coefficients, "errors": errors}


def compute_polynomial_data() -> dict[str, Any]:
    """Return the fitted curve, and the training and validation errors, for each degree."""
    features, y = load_dataset("battery")
    celsius, grid, fits = features[:, 0], np.linspace(-11, 41, 131), []
    training, validation = slice(20), slice(20, 40)  # The last 20 rows are the test set.
    mean, std = celsius[training].mean(), celsius[training].std()
    for degree in range(1, 13):
        X = add_bias(polynomial_features((celsius - mean) / std, degree))
        X_grid = add_bias(polynomial_features((grid - mean) / std, degree))
        theta = least_squares(X[training], y[training])
        fit: dict[str, Any] = {
            "predictions": predict(X_grid, theta).round(1).tolist(),
            "trainingError": _compute_rmse(X[training], y[training], theta),
            "validationError": _compute_rmse(X[validation], y[validation], theta),
        }
        fits.append(fit)
    days = _round_values(np.column_stack([celsius, y]))
    sets = {"trainingSet": days[training], "validationSet": days[validation]}
    best_degree = 1 + int(np.argmin([fit["validationError"] for fit in fits]))
    return {**sets, "grid": _round_values(grid), "fits": fits, "bestDegree": best_degree}


FIGURES = {
    "fit-by-eye": compute_delivery_data,
    "drag-line": compute_delivery_data,
    "cost-contours": compute_delivery_data,
    "descent-steps": compute_delivery_data,
    "scaling-valley": compute_scaling_data,
    "r-squared": compute_delivery_data,
    "outlier": compute_outlier_data,
    "ridge-path": compute_ridge_data,
    "degree": compute_polynomial_data,
    "batch-noise": compute_batch_data,
    "interval-coverage": compute_coverage_data,
    "group-lines": compute_penguin_data,
    "logistic-curve": compute_logistic_data,
}
