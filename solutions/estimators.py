"""Linear regression with scikit-learn. X never holds a column of ones here."""

# mypy: allow-subclassing-any

from typing import Self

from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from .arrays import Matrix, Vector
from .exact import least_squares
from .lines import add_bias


def fit_linear(X: Matrix, y: Vector) -> LinearRegression:
    """Return a LinearRegression fitted to X, shape (m, n), and y, shape (m,)."""
    # fit returns the estimator itself.
    return LinearRegression().fit(X, y)


def fit_sgd(X: Matrix, y: Vector) -> Pipeline:
    """Return a fitted pipeline that standardises raw rows and passes them to an SGDRegressor."""
    regressor = SGDRegressor(penalty=None, random_state=0)
    # The scaler is a step, so both fit and predict apply it.
    return make_pipeline(StandardScaler(), regressor).fit(X, y)


class LeastSquaresRegressor(RegressorMixin, BaseEstimator):
    """Ordinary least squares, as a scikit-learn estimator."""

    def __init__(self, fit_intercept: bool = True) -> None:
        """Store the hyperparameter under its own name, and do nothing else."""
        self.fit_intercept = fit_intercept

    def fit(self, X: Matrix, y: Vector) -> Self:
        """Store `intercept_`, a number, and `coef_`, shape (n,), and return self."""
        X, y = validate_data(self, X, y, y_numeric=True, ensure_min_samples=2)
        if self.fit_intercept:
            # theta is (n + 1,): the intercept, then the coefficients.
            theta = least_squares(add_bias(X), y)
            self.intercept_, self.coef_ = float(theta[0]), theta[1:]
        else:
            self.intercept_, self.coef_ = 0.0, least_squares(X, y)
        return self

    def predict(self, X: Matrix) -> Vector:
        """Return the prediction for each row of X, shape (m,)."""
        check_is_fitted(self)
        # reset=False checks the column count that fit recorded.
        X = validate_data(self, X, reset=False)
        predictions: Vector = X @ self.coef_ + self.intercept_
        return predictions
