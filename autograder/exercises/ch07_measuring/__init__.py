"""Chapter 7: metrics, test sets, cross-validation and the bootstrap."""

TITLE = "Measuring a model"
EXERCISE_MODULES = (
    "root_mean_squared_error",
    "median_absolute_error",
    "r2_score",
    "split_data",
    "fold_errors",
    "split_and_scale",
    "plot_residuals",
    "bootstrap_interval",
)
