"""Write all the files that students start an assignment from."""

from pathlib import Path

from autograder.core.assignment import Assignment
from autograder.exercises.assignment_file import read_assignment
from autograder.handouts.private_files import write_handout
from autograder.handouts.workbooks import WorkbookFormat, write_workbooks


def write_assignment_files(
    directory: Path, assignment: Assignment, suffix: WorkbookFormat
) -> dict[Path, bool]:
    """Write the workbooks, data and checks of `assignment`. Return whether each was written."""
    exercises, handout_files = assignment.exercises or assignment.available_exercises, {}
    if private := [exercise for exercise in exercises if exercise.is_private]:
        # First, since it may be refused. `--only` must not drop checks that were handed out.
        assert assignment.path
        handout_files = write_handout(directory, read_assignment(assignment.path), private, suffix)
    public = [exercise for exercise in exercises if not exercise.is_private]
    return write_workbooks(directory, public, suffix, assignment.questions) | handout_files
