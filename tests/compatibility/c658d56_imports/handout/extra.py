# # More exercises
#
# Write each answer in place of its stub, and keep its name and parameters. Arguments arrive as
# NumPy arrays of floats unless the statement says otherwise; leave them unchanged. An answer may
# call those of earlier exercises: where yours is missing or wrong, the check stands ours in for
# it. To run such an answer yourself, copy the earlier one into this file. The course's data is in
# `data/`. To check the whole file, run `linreg check extra.py`.

import numpy as np

Matrix = Vector = np.ndarray


# ## Spread
#
# ★ · 2 points
#
# Write `spread(path)`.

def spread(path):
    """Return the largest number in the file minus the smallest."""
    raise NotImplementedError
