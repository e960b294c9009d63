"""Helpers shared by the exercises of chapter 9."""

import numpy as np
from numpy.linalg import solve

from autograder.exercises.samples import Array


def draw_penalty(rng: np.random.Generator) -> float:
    """Return a penalty from 2.1 to 2.9, with two decimals."""
    return round(rng.uniform(2.1, 2.9), 2)


def solve_penalized(X: Array, y: Array, penalty_term: Array | float) -> Array:
    """Solve the normal equation with `penalty_term` added to `X.T @ X`."""
    return solve(X.T @ X + penalty_term, X.T @ y)
