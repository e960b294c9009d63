import datetime
import io
import itertools

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solutions.datasets import data_path
from solutions.tables import read_table

TRIPS = {"km": [1.5, 12.25, 3], "min": [12, 1044, -17]}
TRIPS_CSV = "km,min\n1.5,12\n12.25,1044\n3,-17\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "mine.csv"

    def read_content(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options).to_dict("list")

    return read_content


def build_workbook(**sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(data := io.BytesIO())
    return data.getvalue()


VARIANTS = {
    "plain": TRIPS_CSV,
    "tabs": TRIPS_CSV.replace(",", "\t"),
    "bars": TRIPS_CSV.replace(",", "|"),
    "semicolons": TRIPS_CSV.replace(",", ";"),
    "comma and space": TRIPS_CSV.replace(",", ", "),
    "aligned": "   km   min\n  1.5    12 \n   \n12.25 \t1044\n    3   -17\n",
    "decimal commas": "km;min\n1,5;12\n12,25;1.044\n3;-17\n",
    "spaced decimal commas": "km min\n1,5 12\n12,25 1044\n3 -17\n",
    "quoted decimal commas": 'km,min\n"1,5",12\n"12,25",1044\n3,-17\n',
    "thousands commas": TRIPS_CSV.replace("1044", '"1,044"'),
    "thousands spaces": TRIPS_CSV.replace("1044", "1\u00a0044"),
    "typographic": TRIPS_CSV.replace("-17", "−１７"),
    "crlf": TRIPS_CSV.replace("\n", "\r\n"),
    "cr": TRIPS_CSV.replace("\n", "\r"),
    "bom": "\ufeff" + TRIPS_CSV,
    "utf-16": TRIPS_CSV.replace(",", "\t").encode("utf-16"),
    "title": "Trips\n" + TRIPS_CSV,
    "padded title": "Trips,\n,\n" + TRIPS_CSV,
    "title with a comma": "Trips, by bicycle\n\n" + TRIPS_CSV,
    "title over spaces": "Trips by bicycle\n" + TRIPS_CSV.replace(",", " "),
    "quoted title": '"Trips\nin March"\r\n\r\n' + TRIPS_CSV,
    "sep line": "sep=;\n" + TRIPS_CSV.replace(",", ";"),
    "empty rows": "\n\n" + TRIPS_CSV.replace("\n", "\n\n,\n  \n"),
    "empty columns": "".join(f",{line},\n" for line in TRIPS_CSV.splitlines()),
    "savetxt": "# " + TRIPS_CSV.replace(",", " "),
    "savetxt with commas": "# " + TRIPS_CSV,
    "xlsx with notes": build_workbook(
        a=[["Read me"]], b=[list(TRIPS), [1.5, 12], [12.25, 1044], [3, -17]]
    ),
    "xlsx": build_workbook(
        a=[["Trips"], [], list(TRIPS), [1.5, 12], [], ["12.25", 1044], [3, -17]]
    ),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_format_variant_gives_the_same_table(read, variant):
    table = read(VARIANTS[variant])
    assert table == TRIPS
    assert isinstance(table["min"][0], int)


@pytest.mark.parametrize(
    "content",
    [
        "1.5,12\n3,17",
        "1,5;12\n3;17",
        "1,5 12\n3 17",
        "Trips\n\n1.5\t12\n3\t17",
        "# Trips\n1.5,12\n3,17",
    ],
)
def test_without_a_header_the_first_row_is_data(read, content):
    assert read(content) == {"column_1": [1.5, 3], "column_2": [12, 17]}


def test_the_course_data_reads_as_numpy_reads_it():
    path = data_path("parcels.csv")
    np.testing.assert_allclose(read_table(path), np.loadtxt(path, delimiter=","), rtol=1e-15)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gb18030", ["距离", "时间"]),
        ("big5", ["行駛距離", "通勤時間"]),
        ("cp932", ["駅までの距離", "かかる時間"]),
        ("cp949", ["이동 거리", "걸린 시간"]),
        ("windows-1252", ["Größe", "Länge"]),
        ("windows-1251", ["расстояние", "время"]),
    ],
)
def test_a_detected_legacy_encoding_raises_a_warning(read, encoding, names):
    with pytest.warns(UserWarning, match=encoding):
        assert list(read((",".join(names) + "\n1,5\n").encode(encoding))) == names


