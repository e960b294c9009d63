import csv
import io
from dataclasses import replace
from types import SimpleNamespace

import openpyxl
import pytest

from autograder.core.errors import InputError
from autograder.core.gradebook import Student
from autograder.lms.comments import merge_comment
from autograder.lms.export_reader import read_export
from autograder.lms.upload import prepare_upload

CANVAS = [
    ["Student", "ID", "SIS User ID", "Section", "Quiz (11)", "Homework (12)", "Current Score"],
    ["", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "5.00", "10.00", "(read only)"],
    ["Sample, Ann", "101", "00041", "一班", "4.50", "", "90"],
    ["样例乙", "102", "00042", "一班", "EX", "", "=1+1"],
    ["样例丙", "103", "00043", "二班", "", "", ""],
]
CANVAS_HEADER = ["Student", "ID", "SIS User ID", "Section", "Homework (12)"]
MOODLE = [
    [
        *("Identifier", "Full name", "Status", "Grade", "Maximum Grade", "Online text"),
        *("Last modified (grade)", "Feedback comments"),
    ],
    ["Participant 7", "Ann Sample", "Submitted - 2 hours late", "", "100.00", "", "-", "a\nb"],
    ["Participant 8", "Bob Sample", "Submitted for grading", "", "100.00", "", "-", ""],
]
BLACKBOARD = [
    ["Last Name", "Username", "Total [Total Pts: up to 9 Score] |1", "HW [Total Pts: 2 Score] |2"],
    ["样例甲", "007", "3.00", "Needs Grading"],
]


