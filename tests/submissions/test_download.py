import os
import sys
from datetime import datetime

import pytest

from autograder.core.errors import InputError
from autograder.core.gradebook import Student
from autograder.lms.registry import LAYOUTS
from autograder.submissions.download import open_download


def list_paths(contents):
    return [file.path for file in contents.files]


def test_canvas_names_give_id_name_and_lateness(read_download):
    download, students = read_download(
        {
            "sampleann_101_9001_hw_1_2_final.py": "a",
            "sampleann_101_9002_helpers.py": "b",
            "样例乙_LATE_102_9003_作业.ipynb": "c",
            "samplecy_103_text.html": "d",
            "LATE_anon_x7Yz2_9004_hw.py": "e",
        }
    )
    assert download.layout.name == "canvas"
    assert [student for student, _contents in students.values()] == [
        Student("101", "sampleann", attachment="9002_helpers.py"),
        Student("102", "样例乙", late=True, attachment="9003_作业.ipynb"),
        Student("103", "samplecy"),
        Student("anon_x7Yz2", late=True, attachment="9004_hw.py"),
    ]
    assert list_paths(students["101"][1]) == ["helpers.py", "hw_1_2_final.py"]
    assert list_paths(students["102"][1]) == ["作业.ipynb"]


def test_canvas_later_upload_supersedes_the_earlier(read_download):
    _, students = read_download({"ann_1_999_hw.py": "old", "ann_1_1000_hw.py": "new"})
    contents = students["1"][1]
    assert [file.data for file in contents.files] == [b"new"]
    assert [disposition.use for disposition in contents.dispositions] == ["superseded"]


@pytest.mark.parametrize("separator", ["/", "_/", "_"])
@pytest.mark.parametrize("wrapper", ["", "Course-Homework-12/"])
def test_moodle_names_give_id_and_name(read_download, separator, wrapper):
    download, students = read_download(
        {f"{wrapper}Ann Sample_77_assignsubmission_file{separator}a.py": "a"}
    )
    assert download.layout.name == "moodle"
    assert students["77"][0].name == "Ann Sample"
    assert list_paths(students["77"][1]) == ["a.py"]


def test_blackboard_grades_the_latest_attempt(read_download):
    first, second = (f"HW_1_stu_01_attempt_2030-03-0{day}-09-00-00" for day in (1, 3))
    download, students = read_download(
        {
            f"{first}.txt": "Name: Ann Sample (stu_01)\r\nAssignment: HW 1",
            f"{first}_old.py": "old",
            f"{second}.txt": "Name: Ann Sample (stu_01)\r\nAssignment: HW 1",
            f"{second}_new.py": "new",
            "HW_1_stu_02_attempt_2030-03-01-10-00-00_a.py": "a",
        },
        due=datetime(2030, 3, 2),
    )
    assert download.layout.name == "blackboard"
    student, contents = students["stu_01"]
    assert student == Student("stu_01", "Ann Sample", True, datetime(2030, 3, 3, 9), attempts=2)
    assert list_paths(contents) == ["new.py"]
    assert [
        disposition.path for disposition in contents.dispositions if disposition.use == "superseded"
    ] == ["old.py"]
    assert not students["stu_02"][0].late


def test_blackboard_ids_without_receipts_follow_the_common_prefix(read_download):
    names = [f"Week_3_{user}_attempt_2030-03-01-10-00-00_a.py" for user in ("s001", "s002", "s_x")]
    assert list(read_download(dict.fromkeys(names, "a"))[1]) == ["s001", "s002", "s_x"]


def test_a_file_added_to_an_lms_download_is_a_student(read_download):
    _, students = read_download({"ann_1_5_a.py": "a", "bob_2_6_a.py": "b", "emailed.py": "c"})
    assert list(students) == ["1", "2", "emailed"]


def test_plain_names_that_resemble_canvas_stay_plain(read_download):
    download, students = read_download({"li_2030_1_a.py": "a", "wu_2030_2_a.py": "b"})
    assert (download.layout.name, list(students)) == ("plain", ["li_2030_1_a", "wu_2030_2_a"])
    assert (
        len(read_download({"hw_1_2_ann.py": "a", "hw_1_2_bob.py": "b"}, layout=LAYOUTS["plain"])[1])
        == 2
    )


def test_system_files_in_a_zipped_directory_are_ignored(read_download, build_zip):
    download, students = read_download(
        {
            "class/": "",
            "class/007.py": "a",
            "class/007.ipynb": "b",
            "class/ann.sample.ipynb.json": "c",
            "class/bob/hw.py": "d",
            "class/bob/.ipynb_checkpoints/hw-checkpoint.py": "e",
            "class/cy.zip": build_zip({"hw/a.py": "f", "__MACOSX/hw/._a.py": "g"}),
            "class/dee/": "",
            "class/.DS_Store": "h",
            "class/README.md": "i",
            "__MACOSX/class/._007.py": "j",
        }
    )
    assert {name: list_paths(contents) for name, (_student, contents) in students.items()} == {
        "007": ["007.ipynb", "007.py"],
        "ann.sample": ["ann.sample.ipynb.json"],
        "bob": ["hw.py"],
        "cy": ["cy.zip/hw/a.py"],
        "dee": [],
    }
    assert [disposition.path for disposition in students["bob"][1].dispositions] == [
        ".ipynb_checkpoints/"
    ]
    assert sorted(download.unowned_paths) == [".DS_Store", "README.md", "__MACOSX/"]


def test_single_subdirectory_is_a_student_and_excluded_paths_are_not(tmp_path):
    for name in ("ann/a.py", "ann/b.py", "marks/grades.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    with open_download(tmp_path, LAYOUTS.values(), excluded_paths=[tmp_path / "marks"]) as download:
        assert [submission.student.id for submission in download.submissions] == ["ann"]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_chinese_names_in_a_zip_that_declares_no_encoding(read_download, build_zip, encoding):
    raw = "样例甲/第三章.py".encode(encoding)
    placeholder = "x" * len(raw)
    _, students = read_download(
        build_zip({placeholder: "a", "bob.py": "b"}).replace(placeholder.encode(), raw)
    )
    assert list_paths(students["样例甲"][1]) == ["第三章.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_gbk_names_unzipped_on_linux(tmp_path):
    (tmp_path / os.fsdecode("样例甲.py".encode("gbk"))).write_text("a")
    with open_download(tmp_path, LAYOUTS.values()) as download:
        assert download.submissions[0].student.id == "样例甲"


def test_invalid_source_error_names_the_cause(tmp_path, read_download, build_zip):
    with (
        pytest.raises(InputError, match="no directory or file"),
        open_download(tmp_path / "typo", LAYOUTS.values()),
    ):
        pass
    with pytest.raises(InputError, match="nor a complete zip"):
        read_download(build_zip({"a.py": "a"})[:-30])
    with pytest.raises(InputError, match="no student's work"):
        read_download({".DS_Store": ""})
