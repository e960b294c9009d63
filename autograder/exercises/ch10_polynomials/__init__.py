"""Chapter 10: polynomial features, bias and variance."""

TITLE = "Polynomial regression"
EXERCISE_MODULES = (
    "polynomial_features",
    "polynomial_predictions",
    "degree_errors",
    "bias_variance",
    "outside_range",
)