def encode_csv(rows, encoding="utf-8", delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def encode_xlsx(rows):
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    workbook.save(buffer)
    return buffer.getvalue()


def replace_cell(rows, row, column, value):
    rows = [list(cells) for cells in rows]
    rows[row][column] = value
    return rows


def build_team_worksheet(groups, *, is_blind=True):
    """Return a worksheet for the group names in `groups`, by participant id."""
    rows = [[f"Participant {key}", f"Sample {key}", groups[key], "", "2.00"] for key in groups]
    table = [["Identifier", "Full name", "Group", "Grade", "Maximum grade"], *rows]
    return [[row[0], *row[2:]] for row in table] if is_blind else table


@pytest.fixture
def build_upload(tmp_path, gradebook):
    """A function from an export and scores to the upload. `carried` has scores by layout."""

    def build_file(export, scores, layout="plain", column="", carried=None, **options):
        path = tmp_path / "export.csv"
        path.write_bytes(export if isinstance(export, bytes) else encode_csv(export))
        current = gradebook(scores)
        students = [record.student for record in current.records]
        upload = prepare_upload(read_export(path), students, layout, column, title="")
        records = [replace(record, layout_name=layout) for record in current.records] + [
            replace(record, layout_name=earlier_layout, is_carried_over=True)
            for earlier_layout, earlier_scores in (carried or {}).items()
            for record in gradebook(earlier_scores).records
        ]
        data, notices = replace(upload, **options).build_file(
            replace(current, records=records), lambda record: "Well done."
        )
        text = io.StringIO(data.decode("utf-8-sig"), newline="")
        header, *body = rows = list(csv.reader(text, delimiter=upload.export.delimiter))
        id_index = header.index(upload.export.header[upload.export.id_column])
        score_index = header.index(upload.export.header[upload.column])
        return SimpleNamespace(
            data=data,
            rows=rows,
            scores={row[id_index]: row[score_index] for row in body},
            notices={notice.text: notice.items for notice in notices},
        )

    return build_file


def get_items(result, phrase):
    """Return the items of the notice whose text contains `phrase`, or None if there is none."""
    return next((items for text, items in result.notices.items() if phrase in text), None)


def test_canvas_upload_holds_only_identity_columns_and_marked_rows(build_upload):
    result = build_upload(CANVAS, {"101": 1.5, "102": "A PDF.", "999": 2}, "canvas", "homework")
    assert result.rows == [CANVAS_HEADER, ["Sample, Ann", "101", "00041", "一班", "7.5"]]
    assert get_items(result, "from 2 points to its 10") == ()
    assert get_items(result, "not in the export") == ["999"]
    assert get_items(result, "handed nothing in") == ["样例丙 (103)"]


def test_canvas_upload_has_no_byte_order_mark_or_custom_column(build_upload):
    export = [
        ["LastName", "FirstName", "ID", "Section", "Notes", "Homework (12)", "Override Score"],
        ["Sample", "Ann", "101", "A", "stale", "", "90"],
    ]
    data = build_upload(encode_csv(export, "utf-8-sig"), {"101": 2}, "canvas").data
    assert data == b"LastName,FirstName,ID,Section,Homework (12)\r\nSample,Ann,101,A,2\r\n"


def test_canvas_column_without_an_id_keeps_its_points(build_upload):
    export = [["Student", "ID", "Section", "New"], ["Points Possible", "", "", "4"]]
    result = build_upload([*export, ["Sample", "101", "A", ""]], {"101": 1}, "canvas")
    assert result.rows == [*export, ["Sample", "101", "A", "2"]]


def test_name_that_begins_like_a_formula_is_escaped(build_upload):
    result = build_upload(replace_cell(CANVAS, 3, 0, "=1+1"), {"101": 2}, "canvas", "Homework")
    assert result.rows[1][0] == "'=1+1"


@pytest.mark.parametrize(
    ("name", "is_group"), [("sampleann", False), ("annsample", False), ("teamann", True)]
)
def test_canvas_group_work_is_announced(build_upload, name, is_group):
    result = build_upload(CANVAS, {Student("101", name): 2}, "canvas", "Homework")
    assert result.scores == {"101": "10"}
    assert get_items(result, "group work") == ([f"{name} (101)"] if is_group else None)
    assert (get_items(result, "handed nothing in") is None) == is_group


def test_canvas_anonymous_download_is_explained(build_upload):
    with pytest.raises(InputError, match=r"anonymously graded.*until grades are posted"):
        build_upload(CANVAS, {"anon_aB3xZ": 2}, "canvas", "Homework")


def test_marks_can_stay_unscaled(build_upload):
    assert build_upload(
        CANVAS, {"101": 1.5}, column="Homework (12)", scales_scores=False
    ).scores == {"101": "1.5"}


@pytest.mark.parametrize(
    "saved",
    [
        encode_csv(CANVAS, "utf-8-sig"),
        encode_csv(CANVAS, "gbk"),
        encode_csv(CANVAS, "utf-16", "\t"),
        encode_csv(CANVAS, delimiter=";"),
        b"sep=;\r\n" + encode_csv(CANVAS, delimiter=";"),
        encode_csv([["Spring marks"], [], *CANVAS, [""] * 7]),
        encode_csv([*CANVAS[:-1], CANVAS[-1][:4]]),
    ],
    ids=["bom", "gbk", "unicode-text", "semicolons", "sep-line", "title", "short-row"],
)
def test_an_export_reads_the_same_after_excel(build_upload, saved):
    rows = build_upload(saved, {"101": 2}, "canvas", "Homework").rows
    assert rows == [CANVAS_HEADER, ["Sample, Ann", "101", "00041", "一班", "10"]]


@pytest.mark.parametrize(("maximum", "mark"), [("10,00", "7,5"), ("1.000,00", "750")])
def test_semicolon_export_uses_decimal_commas(build_upload, maximum, mark):
    export = encode_csv(replace_cell(CANVAS, 2, 5, maximum), delimiter=";")
    assert build_upload(export, {"101": 1.5}, column="Homework").scores == {"101": mark}


@pytest.mark.parametrize("maximum", ["20", "20,00", "20.000", "20.00000", "2.00E+01"])
def test_moodle_maximum_in_any_number_format(build_upload, maximum):
    assert build_upload(replace_cell(MOODLE, 1, 4, maximum), {"7": 1}).scores == {
        "Participant 7": "10"
    }


def test_email_address_of_another_domain_does_not_match(build_upload):
    export = [BLACKBOARD[0], ["A", "ann@a.invalid"], ["B", "bob@a.invalid"]]
    assert build_upload(export, {"ann@b.invalid": 2, "bob": 1}).scores == {"bob@a.invalid": "1"}


def test_plain_ids_match_any_id_column(build_upload):
    assert build_upload(CANVAS, {"00042": 2, "43": 0}, column="Homework").scores == {
        "102": "10",
        "103": "0",
    }


def test_id_that_two_students_share_matches_neither(build_upload):
    result = build_upload(
        replace_cell(CANVAS, 4, 2, "00041"), {"00041": 2, "00043": 1}, column="Homework"
    )
    assert result.scores == {"103": "5"}


def test_leading_zeros_that_excel_dropped_are_restored(build_upload):
    assert build_upload(encode_xlsx(BLACKBOARD), {"007": 1}, "blackboard").scores == {"007": "1"}


def test_ids_that_differ_only_in_zeros_are_not_guessed(build_upload):
    export = [*BLACKBOARD, ["Sample", "bob", "", ""]]
    result = build_upload(export, {"07": 1, "7": 0, "BOB": 2}, "blackboard")
    assert result.scores == {"bob": "2"}
    assert get_items(result, "not in the export") == ["07", "7"]


def test_blackboard_upload_is_quoted_and_holds_one_grade_column(build_upload):
    export = [[*BLACKBOARD[0], "Feedback to Learner"], BLACKBOARD[1], ["Sample", "bob"]]
    assert build_upload(export, {"007": 1}, "blackboard").data.decode("utf-8-sig") == (
        '"Last Name","Username","HW [Total Pts: 2 Score] |2"\r\n"样例甲","007","1"\r\n'
    )


def test_moodle_upload_keeps_comments_and_omits_unmarked_rows(build_upload):
    result = build_upload(MOODLE, {Student("7", "Ann Sample"): 1, "8": "A PDF."}, "moodle")
    assert result.rows[1][-1].startswith("<div>a\nb</div><div title=")
    assert [row[:-1] for row in result.rows] == [
        ["Identifier", "Full name", "Status", "Grade", "Maximum Grade", "Last modified (grade)"],
        ["Participant 7", "Ann Sample", "Submitted - 2 hours late", "50", "100.00", "-"],
    ]
    assert get_items(result, "Allow updating records") == ()


def test_moodle_worksheet_in_chinese(build_upload):
    export = [
        ["标识符", "全名", "成绩", "最高分", "最后修改（教师）", "反馈意见"],
        ["参与人7", "样例 甲", "", "4.00", "-", ""],
    ]
    result = build_upload(export, {Student("7", "样例 甲"): 1}, "moodle")
    assert result.rows == [
        export[0],
        ["参与人7", "样例 甲", "2", "4.00", "-", merge_comment("", "Well done.")],
    ]


def test_blackboard_feedback_keeps_the_notes_and_plain_text_beside_it(build_upload):
    header = [
        "Username",
        "HW [Total Pts: 2 Score] |2",
        "Grading Notes",
        "Notes Format",
        "Feedback to Learner",
        "Feedback Format",
    ]
    result = build_upload(
        [header, ["ann", "", "Private.", "HTML", "1 < 2", "PLAIN_TEXT"]], {"ann": 1}
    )
    comment = merge_comment("1 &lt; 2", "Well done.")
    assert result.rows == [header, ["ann", "1", "Private.", "HTML", comment, "SMART_TEXT"]]


def test_moodle_row_without_a_participant_id_is_not_a_student(build_upload):
    result = build_upload([*MOODLE, ["Total", "", "", "0"]], {"7": 2}, "moodle")
    assert get_items(result, "handed nothing in") == ["Bob Sample (8)"]


def test_moodle_draft_is_marked_and_listed(build_upload):
    result = build_upload(
        replace_cell(MOODLE, 2, 2, "Draft (not submitted)"), {"7": 2, "8": 1}, "moodle"
    )
    assert result.scores == {"Participant 7": "100", "Participant 8": "50"}
    assert get_items(result, "draft") == ["Bob Sample (8)"]


def test_moodle_mark_above_the_maximum_is_listed(build_upload):
    result = build_upload(
        replace_cell(MOODLE, 1, 4, "1.00"), {"7": 2, "8": 1}, "moodle", scales_scores=False
    )
    assert get_items(result, "will skip") == ["Ann Sample (7)"]


def test_moodle_online_text_may_exceed_the_csv_field_limit(build_upload):
    export = replace_cell(MOODLE, 1, 5, "word, " * 100_000)
    assert build_upload(export, {"7": 2}, "moodle").scores == {"Participant 7": "100"}


@pytest.mark.parametrize("is_blind", [True, False])
@pytest.mark.parametrize(
    ("group", "directory_name"),
    [
        ("Team A", "Team A"),
        ("team_a", "team a"),
        ('R&D: "A"', "Ramp;D A"),
        ("样例一组", "样例一组"),
        ("Sample 7", "Sample 7"),
        ("Participant", "Participant"),
    ],
)
def test_moodle_team_is_matched_by_group(build_upload, is_blind, group, directory_name):
    groups = {7: "Team B", 8: group, 21: group, 22: "Team B", 23: "Team C"}
    scores = {Student("7", directory_name): 2, Student("8", "Team B"): 1}
    result = build_upload(build_team_worksheet(groups, is_blind=is_blind), scores, "moodle")
    expected = {7: "1", 8: "2", 21: "2", 22: "1"}
    assert result.scores == {f"Participant {key}": mark for key, mark in expected.items()}


@pytest.mark.parametrize(
    "export",
    [
        MOODLE,
        [["Identifier", "Grade"], ["Participant 7", ""]],
        build_team_worksheet({7: "Team B"}),
        build_team_worksheet({7: "Team A", 8: "Team_A"}),
    ],
    ids=["named", "blind", "renamed-group", "ambiguous-group"],
)
def test_moodle_team_is_not_the_participant_with_its_id(build_upload, export):
    with pytest.raises(InputError, match="No student's id and name"):
        build_upload(export, {Student("7", "Team A"): 2}, "moodle")


def test_moodle_teams_with_one_name_get_no_mark(build_upload):
    scores = {Student("1", "Red"): 2, Student("2", "Red"): 1, Student("3", "Blue"): 1}
    result = build_upload(build_team_worksheet({7: "Red", 8: "Blue"}), scores, "moodle")
    assert result.scores == {"Participant 8": "1"}
    assert get_items(result, "Several submissions") == ["7: Red (1), Red (2)"]


@pytest.mark.parametrize(
    ("export", "name"),
    [
        ([["Identifier", "Grade"], ["Participant 7", ""]], "Participant"),
        (build_team_worksheet({7: "Red", 8: "Red"}), "Red-Participant"),
        (build_team_worksheet({7: "Red", 8: "Red"}, is_blind=False), "Red-Sample 7"),
    ],
)
def test_moodle_participant_directory_is_matched_by_id(build_upload, export, name):
    assert build_upload(export, {Student("7", name): 2}, "moodle").scores == {"Participant 7": "2"}


@pytest.mark.parametrize("mark", ["4.50", "4,5", "0", "90%", "B+", "complete"])
def test_existing_mark_stays_unless_replaced(build_upload, mark):
    export = replace_cell(CANVAS, 3, 4, mark)
    result = build_upload(export, {"101": 2, "103": 2}, column="Quiz")
    assert result.scores == {"103": "5"}
    assert get_items(result, "--replace-marks") == [f"Sample, Ann (101) has {mark}, graded 5"]
    assert build_upload(export, {"101": 2}, column="Quiz", replaces_scores=True).scores == {
        "101": "5"
    }


@pytest.mark.parametrize(
    "status", ["EX", " ex ", "ＥＸ", "Excused", "EXEMPT", "Exempt(2.00)", "免修", "Dispensé", "N/A"]
)
def test_excused_student_is_never_given_a_mark(build_upload, status):
    result = build_upload(
        replace_cell(CANVAS, 4, 4, status),
        {"101": 2, "102": 2},
        column="Quiz",
        replaces_scores=True,
    )
    assert result.scores == {"101": "5"}
    assert len(get_items(result, "Excused")) == 1


def test_carried_over_students_are_matched_by_their_own_layout(build_upload):
    carried = {"canvas": {"102": 1}, "moodle": {"103": 2}}
    result = build_upload(CANVAS, {"00041": 2}, column="Homework", carried=carried)
    assert result.scores == {"101": "10", "102": "5"}
    assert get_items(result, "not in the export") == ["103"]


def test_current_submission_takes_the_row_of_a_carried_over_one(build_upload):
    result = build_upload(CANVAS, {"00041": 2}, column="Homework", carried={"canvas": {"101": 1}})
    assert result.scores == {"101": "10"}
    assert get_items(result, "Carried over") == ["101"]


@pytest.mark.parametrize(
    ("export", "layout", "column", "cause"),
    [
        (CANVAS, "canvas", "", r"--column.*'Quiz \(11\)', 'Homework \(12\)'"),
        (CANVAS, "canvas", "Current Score", "--column"),
        (CANVAS, "moodle", "Quiz", "from Canvas, but the download is from Moodle"),
        (replace_cell(CANVAS, 3, 1, "2.03E+11"), "canvas", "Quiz", "rounded an id"),
        (replace_cell(CANVAS, 4, 2, "101"), "plain", "Quiz", "fit both"),
        ([row[:4] for row in CANVAS], "canvas", "", "no column"),
        ([CANVAS[0], replace_cell(CANVAS, 3, 4, "N/A")[3]], "canvas", "Quiz", "graded anonymously"),
        (
            [["Identifier", "Grade", "Scale"], ["Participant 101", "", "Fail\nPass"]],
            "moodle",
            "",
            r"scale \(Fail, Pass\)",
        ),
        ([["Username", "HW [Total Pts: 2 Letter] |2"], ["101", ""]], "plain", "", "hold points"),
        (replace_cell(CANVAS, 2, 4, "five"), "canvas", "Quiz", "'five', which is not a number"),
        ([["name", "mark"]], "plain", "", "not an LMS's.*Student, ID, Section"),
        (b"", "plain", "", "not an LMS's.*Student, ID, Section"),
        (b"PK broken", "plain", "", "cannot be read"),
        (b"\xd0\xcf\x11\xe0 an old xls", "plain", "", "Save it as"),
    ],
)
def test_an_export_that_cannot_be_filled_names_the_cause(
    build_upload, export, layout, column, cause
):
    with pytest.raises(InputError, match=f"export.csv: .*{cause}"):
        build_upload(export, {"101": 2}, layout, column)
