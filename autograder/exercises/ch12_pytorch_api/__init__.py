"""Chapter 12: PyTorch's data loader, layer, loss and optimizer."""

TITLE = "PyTorch's API"
EXERCISE_MODULES = (
    "make_loader",
    "linear_forward",
    "layer_from_theta",
    "matching_rate",
    "train_model",
    "loader_mse",
)
