import shutil
from datetime import datetime

import pytest

from autograder.core.errors import InputError
from autograder.exercises import catalogue
from autograder.exercises.assignment_file import load_assignment, read_assignment


@pytest.fixture
def read_toml(tmp_path, examples):
    shutil.copy(examples / "private" / "pinball.py", tmp_path)

    def read_text(text, encoding="utf-8"):
        (tmp_path / "set.toml").write_bytes(text.encode(encoding))
        return read_assignment(tmp_path / "set.toml")

    return read_text


def list_ids(assignment):
    return [exercise.id for exercise in assignment.exercises]


def test_every_setting_is_read(read_toml):
    assignment = read_toml(
        'title = "作业一"\r\nexercises = ["gradient", 3]\r\nlanguage = "zh"\r\nseed = 0\r\n'
        "due = 2030-03-01\r\n[points]\r\ncost = 7.5\r\n[limits]\r\nseconds = 3\r\nmemory_mb = 99",
        encoding="utf-8-sig",
    )
    assert list_ids(assignment) == [e.id for e in catalogue.select_exercises("3,gradient")]
    (cost,) = load_assignment(assignment.path, "cost", language="en").exercises
    assert (cost.points, cost.seconds, assignment.limits.memory_mb) == (7.5, 3, 99)
    assert (assignment.title, assignment.language, assignment.seed) == ("作业一", "zh", 0)
    assert datetime(2030, 3, 1, 23, 59, 59) < assignment.due < datetime(2030, 3, 2)
    assert catalogue.select_exercises("cost")[0].points == 2


def test_private_exercises_are_assigned_unless_excluded_by_only(read_toml):
    assignment = read_toml('exercises = ["cost"]\nprivate = ["pinball.py"]')
    assert list_ids(assignment) == ["cost", "pinball_loss"]
    assert list_ids(load_assignment(assignment.path, "3")) == ["cost"]
    with pytest.raises(InputError, match="outside the assignment: cost, pinball_loss"):
        load_assignment(assignment.path, "cost,gradient")


def test_an_empty_file_names_no_exercises(read_toml):
    assert list_ids(read_toml("")) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exercise = [3]", "Did you mean `exercises`"),
        ('exercises = ["cots"]', "Did you mean `cost`"),
        ("exercises = [99]", "no exercise or chapter '99'"),
        ("exercises = []", "`exercises` must be a list"),
        ("exercises = 3", "`exercises` must be a list"),
        ("[points]\ngradeint = 1", "Did you mean `gradient`"),
        ('exercises = ["cost"]\n[points]\ngradient = 1', "'gradient' is not expected"),
        ("[points]\ncost = -1", "`cost` must be a number from 0"),
        ('[points]\ncost = "2"', "`cost` must be a number from 0"),
        ("[points]\ncost = nan", "`cost` must be a number from 0"),
        ("[limits]\nmemory = 5", "Did you mean `memory_mb`"),
        ("[limits]\nseconds = 1\nseed = 5", "Move `seed` above"),
        ("seed = true", "`seed` must be a whole number"),
        ('language = "fr"', '`language` must be "en" / "zh"'),
        ('due = "Friday"', "without quotes"),
        ("title = Homework", "not valid TOML.*line 1"),
        ('private = ["pinbal.py"]', "pinbal.py"),
        ('private = ["pinball.py", "pinball.py"]', "Two private exercises"),
    ],
)
def test_invalid_setting_error_names_the_cause(read_toml, text, cause):
    with pytest.raises(InputError, match=f"set.toml: .*{cause}"):
        read_toml(text)


def test_unreadable_file_error_names_the_cause(read_toml, tmp_path):
    with pytest.raises(InputError, match="UTF-8"):
        read_toml('title = "作业"', encoding="gbk")
    with pytest.raises(InputError, match=r"nowhere\.toml"):
        read_assignment(tmp_path / "nowhere.toml")
