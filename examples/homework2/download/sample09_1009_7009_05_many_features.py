# A synthetic sample.
import numpy as np


def standardize(X):
    means = X.mean(0)
    centred = X - means
    stds = centred.std(0)
    return centred / stds, means, stds


answer_why_scale = r"""
The eigenvalues of $X^\top X / m$ move towards 1.
"""
