# A synthetic sample. It and `draft.py` define `cost` differently.
import numpy as np


def predict(X, theta):
    return X @ theta


def cost(X, y, theta):
    return np.mean((X @ theta - y) ** 2) / 2


def gradient(X, y, theta):
    return (X @ theta - y) @ X / len(y)
