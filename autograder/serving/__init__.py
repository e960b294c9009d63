"""`linreg serve`: the built site on the loopback address, with Jupyter's kernels behind it."""
