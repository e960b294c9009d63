"""A whole project in one function: scale, choose a penalty, fit and predict."""

import numpy as np
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .arrays import Matrix, Vector


def predict_outcome(X_train: Matrix, y_train: Vector, X_test: Matrix) -> Vector:
    """Fit a model to the training set, and return a prediction for each row of X_test."""
    # RidgeCV chooses the regularisation strength by leave-one-out cross-validation.
    model = make_pipeline(StandardScaler(), RidgeCV(alphas=np.logspace(-2, 3, 11)))
    model.fit(X_train, y_train)
    return np.asarray(model.predict(X_test))
