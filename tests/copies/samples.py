"""Code and a comment that no two students would write independently."""

LONG_COMMENT = (
    "My grandmother ran a bakery and always said that one very late loaf upsets a customer far "
    "more than several slightly late ones, so we walk backwards through the rows and punish it"
)
UNUSUAL_COST = """def cost(X, y, theta):
    remaining = list(range(len(y)))[::-1]
    squares = {}
    scale = 0.5 / len(y)
    while len(remaining) > 0:
        row = remaining.pop(0)
        parts = [a * b for a, b in zip(theta, X[row])]
        gap = abs(sum(parts) - y[row])
        squares[row] = pow(gap, 2)
    return sum(sorted(squares.values())) * scale
"""
