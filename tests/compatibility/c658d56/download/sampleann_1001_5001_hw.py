def cost(X, y, theta):
    return ((X @ theta - y) ** 2).mean() / 2


def gradient(X, y, theta):
    return X.T @ (X @ theta - y) / len(y)
