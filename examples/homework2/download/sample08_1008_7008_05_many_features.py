# A synthetic sample.
import numpy as np


def standardize(X):
    mean = X.mean(axis=0)
    std = X.std(axis=0)
    return (X - mean) / std, mean, std


answer_why_scale = r"""
All the coefficients then need steps of about the same size.
"""
