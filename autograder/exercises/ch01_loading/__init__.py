"""Chapter 1: loading data from a file into X and y."""

TITLE = "Loading data"
EXERCISE_MODULES = (
    "load_columns",
    "load_data",
    "minutes_late",
    "drop_missing",
    "plot_feature",
    "window_means",
)
