import pytest

from autograder.core.errors import InputError
from autograder.handouts.workbooks import get_workbook_name
from autograder.lms.registry import LAYOUTS
from autograder.submissions.download import open_download
from autograder.submissions.enrollment import Enrollment

COST = "def cost(X, y, theta):\n    return 1\n"
GRADIENT = "def gradient(X, y, theta):\n    return theta\n"


@pytest.fixture
def list_students(tmp_path, build_zip):
    """A function from a download's files to the paths of each student's files, by id."""

    def list_files(files, source_type="zip", **options):
        files = files if isinstance(files, dict) else dict.fromkeys(files, COST)
        source = tmp_path / "source"
        if source_type == "zip":
            source.write_bytes(build_zip(files))
        for name in files if source_type == "directory" else ():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_text(files[name], "utf-8")
        with open_download(source, LAYOUTS.values(), **options) as download:
            return {s.student.id: [e.path for e in s.entries] for s in download.submissions}

    return list_files


both_sources = pytest.mark.parametrize("source_type", ["zip", "directory"])


@both_sources
@pytest.mark.parametrize("wrapper", ["class/", "ml101/", "ml101/spring/", "a/b/c/hw1/"])
def test_student_directories_are_found_at_any_depth(list_students, source_type, wrapper):
    files = [f"{wrapper}ann/hw.py", f"{wrapper}bob/src/hw.py"]
    assert list_students(files, source_type) == {"ann": ["hw.py"], "bob": ["src/hw.py"]}


@both_sources
@pytest.mark.parametrize("wrapper", ["submissions/", "ml101/spring/", "a/b/c/hw1/"])
def test_student_files_are_found_at_any_depth(list_students, source_type, wrapper):
    files = [f"{wrapper}ann.py", f"{wrapper}bob.py", f"{wrapper}cy.pdf"]
    assert list(list_students(files, source_type)) == ["ann", "bob", "cy"]


@both_sources
@pytest.mark.parametrize(
    "name",
    [
        "sample{0}_{0}_5{0}_hw.py",
        "Sample {0}_{0}_assignsubmission_file/hw.py",
        "HW_{0}_attempt_2030-03-01-10-00-00_hw.py",
    ],
)
@pytest.mark.parametrize("sections", ["aaaa", "aabb"])
def test_lms_names_are_found_at_any_depth(list_students, source_type, name, sections):
    ids = ["101", "102", "103", "104"]
    files = [f"x/y/{section}/{name.format(i)}" for section, i in zip(sections, ids, strict=True)]
    assert list_students(files, source_type) == {student_id: ["hw.py"] for student_id in ids}


@both_sources
@pytest.mark.parametrize(
    "files",
    [
        ["monday/ann/hw.py", "monday/bob/hw.py", "friday/cy/hw.py"],
        ["ml/section 1/ann.py", "ml/section 1/bob.py", "ml/section 2/cy.py"],
        ["secA/ann.py", "secA/bob.py", "secB/cy.py"],
        ["monday/ann/hw.py", "monday/bob/hw.py", "friday/cy.py"],
        ["一班/ann.py", "一班/bob.py", "二班/cy.py"],
        ["monday/hw1/ann/hw.py", "monday/hw1/bob/hw.py", "friday/hw1/cy/hw.py"],
        ["ml/README.md", "ml/marks.csv", "ml/hw1/ann/hw.py", "ml/hw1/bob.py", "ml/hw1/cy.py"],
    ],
)
def test_sections_and_stray_files_are_not_students(list_students, source_type, files):
    assert list(list_students(files, source_type)) == ["ann", "bob", "cy"]


def test_a_syllabus_does_not_hide_a_class(list_students):
    files = ["ml/hw1/ann/hw.py", "ml/hw1/bob/hw.py", "ml/syllabus.pdf"]
    assert list(list_students(files)) == ["ann", "bob"]


def test_two_versions_of_one_students_work_are_not_a_section(list_students):
    files = ["ann/linreg/hw.py", "ann/linreg-fixed/hw.py", "bob/repo/hw.py"]
    assert list(list_students(files)) == ["ann", "bob"]
    paths = ["ann/mse/a.py", "ann/descent/a.py", "bob/loss/a.py", "bob/slope/a.py"]
    assert list(list_students(dict.fromkeys(paths, "def main():\n    pass"))) == ["ann", "bob"]


@pytest.mark.parametrize(
    "files",
    [
        dict.fromkeys([f"ml101/hw1_{name}.py" for name in [*range(6), "7_final"]], COST),
        dict.fromkeys(["ml101/ml101_01.py", "ml101/ml101_02.py"], COST),
        {"ml101/2030001.py": COST, "ml101/2030002.py": GRADIENT},
    ],
)
def test_numbered_files_are_students(list_students, files):
    assert len(list_students(files)) == len(files)


