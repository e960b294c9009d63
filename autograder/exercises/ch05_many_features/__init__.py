"""Chapter 5: feature scaling and the closed-form solution."""

TITLE = "Multiple features and the normal equation"
EXERCISE_MODULES = (
    "standardize",
    "conditioning",
    "predict_new",
    "original_units",
    "normal_equation",
    "least_squares",
)
