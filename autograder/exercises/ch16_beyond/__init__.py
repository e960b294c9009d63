"""Chapter 16: logistic regression, and backpropagation through a two-layer network."""

TITLE = "Beyond regression"
EXERCISE_MODULES = ("sigmoid", "log_loss", "logistic_descent", "network_gradients")
