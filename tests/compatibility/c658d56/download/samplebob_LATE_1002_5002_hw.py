def cost(X, y, theta):
    return ((X @ theta - y) ** 2).mean()


def gradient(X, y, theta):
    return X.T @ (X @ theta - y) / len(y)
