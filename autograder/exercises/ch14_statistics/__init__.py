"""Chapter 14: likelihood, standard errors, intervals and regression diagnostics."""

TITLE = "The statistics of least squares"
EXERCISE_MODULES = (
    "gaussian_log_likelihood",
    "line_from_correlation",
    "standard_errors",
    "prediction_interval",
    "leverages",
    "variance_inflation",
)
