import pytest

from autograder.core.errors import InputError
from autograder.lms.registry import LAYOUTS
from autograder.submissions.download import open_download
from autograder.submissions.enrollment import Enrollment

TIME = "2030-03-01-10-00-00"


@pytest.fixture
def parse_names(read_download):
    """A function from file names, and enrolled names by id, to each student's files by id."""

    def parse_files(files, enrolled=None):
        files = files if isinstance(files, dict) else dict.fromkeys(files, "a")
        _, students = read_download(files, enrollment=Enrollment(enrolled or {}))
        return {
            key: [file.path for file in contents.files] for key, (_, contents) in students.items()
        }

    return parse_files


@pytest.mark.parametrize(
    "name", ["नमूनाछात्र", "ตัวอย่าง", "İki".lower(), "மாதிரி", "نمونه\u200cای", ""]
)
def test_canvas_names_may_hold_combining_marks(parse_names, name):
    assert parse_names([f"{name}_LATE_101_901_hw.py"]) == {"101": ["hw.py"]}


@pytest.mark.parametrize(
    ("file", "enrolled", "expected"),
    [
        ("team_1_1001_5001_hw.py", None, {"1001": ["hw.py"]}),
        ("team_1_LATE_1001_5001_hw.py", None, {"1001": ["hw.py"]}),
        ("team_101_1001_text.html", None, {"1001": ["text.html"]}),
        ("team_1_1001_5001_3_hw.py", {"1001": "Sample, Ann"}, {"1001": ["3_hw.py"]}),
        ("team_2030_1001_5001_hw.py", {"1001": "Sample, Ann"}, {"1001": ["hw.py"]}),
        ("sampleann_1001_5001_03_cost.py", None, {"1001": ["03_cost.py"]}),
        ("sampleann_7_5001_2030_hw.py", {"7": "Sample, Ann", "5001": "B"}, {"7": ["2030_hw.py"]}),
        ("anon_1001_5001_hw.py", {"1001": "Anon"}, {"1001": ["hw.py"]}),
        ("anon_12345_5001_hw.py", {"12345": "Sample, Ann"}, {"anon_12345": ["hw.py"]}),
    ],
)
def test_canvas_user_id_is_found_among_other_numbers(parse_names, file, enrolled, expected):
    assert parse_names([file], enrolled) == expected


def test_canvas_unambiguous_file_resolves_its_sibling(parse_names):
    files = ["sampleann_7_5000_hw.py", "sampleann_7_5001_2030_data.csv"]
    assert parse_names(files) == {"7": ["2030_data.csv", "hw.py"]}


@pytest.mark.parametrize(
    ("file", "enrolled_ids"),
    [
        ("team_1_1001_5001_hw.py", ["1", "1001"]),
        ("team_1_1001_5001_hw.py", ["1"]),
        ("samplebob_1002_5001_3_hw.py", ["5001"]),
    ],
)
def test_canvas_name_that_fits_another_user_is_rejected(parse_names, file, enrolled_ids):
    with pytest.raises(InputError, match=f"{file} could belong to the id"):
        parse_names([file], dict.fromkeys(enrolled_ids, "Sample, Ann"))


@pytest.mark.parametrize("word", ["attempt", "尝试", "嘗試", "intento", "tentative", "試行"])
def test_blackboard_attempt_in_any_language(parse_names, word):
    files = [f"作业1_s0{n}_{word}_2030-03-0{day}-10-00-00_v{day}.py" for n in "12" for day in "12"]
    assert parse_names(files) == {"s01": ["v2.py"], "s02": ["v2.py"]}


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_blackboard_receipt_confirms_an_unknown_word(read_download, encoding):
    stem = f"HW_s_01_Versuch_{TIME}"
    receipt = "名称：样例学生（s_01）\r\n作业：第一次作业".encode(encoding)
    _, students = read_download({f"{stem}.txt": receipt, f"{stem}_hw.py": "a"})
    assert students["s_01"][0].name == "样例学生"


def test_timestamped_plain_names_are_not_blackboard(parse_names):
    assert len(parse_names([f"hw_1_{name}_{TIME}_a.py" for name in ("ann", "bob")])) == 2


def test_blackboard_username_with_underscore_is_resolved_by_enrollment(parse_names):
    files = [f"HW_1_a_sample_attempt_{TIME}_hw.py"]
    assert list(parse_names(files, {"a_sample": "A"})) == ["a_sample"]
    with pytest.raises(InputError, match="sample or to a_sample"):
        parse_names(files, {"a_sample": "A", "sample": "B"})


@pytest.mark.parametrize(
    "name",
    [
        ". Sample_8_assignsubmission_file/hw.py",
        "._8_assignsubmission_file/hw.py",
        ".Sample_8_assignsubmission_file_hw.py",
        f".NET homework_8_attempt_{TIME}_hw.py",
    ],
)
def test_lms_name_may_begin_with_a_dot(parse_names, tmp_path, name):
    assert parse_names([name]) == {"8": ["hw.py"]}
    path = tmp_path / "unzipped" / name
    path.parent.mkdir(parents=True)
    path.write_text("a")
    with open_download(tmp_path / "unzipped", LAYOUTS.values()) as download:
        assert [entry.path for entry in download.submissions[0].entries] == ["hw.py"]


@pytest.mark.parametrize("template", ["._{}", ".{}.swp", ".~lock.{}#"])
def test_sidecar_of_an_lms_name_is_a_system_file(parse_names, template):
    name = "Ann Sample_8_assignsubmission_file_hw.py"
    assert parse_names([name, template.format(name)]) == {"8": ["hw.py"]}


def test_moodle_default_group_has_its_name_as_id(parse_names):
    assert parse_names(["Default group_assignsubmission_file/hw.py"]) == {
        "Default group": ["hw.py"]
    }
