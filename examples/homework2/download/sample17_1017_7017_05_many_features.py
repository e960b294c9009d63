# A synthetic sample.
import numpy as np


def standardize(X):
    mu, sigma = np.mean(X, 0), np.std(X, 0)
    Z = (X - mu) / sigma
    return Z, mu, sigma


answer_why_scale = r"""
A large feature has a large derivative, so its parameter would jump too far.
"""
