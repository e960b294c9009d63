# A synthetic sample.
import numpy as np


def standardize(X):
    mu, sigma = np.mean(X, 0), np.std(X, 0)
    Z = (X - mu) / sigma
    return Z, mu, sigma


answer_why_scale = r"""
A feature in grams makes $\frac{\partial^2 J}{\partial \theta_j^2}$ huge, and that sets the limit.
"""
