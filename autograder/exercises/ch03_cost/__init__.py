"""Chapter 3: error metrics and the cost function."""

TITLE = "The cost function"
EXERCISE_MODULES = (
    "mean_absolute_error",
    "cost",
    "mean_squared_error",
    "best_promises",
    "many_costs",
    "plot_contours",
)
