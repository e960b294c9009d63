# A synthetic sample.
import numpy as np


def standardize(X):
    mean = X.mean(axis=0)
    std = X.std(axis=0)
    X -= mean
    X /= std
    return X, mean, std


answer_why_scale = r"""
Each gradient entry has a similar size.
"""