@pytest.mark.parametrize("files", [{"hw.py": COST}, {"cost.py": COST, "grad.py": GRADIENT}])
def test_a_flat_zip_of_coursework_is_the_student_it_is_named_after(tmp_path, build_zip, files):
    (tmp_path / "ann.zip").write_bytes(build_zip(files))
    with open_download(tmp_path / "ann.zip", LAYOUTS.values()) as download:
        assert [(s.student.id, len(s.entries)) for s in download.submissions] == [
            ("ann", len(files))
        ]


def test_one_name_in_two_sections_is_rejected(list_students):
    with pytest.raises(InputError, match="friday/ann and monday/ann have the same id"):
        list_students(["monday/ann/a.py", "monday/bob/a.py", "friday/ann/a.py", "friday/cy/a.py"])


@both_sources
@pytest.mark.parametrize(
    "names",
    [
        ["draft/hw.py", "final/hw.py"],
        ["ridge/hw.py", "lasso/hw.py"],
        ["mine.py", "better.py"],
        ["homework/hw.py"],
        ["hw_1_2_final.py"],
    ],
)
def test_subdirectories_of_students_are_not_students(list_students, source_type, names):
    files = [f"{student}/{name}" for student in ("ann", "bob") for name in names]
    assert list(list_students(files, source_type)) == ["ann", "bob"]


@both_sources
@pytest.mark.parametrize("wrapper", ["", "class/"])
@pytest.mark.parametrize(
    "files",
    [
        {"cost.py": COST, "grad.py": GRADIENT},
        {"hw.py": COST},
        {"hw1.py": COST, "trips.csv": "1,2"},
        {"main.py": "import mylib\n" + GRADIENT, "mylib.py": COST},
        {"draft.py": COST, "final.py": COST},
        {"ann.py": COST, "ann_v2.py": COST},
        {"part1/a.py": COST, "part2/a.py": GRADIENT},
        {"src/hw.py": COST, "trips.csv": "1,2"},
        {
            get_workbook_name(2): COST,
            get_workbook_name(5): COST + GRADIENT,
            "data/trips.csv": "1,2",
        },
        {"第三章.py": COST, "第四章.py": GRADIENT},
    ],
)
def test_single_student_is_not_split(list_students, source_type, wrapper, files):
    students = list_students({f"{wrapper}ann/{name}": files[name] for name in files}, source_type)
    assert students == {"ann": sorted(files)}


@pytest.mark.parametrize(
    "files",
    [
        {"hw1/ann.py": COST, "hw1/bob.py": COST + GRADIENT},
        {"ml101/ann.py": COST, "ml101/bob.py": "# Nothing yet."},
        {"class/ann.py": COST, "class/bob.py": GRADIENT},
    ],
)
def test_zip_of_one_class_directory_is_a_class(list_students, files):
    assert list(list_students(files)) == ["ann", "bob"]


def test_workbooks_named_after_students_are_a_class(list_students):
    assert len(list_students(["ml101/03_cost_ann.py", "ml101/03_cost_bob.py"])) == 2


def test_numbered_series_is_a_class(list_students):
    assert len(list_students([f"ml101/hw1_{number:02}.py" for number in range(5)])) == 5


@pytest.mark.parametrize(
    ("names", "expected"),
    [(["mine", "better"], ["kim"]), (["ann", "bob", "cy"], ["ann", "bob", "cy"])],
)
def test_single_subdirectory_is_a_class_from_three_answering_files(list_students, names, expected):
    assert list(list_students([f"kim/{name}.py" for name in names], "directory")) == expected


AMBIGUOUS = {"kim/lee.py": COST, "kim/park.py": GRADIENT}


def test_ambiguous_directory_is_rejected_with_a_remedy(list_students):
    with pytest.raises(InputError, match=r"kim/ could hold one student.*--layout plain"):
        list_students(AMBIGUOUS)


@pytest.mark.parametrize(
    ("source_type", "expected"), [("zip", ["lee", "park"]), ("directory", ["kim"])]
)
def test_plain_layout_disables_inference(list_students, source_type, expected):
    assert list(list_students(AMBIGUOUS, source_type, layout=LAYOUTS["plain"])) == expected


@pytest.mark.parametrize("expected", [["lee", "park"], ["kim"]])
def test_enrollment_resolves_an_ambiguous_directory(list_students, expected):
    enrollment = Enrollment(other_ids=set(expected))
    assert list(list_students(AMBIGUOUS, enrollment=enrollment)) == expected


def test_chapter_numbers_are_not_matched_to_participant_ids(list_students):
    enrollment = Enrollment({"3": "Sample Three", "4": "Sample Four"})
    with pytest.raises(InputError, match="could hold one student"):
        list_students({"ann/3.py": COST, "ann/4.py": GRADIENT}, enrollment=enrollment)
