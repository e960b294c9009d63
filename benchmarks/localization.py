"""Measure how often the first location is a faulty line, on model-labelled wrong answers."""

import argparse
import time
import tomllib
from collections import Counter
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from autograder.core.limits import Limits
from autograder.core.verdict import StudentResult
from autograder.evaluation.grader import Grader
from autograder.execution.host.launcher import Launcher
from autograder.execution.host.selection import find_confinement_error, start_launcher
from autograder.exercises.catalogue import select_exercises
from autograder.parsing.cells import Cell
from autograder.parsing.program import Program
from benchmarks.timing import print_header, print_row

DIRECTORY = Path(__file__).with_name("wrong_answers")
FAULT_MARKER = "  # FAULT"


def build_program(source: str) -> Program:
    """Return the script `source` without its labels."""
    return Program([Cell("answer.py", source.replace(FAULT_MARKER, ""))])


def evaluate_answer(
    answer: dict[str, Any], launcher: Launcher
) -> tuple[dict[str, bool], float, StudentResult]:
    """Return which criteria the feedback on `answer` meets, its search time, and the feedback."""
    grader, source = Grader(select_exercises(answer["exercise"]), seed=1), answer["source"]
    result = grader.grade_program("", build_program(source), launcher)
    start_time = time.perf_counter()
    result = grader.locate_faults(result, build_program(source), launcher)
    seconds, (verdict,) = time.perf_counter() - start_time, result.exercises
    lines = [source.split("\n")[location.line - 1] for location in verdict.locations]
    is_faulty = bool(lines) and lines[0].endswith(FAULT_MARKER)
    for old, new in answer["fix"]:
        source = source.replace(old, new)
    (fixed,) = grader.grade_program("", build_program(source), launcher).exercises
    criteria = {
        "The first location is a faulty line": is_faulty,
        "The first location is an innocent line": bool(lines) and not is_faulty,
        "A cause is named, or the faulty line is given": is_faulty or bool(verdict.mistakes),
        "The wrong answer passes": verdict.status == "passed",
        "The corrected answer is refused": fixed.status != "passed",
    }
    return criteria, seconds, result


def main() -> None:
    """Print the share of the answers that meet each criterion."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="held_out", choices=["development", "held_out"])
    parser.add_argument("--feedback", action="store_true", help="also print each answer's feedback")
    options = parser.parse_args()
    answers = tomllib.loads((DIRECTORY / f"{options.set}.toml").read_text("utf-8"))["answer"]
    counts, times = Counter[str](), []
    with start_launcher(confined=not find_confinement_error()) as launcher:
        exercises = select_exercises(",".join(answer["exercise"] for answer in answers))
        launcher.configure({name for exercise in exercises for name in exercise.needs}, Limits())
        for number, answer in enumerate(answers, start=1):
            criteria, seconds, result = evaluate_answer(answer, launcher)
            counts.update({name: int(is_met) for name, is_met in criteria.items()})
            times.append(seconds)
            if options.feedback:
                print(f"## {number}. {answer['fault']}", answer["source"], sep="\n")
                print(result.exercises[0].message, end="\n\n", flush=True)
    print_header(f"{len(answers)} wrong answers, {options.set}", "Count", "Share")
    for name, count in counts.items():
        print_row(name, str(count), f"{count / len(answers):.1%}")
    slow_seconds = quantiles(times, n=10)[-1]
    print(f"\nSearch: median {median(times):.2f} s, 90th percentile {slow_seconds:.2f} s.")


if __name__ == "__main__":
    main()
