# # Chapter 3: Cost
#
# Write each answer in place of its stub, and keep its name and parameters. Arguments arrive as
# NumPy arrays of floats unless the statement says otherwise; leave them unchanged. An answer may
# call those of earlier exercises: where yours is missing or wrong, the check stands ours in for
# it. To run such an answer yourself, copy the earlier one into this file. The course's data is in
# `data/`. To check the whole file, run `linreg check 03_cost.py`.

# Assigned: cost
import numpy as np

Matrix = Vector = np.ndarray


# ## The cost of a line
#
# ★ · 2 points · section 3.2
#
# Write `cost(X, y, theta)`, which returns one number:
#
# $$J(\theta) = \frac{1}{2m} \sum_{i=1}^{m} \left(h_\theta(x^{(i)}) - y^{(i)}\right)^2$$
#
# `X` has shape (m, n) and already holds the column of ones, `y` has shape (m,) and
# `theta` has shape (n,). It must work for any m and n.
#
# For example, `X = [[1, 1], [1, 2], [1, 3]]`, `y = [1, 2, 3]`, `theta = [0, 0]` gives `2.333`.

def cost(X, y, theta):
    """Return J, the sum of the squared errors divided by 2m."""
    raise NotImplementedError
