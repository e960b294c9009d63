"""Parallel workers give the same results as one, survive being killed, and leave no process."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from autograder.batch import scheduler
from tests.answers import COST, NUMPY, build_cost_that_runs
from tests.processes import wait_for_exit, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are threads elsewhere")

CORRECT_ANSWER = NUMPY + COST


def test_worker_count_changes_no_result(grade, examples, tmp_path):
    options = ("--assignment", examples / "assignment.toml", "--seed", 3)
    serial = grade(examples / "class", *options)
    serial.out.rename(tmp_path / "serial")
    parallel = grade(examples / "class", *options, "--jobs", 3)
    for run in (serial, parallel):
        for verdict in (v for student in run.students.values() for v in student["exercises"]):
            if verdict["status"] == "timeout":  # It quotes whichever line the loop had reached.
                del verdict["message"]
    assert parallel.students == serial.students


def test_killed_worker_sends_only_its_student_to_review(grade, write_submissions, monkeypatch):
    source = write_submissions({f"s{n:02}.py": CORRECT_ANSWER + "#" * 200_000 for n in range(16)})
    original = scheduler.grade_answer_files

    def kill_on_first_student(student, *rest):
        if student == "s00":
            os.kill(os.getpid(), signal.SIGKILL)
        return original(student, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(scheduler, "grade_answer_files", kill_on_first_student)
        scores = grade(source, "--only", "cost", "--jobs", 2).scores
    assert scores == {f"s{n:02}": 2 if n else None for n in range(16)}
    assert set(grade(source, "--only", "cost", "--jobs", 2).scores.values()) == {2}


@pytest.mark.parametrize(("signal_number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_process_outlives_a_run_that_is_stopped(
    write_submissions, tmp_path, confinement_flag, signal_number, status
):
    source = write_submissions(
        {f"s{n}.py": build_cost_that_runs("while True: pass") for n in range(20)}
    )
    command = [sys.executable, "-m", "autograder", "grade", source, "--out", tmp_path / "out"]
    command += ["--only", "cost", "--jobs", "2", *confinement_flag]
    with psutil.Popen(
        command, env=os.environ | {"TMPDIR": str(tmp_path)}, start_new_session=True, stderr=-1
    ) as run:
        # Two workers, the fork server, and for each worker a sandbox worker and its child.
        assert wait_until(lambda: len(run.children(recursive=True)) >= 7)
        descendants = run.children(recursive=True)
        (os.killpg if signal_number == signal.SIGINT else os.kill)(run.pid, signal_number)
        assert b"Traceback" not in run.communicate(timeout=60)[1]
    assert run.returncode == status
    assert wait_for_exit(descendants)


SLOW_BODY = """import time
start = time.process_time()
while len(y) == 3 and time.process_time() - start < 0.4: pass"""


def test_processor_contention_changes_no_score(write_submissions, tmp_path, confinement_flag):
    """Five other loops share its one core, so a case takes 0.4 s of processor time in over 2 s."""
    pin_to_one_core = f"import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\n"
    grade = f"{pin_to_one_core}from autograder.cli.main import main; main()"
    command = [
        "grade",
        write_submissions({"slow.py": build_cost_that_runs(SLOW_BODY)}),
        "--out",
        tmp_path / "out",
    ]
    with ExitStack() as stack:
        for _ in range(5):
            # Each in a session of its own, since the kernel may share time out by session.
            loop = [sys.executable, "-c", f"{pin_to_one_core}while True: pass"]
            stack.callback(stack.enter_context(subprocess.Popen(loop, start_new_session=True)).kill)
        options = ["--only", "cost", *confinement_flag]
        subprocess.run([sys.executable, "-c", grade, *command, *options], check=True)
    assert json.loads((tmp_path / "out/results.json").read_text())["students"][0]["score"] == 2
