import pytest

from autograder.core.decoding import decode_text
from solutions.decoding import MAX_SAMPLE_BYTES

CODE = "def cost(X, y, theta):\n    print('a\\n', ~1)\n"


@pytest.mark.parametrize("ascii_line_count", [0, 1, 100, 100_000])
@pytest.mark.parametrize("text", ["", "x", "é", "℃", "张", "θ = 1", "😀", "+AGE- ~{ab~}", "\x0c"])
def test_ascii_and_utf_8_are_decoded_at_any_offset(text, ascii_line_count):
    source = "x = 1\n" * ascii_line_count + text
    assert decode_text(source.encode()) == source


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("source", [CODE, f"# 代价\n{CODE}"])
def test_unicode_encodings_are_decoded_without_the_byte_order_mark(encoding, source):
    assert decode_text(source.encode(encoding)) == source


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("gbk", "返回均方误差的一半"),
        ("big5", "傳回均方誤差的一半"),
        ("shift_jis", "二乗誤差の半分を返す"),
        ("euc-kr", "비용 함수를 계산한다"),
        ("cp1252", "renvoie la moitié de l’erreur"),
        ("cp1251", "половина средней ошибки"),
    ],
)
def test_legacy_encodings_are_detected(encoding, comment):
    assert decode_text(f"# {comment}\n{CODE}".encode(encoding)) == f"# {comment}\n{CODE}"


@pytest.mark.parametrize(
    ("encoding", "character"),
    [
        *[("gbk", "张"), ("gb2312", "刘"), ("big5", "陳"), ("cp950", "陳"), ("shift_jis", "表")],
        *[("cp932", "①"), ("euc-kr", "김"), ("latin-1", "ë"), ("cp1252", "€"), ("cp1251", "я")],
    ],
)
def test_coding_declaration_decides_a_single_character(encoding, character):
    source = f"# -*- coding: {encoding} -*-\nname = '{character}'\n{CODE}"
    assert decode_text(source.encode(encoding)) == source


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"%PDF-1.4\n", b"x\n" * 200_000 + b"\xff"]
)
def test_undecodable_data_returns_none(data):
    assert decode_text(data) is None


@pytest.mark.parametrize("row_count", [2, 200, 100_000])
@pytest.mark.parametrize(
    ("heading", "encoding"),
    [
        ("Größe,Länge", "cp1252"),
        ("durée,coût", "cp1252"),
        ("price £,size", "cp1252"),
        ("面积,价格", "gbk"),
        ("溫度,銷量", "big5"),
        ("気温,売上", "shift_jis"),
        ("면적,가격", "euc-kr"),
    ],
)
def test_rows_of_ascii_do_not_outweigh_a_heading(heading, encoding, row_count):
    text = heading + "\r\n" + "north,12.5\r\n" * row_count
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("offset", range(3))
def test_the_sample_may_end_inside_a_character(encoding, offset):
    text = "房屋面积,价格\n" + "1\n" * (MAX_SAMPLE_BYTES // 2 - 20) + "x" * offset + "成交价格" * 20
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["gbk", "big5"])
def test_english_fields_do_not_outweigh_a_name(encoding):
    row = "Participant {0},{1},p{0}@example.test,Submitted for grading,,2.00,Yes\n"
    names = ["样例一", "样例二"] if encoding == "gbk" else ["範例一", "範例二"]
    text = "".join(row.format(index, name) for index, name in enumerate(names))
    assert decode_text(text.encode(encoding)) == text


def test_western_file_names_are_read_in_the_code_page_of_zip():
    names = "Müller.py\nJosé.py"
    assert decode_text(names.encode("cp437"), "cp437") == names
