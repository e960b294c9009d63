# A synthetic sample.
import numpy as np


def standardize(X):
    centre = sum(X) / len(X)
    spread = np.sqrt(sum((X - centre) ** 2) / len(X))
    return (X - centre) / spread, centre, spread


answer_why_scale = r"""
The contours become round, so no direction is much steeper than another.
"""
