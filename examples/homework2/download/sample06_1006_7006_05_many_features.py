# A synthetic sample.
import numpy as np


def standardize(X):
    avg = X.mean(axis=0)
    sd = X.std(axis=0, ddof=1)
    return (X - avg) / sd, avg, sd


answer_why_scale = r"""
The condition number falls, so one rate suits every parameter.
"""