def test_short_utf_8_is_detected(read):
    assert list(read("é,℃\n1,5\n")) == ["é", "℃"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_unicode_encodings_are_read_without_a_warning(read, encoding, recwarn):
    assert read("距离,durée\n1,5\n".encode(encoding)) == {"距离": [1], "durée": [5]}
    assert not recwarn


def test_utf_8_after_a_megabyte_of_ascii_is_read(read):
    assert read("x,y\n" + "a long name here,2\n" * 60_000 + "北京,3\n")["x"][-1] == "北京"


def test_the_encoding_option_overrides_detection(read):
    assert list(read("距離,時間\n1,5\n".encode("big5"), encoding="big5")) == ["距離", "時間"]


def test_text_and_identifiers_stay_strings(read):
    content = 'who,zip,id,km\n"Li, Wei",01234,A1,1\n None ,99501,A2,2\n"a\nb",10001,A3,3\n'
    assert read(content) == {
        "who": ["Li, Wei", "None", "a\nb"],
        "zip": ["01234", "99501", "10001"],
        "id": ["A1", "A2", "A3"],
        "km": [1, 2, 3],
    }


def test_blank_and_duplicate_column_names_are_made_unique(read):
    assert read(",x,x\n0,5,7\n1,6,9\n") == {"column_1": [0, 1], "x": [5, 6], "x_3": [7, 9]}


@pytest.mark.parametrize(
    "date_format",
    ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%Y年%m月%d日"],
)
def test_dates_are_parsed_in_each_format(read, date_format):
    days = [pd.Timestamp(2024, 2, 1), pd.Timestamp(2024, 3, 28)]
    assert read("day,km\n" + "".join(f"{day:{date_format}},5\n" for day in days))["day"] == days


TWO_SHEETS = build_workbook(a=[["x"], [1]], b=[["x"], [datetime.datetime(2024, 2, 1)]])
LONG_CSV = "x;y\n" + "1;5\n" * 6000
# The content, the error message, the option that resolves it, and then the last value of x.
AMBIGUOUS_FILES = [
    ("x;y\n1,234;5\n", "Row 2, column 'x'.*decimal=", {"decimal": ","}, 1.234),
    ("x;y\n1.234;5\n", "Row 2, column 'x'.*decimal=", {"decimal": ","}, 1234),
    ("x\ty\n850\t5\n1.200\t7\n", "Row 3, column 'x'.*decimal=", {"decimal": "."}, 1.2),
    (LONG_CSV + "1.234;5\n", "Row 6002, column 'x'.*decimal=", {"decimal": "."}, 1.234),
    ("x,y\n01/02/2024,5\n", "Row 2.*day_first=", {"day_first": True}, pd.Timestamp(2024, 2, 1)),
    ("x,y\nkm,min\n1,5\n", r"Rows 1 and 2.*skip_rows=\[2\]", {"skip_rows": [2]}, 1),
    ("n,x\na,\nb,soon\nc,4\nd,5\ne,6\n", "Rows 1 and 3", {"skip_rows": [2, 3]}, 6),
    ("n,x\na,1\nb,2\nTotal,3\n", r"Row 4.*skip_rows=\[4\]", {"skip_rows": [4]}, 2),
    ("n,x\n001,1\n002,2\nTotal,3\n", r"Row 4.*skip_rows=\[4\]", {"skip_rows": [4]}, 2),
    ("x,y\n001,1\n002,2\nTotal,3\n", "Row 4.*text=", {"text": ["x"]}, "Total"),
    ("n,x\n\nbob,None\nann,2\nal,4\nx,6", "Rows 1 and 3", {"skip_rows": [3]}, 6),
    ("n,x\n\nbob,soon\nann,2\nal,4\nx,6", "Rows 1 and 3", {"skip_rows": [3]}, 6),
    ("x\n\nNone\n2\n4\n6", "Rows 1 and 3", {"skip_rows": [3]}, 6),
    (LONG_CSV + "1;5;7\n2;5\n", "line 6002", {"skip_rows": [6002]}, 2),
    ("x,2019,2020\na,4,9\nb,7,1\n", "Row 1.*header=True", {"header": True}, "b"),
    ("x,2019\n1,4\n2,7\n3,1\n", "Row 1.*header=True", {"header": True}, 3),
    ("x,y\n5 km,1\n6.5 km,2\n", "Row 2.*'5 km'.*text=", {"text": ["x"]}, "6.5 km"),
    ("x,y\nFR,1\nNA,2\n", "Row 3, column 'x'.*missing", {"text": ["x"]}, "NA"),
    ("x:y\n1:5\n", "delimiter=", {"delimiter": ":"}, 1),
    (TWO_SHEETS, r"\['a', 'b'\].*sheet=", {"sheet": "b"}, pd.Timestamp(2024, 2, 1)),
    (build_workbook(a=[["x"], [1.5], ["1,234"]]), "Row 3.*decimal=", {"decimal": ","}, 1.234),
]


@pytest.mark.parametrize(
    ("content", "message", "options", "expected"), AMBIGUOUS_FILES, ids=itertools.count()
)
def test_an_ambiguous_file_is_rejected_until_an_option_resolves_it(
    read, content, message, options, expected
):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert read(content, **options)["x"][-1] == expected


@pytest.mark.parametrize(
    ("content", "header"),
    [
        ("x,y,\n1,2,3\n4,5,6\n7,8,9", True),
        ("x,y,\n\n1,2,3\n4,5,6\n7,8,9", True),
        ("x,y\n1,2,3\n4,5,6\n7,8,9", True),
        ("x,,\n1,2,3\n4,5,6\n7,8,9", True),
        ("who,town,\nBo,Ely,red\nAl,Rye,blue\nJo,Ayr,green", None),
        ("who,\nBo,Ely\nAl,Rye\nJo,Ayr", None),
    ],
)
def test_a_header_without_its_last_name_is_rejected(read, content, header):
    with pytest.raises(ValueError, match=r"Row 1.*does not name the \d columns"):
        read(content, header=header)


@pytest.mark.parametrize("title", ["Trips\n", "Trips,,\n,,\n", "Trips, by bicycle\n\n"])
@pytest.mark.parametrize("rows", ["x,2019,2020\na,4,9\nb,7,1\n", "x,y,z\na,c,e\nb,d,f\n"])
def test_a_title_is_skipped_when_header_is_true(read, title, rows):
    assert read(title + rows, header=True)["x"] == ["a", "b"]


def test_rows_keep_their_numbers_below_a_malformed_one_that_is_skipped(read):
    content = "Trips\n\n" + LONG_CSV + "1;5;7\n\n2;5\n3;\n"
    with pytest.raises(ValueError, match="Row 6007, column 'y': the value is missing"):
        read(content, skip_rows=[1, 5, 6004])
    assert read(content, skip_rows=[5, 6004, 6007, 9000])["x"] == [1] * 5999 + [2]


def test_a_decimal_mark_after_the_sample_resolves_the_ambiguity(read):
    assert read(LONG_CSV + "1,234;2,5\n")["x"][-1] == 1.234


def test_a_column_whose_number_format_changes_in_a_later_chunk_is_numeric(read):
    content = "x;y\n" + "1,5;2\n" * 270_000 + "1.234,5;2\n"
    assert set(read(content)["x"]) == {1.5, 1234.5}


def test_legacy_bytes_after_the_sample_require_the_encoding_option(read):
    content = ("x,y\n" + "a long name here,2\n" * 60_000 + "北京,3\n").encode("gbk")
    with pytest.raises(ValueError, match="encoding="):
        read(content)
    assert read(content, encoding="gbk")["x"][-1] == "北京"


INVALID_FILES = [
    ("Trips\n\nx,y\n1,5\n\n2,\n", "mine.csv: Row 6, column 'y': the value is missing"),
    ("x,y\nBo,n/a\nAl,5\n", "Row 2, column 'y': the value is missing"),
    ("x,y\n1,5\n2\n3,7\n", "Row 3, column 'y': the value is missing"),
    ("x,y\n1,5\n2,#DIV/0!\n", "Row 3, column 'y': '#DIV/0!' is not a number"),
    ("x,y\n1,5\n2,inf\n", "Row 3, column 'y': 'inf' is not a finite"),
    ("x,y\n1,5\n2,10²\n", "Row 3, column 'y': '10²' is not a number"),
    ("x;y\n1,5;2,5\n1.5;3\n", "Row 3, column 'x': '1.5' is not a number"),
    ("x,y\n2024-01-31,1\n2024-02-31,2\n", "Row 3, column 'x': '2024-02-31' is not a date"),
    ("x,y\n1,5,2,5\n3,5,4,5\n", "Row 1.*does not name the 4 columns"),
    ("x,y\n1,5\n2,5,7\n3,5\n4,5\n", "Row 3 has 3 values for 2 columns"),
    ("x y z\n1 5 7\n2 7\n3 5 7\n4 5 7\n", "Row 3 has 2 values for 3 columns"),
    (LONG_CSV + "1;5;7\n", "line 6002"),
    (
        build_workbook(a=[[], ["x", "y"], [1, 5], [2, "=A3"]]),
        "Row 4, column 'y': the value is missing",
    ),
    (build_workbook(a=[["x"], [1]])[:200], "not a whole .xlsx"),
    (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(64), "Save it as"),
    ("x，y\n1，2\n", "only one column"),
    ("x,y\n", "no data below row 1"),
    ("", "empty"),
]


@pytest.mark.parametrize(
    ("content", "message"), INVALID_FILES, ids=[message for _, message in INVALID_FILES]
)
def test_an_invalid_file_is_rejected_with_the_location(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_allow_missing_returns_nan(read):
    table = read("x,y\n1,\nNA,5\n3,7\n", allow_missing=True)
    np.testing.assert_equal(table, {"x": [1, np.nan, 3], "y": [np.nan, 5, 7]})


def test_allow_missing_applies_to_text_dates_and_formatted_numbers(read):
    content = 'who,day,g,km\nBo,2024-02-01,"1,200.5",1\n,,,2\n'
    table = pd.DataFrame(read(content, allow_missing=True))
    assert table.iloc[0].tolist() == ["Bo", pd.Timestamp(2024, 2, 1), 1200.5, 1]
    assert table.iloc[1].isna().tolist() == [True, True, True, False]


def test_a_short_row_of_spaced_text_is_never_padded(read):
    with pytest.raises(ValueError, match="Row 6002 has 1 values"):
        read(LONG_CSV.replace(";", " ") + "7\n", allow_missing=True)


@given(
    st.lists(st.tuples(*[st.integers(-(10**7), 10**7)] * 3), min_size=1, max_size=6),
    st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,"]),
    st.booleans(),
)
def test_the_output_of_to_csv_round_trips(read, cents, marks, header):
    table = pd.DataFrame(np.array(cents) / 100, columns=["column_1", "column_2", "column_3"])
    content = table.to_csv(sep=marks[0], decimal=marks[1], header=header, index=False)
    np.testing.assert_allclose(pd.DataFrame(read(content)), table, rtol=1e-15)


@pytest.mark.parametrize(("option", "value"), [("decimal", ";"), ("delimiter", "::")])
def test_an_invalid_option_is_reported_with_its_value(read, option, value):
    with pytest.raises(ValueError, match=f"{option} must be .* it is '{value}'"):
        read(TRIPS_CSV, **{option: value})
