# A synthetic sample. It and `final.py` define `cost` differently.
import numpy as np


def predict(X, theta):
    return X @ theta


def cost(X, y, theta):
    return np.mean((predict(X, theta) - y) ** 2)
