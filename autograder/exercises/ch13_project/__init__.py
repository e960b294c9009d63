"""Chapter 13: preprocessing and the final project."""

TITLE = "A whole project"
EXERCISE_MODULES = (
    "baseline_rmse",
    "error_margin",
    "predict_outcome",
    "dummy_columns",
    "fill_missing",
)
