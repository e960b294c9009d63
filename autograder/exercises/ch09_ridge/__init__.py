"""Chapter 9: ridge, lasso and robust regression."""

TITLE = "Ridge regression"
EXERCISE_MODULES = (
    "ridge_cost",
    "ridge",
    "plot_ridge_path",
    "best_penalty",
    "huber_step",
    "soft_threshold",
)
