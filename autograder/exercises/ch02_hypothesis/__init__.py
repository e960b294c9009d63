"""Chapter 2: the linear hypothesis as a matrix product."""

TITLE = "Augmentation and the hypothesis"
EXERCISE_MODULES = (
    "line_through",
    "plot_hypothesis",
    "add_bias",
    "predict",
    "predict_trip",
    "on_time_shares",
)
