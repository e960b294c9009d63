"""Run and time commands, and print the results as Markdown tables."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median

LINREG = Path(sys.executable).with_name("linreg")
# One BLAS thread is the fastest setting for linreg and for its peers.
ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "LANGUAGE": "en"}
ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.


def time_call(function: Callable[[], object]) -> float:
    """Return the wall time of one call to `function`, in seconds."""
    start_time = time.perf_counter()
    function()
    return time.perf_counter() - start_time


def time_interleaved(*functions: Callable[[], object], rounds: int = 7) -> list[float]:
    """Return the median seconds of each of `functions`, called in turn so that load affects all."""
    _warm_up, *times = [[time_call(function) for function in functions] for _ in range(rounds + 1)]
    return [median(column) for column in zip(*times, strict=True)]


def run_command(
    *command: str | Path, cwd: Path, status: int = 0, env: dict[str, str] = ENVIRONMENT
) -> str:
    """Return the stdout of `command`. Raise RuntimeError unless it exits with `status`."""
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    if result.returncode != status:
        output = (result.stdout + result.stderr)[-2000:]
        raise RuntimeError(f"{command} exited with {result.returncode}, not {status}:\n{output}")
    return result.stdout


def build_grade_command(
    output_directory: str, exercise_ids: Iterable[str], locates_faults: bool = False
) -> list[str | Path]:
    """Return the command that grades `exercise_ids` in "class" on two processes."""
    options = ["--out", output_directory, "--only", ",".join(exercise_ids), "--jobs", "2"]
    return [LINREG, "grade", "class", *options, *([] if locates_faults else ["--no-locations"])]


def format_ms(seconds: float, digits: int = 0) -> str:
    """Return `seconds` in milliseconds, with `digits` decimal places."""
    return f"{seconds * 1000:,.{digits}f} ms"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")
