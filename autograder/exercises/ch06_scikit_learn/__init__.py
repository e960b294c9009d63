"""Chapter 6: using scikit-learn's estimators, and writing one."""

TITLE = "scikit-learn"
EXERCISE_MODULES = (
    "fit_linear",
    "model_theta",
    "sgd_epoch",
    "fit_sgd",
    "standardizer",
    "least_squares_regressor",
)
