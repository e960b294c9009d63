"""Chapter 11: autograd, mini-batches and the update, from bare tensors."""

TITLE = "PyTorch by hand"
EXERCISE_MODULES = (
    "synthetic_data",
    "autograd_slopes",
    "minibatch_epoch",
    "batches",
    "sgd_step",
    "train_by_hand",
)
