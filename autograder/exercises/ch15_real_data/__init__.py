"""Chapter 15: confounding, interactions, log transforms and missing values."""

TITLE = "Real data"
EXERCISE_MODULES = (
    "within_group_slope",
    "interaction_design",
    "predict_power_law",
    "impute_with_indicators",
    "predict_rent",
)
