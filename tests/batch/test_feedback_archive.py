"""Feedback goes back to its own student, and existing comments stay."""

import csv
import zipfile

import nbformat

from autograder.lms.comments import merge_comment
from tests.answers import COST, NUMPY, build_notebook

NO_HALF = "def cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean()\n"


def read_archive(run):
    with zipfile.ZipFile(run.out / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def find_canvas_ids(name):
    """The user and attachment ids, by Canvas's rule: the first two pieces that are all digits."""
    return tuple(piece for piece in name.split("_") if piece.isdigit())[:2]


def test_canvas_files_name_the_right_attachment_in_its_own_format(
    grade, write_submissions, tmp_path
):
    source = write_submissions(
        {
            "team_1_1001_5001_hw.py": NO_HALF,
            "samplebob_LATE_1002_5003_notes.txt": "Synthetic.",
            "samplecy_1003_5004_hw.pdf": "Synthetic.",
        }
    )
    (source / "samplebob_LATE_1002_5002_hw_2.ipynb").write_text(build_notebook(NUMPY, COST))
    files = read_archive(grade(source, "--only", "cost"))
    script, notebook = files
    assert list(map(find_canvas_ids, files)) == [("1001", "5001"), ("1002", "5002")]
    assert all(line.startswith("#") for line in files[script].splitlines())
    assert "The 1/2 is missing" in files[script]
    assert "Line 2" in files[script]
    assert "cost: passed." in nbformat.reads(files[notebook], 4).cells[0].source

    (tmp_path / "1001.py").write_text(NUMPY + COST)
    corrected = read_archive(grade(tmp_path / "1001.py"))
    assert "cost: passed." in corrected[script]
    assert corrected[notebook] == files[notebook]


def test_moodle_team_feedback_goes_to_its_members_only(grade, write_submissions, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(
        "Identifier,Full name,Group,Grade,Feedback comments\n"
        'Participant 7,Ann_Sample,Blue,,"-1 for style, <i>see me</i>"\n'
        "Participant 8,Bob Sample,Red,,\nParticipant 9,Cy Sample,Red,,\n"
        "Participant 3,Di Sample,Tan,,\n"
    )
    source = write_submissions(
        {
            "Red_7_assignsubmission_file/hw.py": NO_HALF,
            "Blue_3_assignsubmission_file/hw.py": NUMPY + COST,
        }
    )
    assert not (grade(source, "--only", "cost").out / "feedback.zip").exists()
    run = grade(source, "--gradebook", sheet)
    assert {name: "1/2 is missing" in page for name, page in read_archive(run).items()} == {
        "Ann Sample_7_assignsubmission_file_/feedback.html": False,
        "Bob Sample_8_assignsubmission_file_/feedback.html": True,
        "Cy Sample_9_assignsubmission_file_/feedback.html": True,
    }
    assert run.students["participant-3"]["status"] == "missing"
    with (run.out / "upload.csv").open(encoding="utf-8-sig") as file:
        comments = [row["Feedback comments"] for row in csv.DictReader(file)]
    assert comments[0].startswith("<div>-1 for style, <i>see me</i></div>")
    assert ["1/2 is missing" in comment for comment in comments] == [False, True, True]


def test_a_late_team_does_not_take_the_adjustment_of_a_participant(
    grade, write_submissions, tmp_path
):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(
        "Identifier,Full name,Group,Grade\n"
        "Participant 7,Ann,Red,\nParticipant 8,Bob,Tan,\nParticipant 9,Cy,Blue,"
    )
    source = write_submissions({"Red_1_assignsubmission_file/hw.py": NO_HALF})
    run = grade(source, "--gradebook", sheet, "--only", "cost")
    (absent_id,) = (key for key, student in run.students.items() if student["name"] == "Bob")
    (run.out / "adjustments.csv").write_text(f"id,exercise,score\n{absent_id},,0.5")
    grade(
        write_submissions({"Blue_8_assignsubmission_file/hw.py": NUMPY + COST}),
        "--gradebook",
        sheet,
    )
    with (run.out / "upload.csv").open(encoding="utf-8-sig") as file:
        assert {row["Full name"]: row["Grade"] for row in csv.DictReader(file)} == {
            "Ann": "1",
            "Bob": "0.5",
            "Cy": "2",
        }


def test_earlier_feedback_is_replaced_unless_a_person_edited_it():
    first = merge_comment("<p>See me.</p>", "1 < 2\nFirst.")
    assert "1 &lt; 2<br>First." in first
    assert merge_comment(first, "Second.") == merge_comment("<p>See me.</p>", "Second.")
    edited = first.replace("First.", "First, but I agree.")
    assert merge_comment(edited, "Second.").startswith(edited)
