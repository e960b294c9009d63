# # More exercises
#
# Write each answer in place of its stub, and keep its name and parameters. Arguments arrive as
# NumPy arrays of floats unless the statement says otherwise; leave them unchanged. An answer may
# call those of earlier exercises: where yours is missing or wrong, the check stands ours in for
# it. To run such an answer yourself, copy the earlier one into this file. The course's data is in
# `data/`. To check the whole file, run `linreg check extra.py`.

import numpy as np

Matrix = Vector = np.ndarray


# ## Total error
#
# ★ · 2 points
#
# Write `total_error(y_true, y_pred)`.
#
# For example, `y_true = [1, 2, 3]`, `y_pred = [2, 2, 1]` gives `3`.

def total_error(y_true, y_pred):
    """Return the sum of the absolute errors."""
    raise NotImplementedError


# ## Running totals
#
# ★ · 2 points
#
# Write the generator `running_totals(values)`.

def running_totals(values):
    """Yield the sum of the values so far, after each value."""
    raise NotImplementedError
