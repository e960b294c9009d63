"""The statistics of least squares: likelihood, standard errors and intervals."""

import numpy as np

from .arrays import Matrix, Vector
from .exact import least_squares


def gaussian_log_likelihood(X: Matrix, y: Vector, theta: Vector, sigma: float) -> float:
    """Return the log-likelihood of `theta` under normal noise of standard deviation `sigma`."""
    residuals = y - X @ theta
    # The log of the normal density at each residual, shape (m,).
    log_scale = np.log(sigma * np.sqrt(2 * np.pi))
    log_densities = -log_scale - residuals**2 / (2 * sigma**2)
    # Independent densities multiply, so their logs add.
    return float(np.sum(log_densities))


def line_from_correlation(
    x_mean: float, x_std: float, y_mean: float, y_std: float, r: float
) -> Vector:
    """Return the intercept and slope of the least-squares line, from the correlation `r`."""
    slope = r * y_std / x_std
    # The line passes through the point (x_mean, y_mean).
    intercept = y_mean - slope * x_mean
    return np.array([intercept, slope])


def standard_errors(X: Matrix, y: Vector) -> Vector:
    """Return the standard error of each coefficient, shape (n,), for `X` (m, n) and `y` (m,)."""
    m, n = X.shape
    if m <= n:
        raise ValueError(f"X needs more than {n} rows, and has {m}.")
    residuals = y - X @ least_squares(X, y)
    # s² estimates the noise variance, with m - n degrees of freedom.
    noise_variance = np.sum(residuals**2) / (m - n)
    # With X = QR, the inverse of X.T @ X is R_inv @ R_inv.T.
    R_inv = np.linalg.inv(np.linalg.qr(X).R)
    covariance = noise_variance * R_inv @ R_inv.T
    return np.sqrt(np.diag(covariance))


def prediction_interval(X: Matrix, y: Vector, X_new: Matrix, t: float) -> tuple[Vector, Vector]:
    """Return the low and high ends, each (k,), for the targets of the rows of `X_new` (k, n)."""
    m, n = X.shape
    if m <= n:
        raise ValueError(f"X needs more than {n} rows, and has {m}.")
    theta = least_squares(X, y)
    noise_variance = np.sum((y - X @ theta) ** 2) / (m - n)
    # h = x @ inv(X.T @ X) @ x for each row x of X_new, shape (k,).
    R_inv = np.linalg.inv(np.linalg.qr(X).R)
    h = np.sum((X_new @ R_inv) ** 2, axis=1)
    # The 1 is the new noise, and h is the uncertainty of the fit.
    margin = t * np.sqrt(noise_variance * (1 + h))
    return X_new @ theta - margin, X_new @ theta + margin
