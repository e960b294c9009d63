def cost(X, y, theta):
    raise NotImplementedError
