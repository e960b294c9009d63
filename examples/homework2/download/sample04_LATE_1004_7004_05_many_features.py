# A synthetic sample.
import numpy as np


def standardize(X):
    m = X.mean(axis=0)
    s = X.var(axis=0)
    return (X - m) / s, m, s


answer_why_scale = r"""
Smaller numbers are faster to multiply.
"""
