"""Right answers as learners type them, and helpers that grade source code."""

import json
import textwrap

from autograder.evaluation.grader import Grader
from autograder.exercises.catalogue import select_exercises
from autograder.parsing.cells import read_cells
from autograder.parsing.program import Program

NUMPY = "import numpy as np\n"
COST = """
def cost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / (2 * len(y))
"""
GRADIENT = """
def gradient(X, y, theta):
    return X.T @ (X @ theta - y) / len(y)
"""
DESCENT = """
def gradient_descent(X, y, theta, alpha, steps):
    costs = [cost(X, y, theta)]
    for _ in range(steps):
        theta = theta - alpha * gradient(X, y, theta)
        costs.append(cost(X, y, theta))
    return theta, costs
"""
RIGHT = NUMPY + COST + GRADIENT + DESCENT


def build_notebook(*sources, **fields):
    cells = [
        {"cell_type": "code", "source": s, "metadata": {}, "outputs": [], "execution_count": None}
        for s in sources
    ]
    document = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(document | fields)


def build_cost_that_runs(action):
    """Return a right `cost` that first runs the statements in `action`."""
    return NUMPY + COST.replace("    return", textwrap.indent(action, "    ") + "\n    return")


def grade_source(launcher, source, only="cost", name="work.py", files=None):
    """Return the verdicts on `source`, by exercise id."""
    data = source if isinstance(source, bytes) else source.encode()
    program = Program(read_cells(name, data), files)
    result = Grader(select_exercises(only), seed=7).grade_program("s01", program, launcher)
    return {verdict.id: verdict for verdict in result.exercises}


COST_FORMULA = "np.sum((X @ theta - y) ** 2) / (2 * len(y))"


def define_function(expression, name="cost", parameters="X, y, theta"):
    return f"{NUMPY}def {name}({parameters}):\n    return {expression}\n"
