# A synthetic sample. A `return` inside the loop, and one exercise left out.
import numpy as np


def load_data(path):
    values = np.loadtxt(path, delimiter=",", ndmin=2)
    features, target = values[:, :-1], values[:, -1]
    return features, target


def add_bias(X):
    m, n = X.shape
    out = np.ones((m, n + 1))
    out[:, 1:] = X
    return out


def predict(X, theta):
    return (X * theta).sum(axis=1)


def cost(X, y, theta):
    h = predict(X, theta)
    s = 0
    for k in range(len(h)):
        s = s + (h[k] - y[k]) ** 2
        return s / (2 * len(h))


def gradient(X, y, theta):
    e = predict(X, theta) - y
    return (X * e[:, None]).mean(axis=0)


def gradient_descent(X, y, theta, alpha, steps):
    raise NotImplementedError
