"""The late policy, from each LMS's times."""

from datetime import datetime, timedelta

import pytest

from autograder.core.errors import InputError
from autograder.core.late_policy import LatePolicy
from autograder.exercises.assignment_file import read_assignment
from tests.answers import COST, NUMPY

ASSIGNMENT = """
exercises = ["cost"]
due = 2030-03-01T17:00:00
points = { cost = 10 }
[late]
grace_minutes = 15
percent_per_day = 10
cutoff_days = 3
extensions = { ed = 2030-03-05, nobody = 2030-03-05 }
"""


@pytest.fixture
def run_grade(grade, write_submissions, tmp_path):
    def run(names, *options):
        (tmp_path / "homework.toml").write_text(ASSIGNMENT)
        source = write_submissions(dict.fromkeys(names, NUMPY + COST))
        return grade(source, "--assignment", tmp_path / "homework.toml", *options)

    return run


@pytest.mark.parametrize(
    ("delay", "expected"),
    [
        (timedelta(days=-2), (0, 0)),
        (timedelta(minutes=15), (0, 0)),
        (timedelta(minutes=15, seconds=1), (1, 30)),
        (timedelta(days=1), (1, 30)),
        (timedelta(days=1, seconds=1), (2, 60)),
        (timedelta(days=3), (3, 90)),
        (timedelta(days=3, seconds=1), (4, 100)),
    ],
)
def test_each_day_that_has_begun_counts(delay, expected):
    due = datetime(2030, 3, 1, 17)
    lateness = LatePolicy(15, 30, 3).compute_lateness(due + delay, due)
    assert (lateness.day_count, lateness.percent) == expected


def test_blackboard_times_give_penalties_that_later_runs_keep(run_grade, grade, tmp_path):
    times = {"ann": "01-17-10", "bob": "02-18-00", "cy": "09-08-00", "ed": "06-08-00"}
    run = run_grade(f"HW_{name}_attempt_2030-03-{time}-00_hw.py" for name, time in times.items())
    assert run.scores == {"ann": 10, "bob": 8, "cy": 0, "ed": 9}
    assert [student["late"] for student in run.students.values()] == [False, True, True, True]
    assert "10 becomes 8" in (run.out / "students/bob.html").read_text("utf-8")
    assert "Check the ids:\n  nobody\n" in run.printed

    (run.out / "adjustments.csv").write_text("id,exercise,score\ncy,,6\ned,cost,5")
    (tmp_path / "bob.py").write_text(NUMPY + COST)
    assert grade(tmp_path / "bob.py").scores == {"ann": 10, "bob": 8, "cy": 6, "ed": 4}


def test_canvas_gives_no_time_and_the_run_says_so(run_grade):
    run = run_grade(["sampleann_101_9001_hw.py", "samplebob_LATE_102_9002_hw.py"])
    assert run.scores == {"101": 10, "102": 10}
    assert "adjust their totals:\n  102\n" in run.printed
    assert "no time of submission" not in run.printed


def test_moodle_times_and_extensions_come_from_the_worksheet(run_grade, tmp_path):
    late = "Submitted for grading - 1 day late"
    rows = [
        (late, "Saturday, 2 March 2030, 10:00 AM", 9),
        (late, "Sunday, March 3, 2030, 5:30 PM", 7),
        (late, "2030年03月2日 星期六 下午 6:00", 8),
        (late, "2030-03-02 10:00:00", 9),
        (late, "02/03/2030 10:00", 10),
        (late, "samedi 2 mars 2030, 10:00", 10),
        (
            "Submitted - Extension granted until: Monday, 4 March 2030, 5:00 PM",
            "3 March 2030, 9:00",
            10,
        ),
    ]
    lines = [
        f'Participant {i},Sample {i},"{s}",,"{time}"' for i, (s, time, _score) in enumerate(rows)
    ]
    header = "Identifier,Full name,Status,Grade,Last modified (submission)"
    (tmp_path / "sheet.csv").write_text("\n".join([header, *lines]), "utf-8")
    names = [f"Sample {index}_{index}_assignsubmission_file/hw.py" for index in range(len(rows))]
    assert "no time of submission" in run_grade(names).printed
    run = run_grade(names, "--gradebook", tmp_path / "sheet.csv")
    assert list(run.scores.values()) == [score for _status, _time, score in rows]
    assert "adjust their totals:\n  4\n  5\n" in run.printed


def test_a_moodle_time_belongs_to_the_files_that_were_graded(run_grade, grade, tmp_path):
    def write_sheet(status, time):
        header = "识别码,全名,状态,成绩,最后修改（学生）"
        (tmp_path / "sheet.csv").write_text(
            f"{header}\n参与人7,Ann,{status},,{time}\n参与人8,Bob,,,-", "utf-8"
        )
        return "--gradebook", tmp_path / "sheet.csv"

    name = "Ann_7_assignsubmission_file/hw.py"
    assert run_grade([name], *write_sheet("", "2030-03-02 10:00")).scores["7"] == 9
    run = run_grade([name], *write_sheet("", "2030-03-09 10:00"))
    assert (run.scores["7"], "Download them again:\n  7\n" in run.printed) == (9, True)

    (tmp_path / "8.py").write_text(NUMPY + COST)
    extension = write_sheet("Extension granted until: 5 March 2030 10:00", "2030-03-02 10:00")
    assert grade(tmp_path / "8.py", *extension).scores["7"] == 10

    (tmp_path / "class" / name).write_text(NUMPY + COST + "# Again.")
    assert "as `--gradebook`:\n  7\n" in grade(tmp_path / "class").printed


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("due = 2030-03-01T17:00:00", "", "needs `due`"),
        ("per_day = 10", "per_day = 110", "from 0 to 100"),
        ("ed = 2030-03-05", 'ed = "Friday"', "`ed` must be a time"),
        ("cost = 10", "cost = 0", "Every exercise has 0 points"),
    ],
)
def test_invalid_policy_names_the_cause(tmp_path, old, new, cause):
    (tmp_path / "homework.toml").write_text(ASSIGNMENT.replace(old, new))
    with pytest.raises(InputError, match=cause):
        read_assignment(tmp_path / "homework.toml")
