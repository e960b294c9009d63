# A synthetic sample.
import numpy as np


def standardize(X):
    mean = X.mean(axis=0)
    std = X.std(axis=0)
    return (X - mean) / std, mean, std


answer_why_scale = r"""
It converges only if $\alpha < 2 / c_{\max}$. With equal scales, $c_{\max}$ is close to $c_{\min}$.
"""
