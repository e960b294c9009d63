# A synthetic sample. A missing 1/2, and an update in place.
import numpy as np


def load_data(path):
    arr = np.loadtxt(path, delimiter=",", ndmin=2)
    X = arr[:, :-1]
    y = arr[:, -1]
    return X, y


def add_bias(X):
    return np.c_[np.ones(len(X)), X]


def predict(X, theta):
    return np.matmul(X, theta)


def cost(X, y, theta):
    total = 0
    for i in range(len(y)):
        total += (X[i] @ theta - y[i]) ** 2
    return total / len(y)


def gradient(X, y, theta):
    grad = np.zeros(len(theta))
    for i in range(len(y)):
        grad += (X[i] @ theta - y[i]) * X[i]
    return grad / len(y)


def gradient_descent(X, y, theta, alpha, steps):
    costs = [cost(X, y, theta)]
    for i in range(steps):
        theta -= alpha * gradient(X, y, theta)
        costs.append(cost(X, y, theta))
    return theta, np.array(costs)
