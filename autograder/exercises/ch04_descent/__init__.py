"""Chapter 4: gradient descent."""

TITLE = "Gradient descent"
EXERCISE_MODULES = (
    "gradient",
    "numerical_gradient",
    "gradient_descent",
    "plot_descents",
    "largest_safe_rate",
    "descend_until_flat",
    "line_step",
)
