"""Time `solutions` against direct library calls: `python -m benchmarks.library`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

import solutions
from benchmarks.timing import format_ms, print_header, print_row, time_interleaved
from solutions import Matrix, Vector

STEP_COUNT = 20
ROW_COUNT = 1_000_000


def run_optimized_descent(X: Matrix, y: Vector, theta: Vector) -> list[float]:
    """Return the cost at each step, computing `X @ theta` once for the cost and the gradient."""
    costs = []
    for step in range(STEP_COUNT + 1):
        errors = X @ theta - y
        costs.append(float(errors @ errors) / (2 * len(y)))
        if step < STEP_COUNT:
            theta = theta - 0.1 * (X.T @ errors) / len(y)
    return costs


def run_textbook_descent(X: Matrix, y: Vector, theta: Vector) -> list[float]:
    """Return the cost at each step, computing `X @ theta` for both the cost and the gradient."""
    costs = [float(np.mean((X @ theta - y) ** 2)) / 2]
    for _ in range(STEP_COUNT):
        theta = theta - 0.1 * (X.T @ (X @ theta - y)) / len(y)
        costs.append(float(np.mean((X @ theta - y) ** 2)) / 2)
    return costs


def compare_calls(title: str, *calls: Callable[[], object], target: float = 1.5) -> None:
    """Print the times of the two `calls`, to `solutions` and to its baseline, and their ratio."""
    seconds, baseline = time_interleaved(*calls, rounds=3)
    ratio = f"{seconds / baseline:.2f}×"
    print_row(title, format_ms(seconds), format_ms(baseline), ratio, f"{target}×")


def compare_fits() -> None:
    rng = np.random.default_rng(0)
    features = rng.normal(size=(ROW_COUNT, 19))
    X, theta = solutions.add_bias(features), np.zeros(20)
    y = X @ rng.normal(size=20) + rng.normal(size=ROW_COUNT)
    descend = partial(solutions.gradient_descent, X, y, theta, 0.1, STEP_COUNT)
    title = f"`gradient_descent`, {STEP_COUNT} steps"
    compare_calls(f"{title}; the usual loop", descend, lambda: run_textbook_descent(X, y, theta))
    baseline = partial(run_optimized_descent, X, y, theta)
    compare_calls(f"{title}; one product", descend, baseline, target=1.2)
    solve = partial(solutions.normal_equation, X, y)
    compare_calls("`normal_equation`; `solve`", solve, lambda: np.linalg.solve(X.T @ X, X.T @ y))
    solve = partial(solutions.least_squares, X, y)
    compare_calls("`least_squares`; `lstsq`", solve, lambda: np.linalg.lstsq(X, y))
    solve = partial(solutions.ridge, X, y, 1)
    compare_calls("`ridge`; `Ridge`", solve, lambda: Ridge(1).fit(features, y))


def compare_readers(megabytes: int) -> None:
    """Print the row for a CSV file of about `megabytes`."""
    values = np.random.default_rng(0).normal(size=(megabytes * 2**20 // 95, 10)).round(6)
    with TemporaryDirectory() as directory:
        path = Path(directory, "table.csv")
        pd.DataFrame(values, columns=list("abcdefghij")).to_csv(path, index=False)
        calls = (lambda: solutions.read_table(path), lambda: pd.read_csv(path))
        compare_calls(f"`read_table`; `read_csv`, {megabytes} MB", *calls, target=2)


if __name__ == "__main__":
    print_header(f"Fits are {ROW_COUNT:,} × 20", "`solutions`", "Baseline", "Ratio", "Target")
    compare_fits()
    compare_readers(1)
    compare_readers(100)
