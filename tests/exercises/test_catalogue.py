"""Every exercise verifies, and the catalogue is complete and cheap to import."""

import pkgutil
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import solutions
from autograder import reference
from autograder.evaluation.verification import find_defects, grade_declared_mistakes
from autograder.exercises.catalogue import load_chapters, load_course
from autograder.parsing import solution_source

parametrize_exercises = pytest.mark.parametrize(
    "exercise", load_course(), ids=lambda exercise: exercise.id
)


@parametrize_exercises
def test_right_answers_pass_and_each_mistake_gets_its_own_diagnosis(exercise):
    assert list(find_defects(exercise, range(2 if exercise.needs else 5))) == []


@pytest.mark.slow
@parametrize_exercises
def test_verification_finds_no_defect_on_200_seeds(exercise):
    assert list(find_defects(exercise, range(200))) == []


@parametrize_exercises
def test_exercise_has_hints_explanation_mistakes_and_solution(exercise):
    assert len(exercise.hints) >= 2
    assert exercise.explanation
    assert exercise.mistakes
    assert exercise.id in dir(solutions)


@pytest.mark.parametrize("number", load_chapters())
def test_exercise_modules_lists_every_module_of_the_chapter_once(number):
    chapter = load_chapters()[number]
    module_names = {module.name for module in pkgutil.iter_modules(chapter.__path__)} - {"shared"}
    assert sorted(chapter.EXERCISE_MODULES) == sorted(module_names)
    assert sum(exercise.chapter == number for exercise in load_course()) == len(module_names)


def test_course_has_enough_exercises_of_each_chapter_and_kind():
    assert len({exercise.id for exercise in load_course()}) == len(load_course()) >= 60
    chapters = Counter(exercise.chapter for exercise in load_course())
    assert all(chapters[number] >= 4 for number in range(1, 14))
    assert sum(not exercise.needs for exercise in load_course()) >= 36
    assert len({exercise.kind for exercise in load_course() if exercise.chapter <= 4}) == 5


def test_numpy_exercises_import_no_heavy_library_or_top_level_solutions():
    script = """
import sys
from autograder.exercises.catalogue import load_course
from autograder.evaluation.reference_key import ReferenceKey
keys = [ReferenceKey(exercise, 0) for exercise in load_course() if not exercise.needs]
print(*{"matplotlib", "pandas", "scipy", "sklearn", "solutions", "torch"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_no_package_imports_a_higher_layer():
    root = Path(__file__).parents[2]
    for package, higher_layers in [("solutions", "autograder|book"), ("autograder", "book")]:
        for path in (root / package).rglob("*.py"):
            pattern = rf"^\s*(from|import) ({higher_layers})\b"
            assert not re.search(pattern, path.read_text("utf-8"), re.MULTILINE), path


@parametrize_exercises
def test_runnable_reference_source_defines_no_later_answer(exercise):
    later_exercises = load_course()[load_course().index(exercise) + 1 :]
    source = solution_source.build_runnable_source(exercise)
    assert exercise.answer_file.parent == reference.SOLUTIONS_DIRECTORY
    assert not [
        e.id for e in later_exercises if re.search(rf"^(def|class) {e.id}\b", source, re.MULTILINE)
    ]


def test_each_worked_solution_runs_in_plain_python_under_its_workbooks_imports():
    """A notebook evaluates annotations, which the checks do not."""
    for exercise in load_course():
        namespace = {"__name__": __name__}
        preamble = solution_source.build_preamble([exercise])
        exec(f"{preamble}\n{solution_source.get_solution_source(exercise)}", namespace)
        assert callable(namespace[exercise.id])


@parametrize_exercises
def test_a_mistake_that_declares_credit_scores_above_zero(exercise):
    if exercise.kind not in ("debug", "vectorise"):
        scores = {
            id_: verdict.score for id_, verdict in grade_declared_mistakes(exercise, seed=0).items()
        }
        assert [m.id for m in exercise.mistakes if m.credit and not scores[m.id]] == []
