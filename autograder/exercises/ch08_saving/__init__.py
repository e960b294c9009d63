"""Chapter 8: saving and loading a model."""

TITLE = "Saving a model"
EXERCISE_MODULES = ("pickle_copy", "match_columns", "rounding_error", "save_model", "load_model")
