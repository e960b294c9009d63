"""A slice gives the result and the score that running the whole notebook in IPython gives."""

import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from autograder.evaluation.grader import Grader
from autograder.execution.host.session import SandboxSession
from autograder.exercises.catalogue import select_exercises
from autograder.parsing.cells import Cell
from autograder.parsing.program import Program
from tests.parsing.generated_notebooks import generate_notebook

UNIT_ERROR_CASE = {"X": np.ones((1, 1)), "y": np.zeros(1), "theta": np.ones(1)}


def run_in_ipython(notebooks, directory):
    command = [sys.executable, "-P", Path(__file__).with_name("run_in_ipython.py")]
    completed = subprocess.run(
        command,
        input=json.dumps(notebooks),
        env={"IPYTHONDIR": str(directory), "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    return [json.loads(line) for line in completed.stdout.splitlines()]


@pytest.mark.parametrize(
    "seeds", [range(300), pytest.param(range(300, 6000), marks=pytest.mark.slow)], ids=str
)
def test_a_slice_matches_top_to_bottom_execution(server, tmp_path, seeds):
    (exercise,) = select_exercises("cost")
    grader = Grader([exercise])
    task = dataclasses.replace(grader.get_answer_key(exercise).task, cases=[UNIT_ERROR_CASE])
    notebooks = [generate_notebook(seed) for seed in seeds]
    factors = run_in_ipython(notebooks, tmp_path)
    assert [factor for factor in factors if isinstance(factor, str)] == []
    mismatches = []
    for seed, cells, expected in zip(seeds, notebooks, factors, strict=True):
        program = Program([Cell(f"cell {index}", source) for index, source in enumerate(cells)])
        with SandboxSession(server, {}) as session:
            actual = [
                observation.value
                for observation in session.run(program.get_script(exercise), task).observations
            ]
        has_full_score = grader.grade_program("s01", program, server).score == exercise.points
        if (actual, has_full_score) != ([expected], expected == 0.5):
            mismatches.append((seed, expected, actual, has_full_score))
    assert mismatches == []
    assert 0.1 < factors.count(0.5) / len(factors) < 0.9
