import pytest

from autograder.submissions.enrollment import IdIndex


@pytest.mark.parametrize(
    "text", ["22030", "'022030", "22,030", "22.030,00", "22\xa0030", "22030.0"]
)
def test_a_number_is_found_in_any_spreadsheet_format(text):
    assert IdIndex(["0022030", "22B030"]).find_id(text) == "0022030"


def test_ids_that_differ_in_a_letter_are_different_students():
    index = IdIndex(["22B030"])
    assert list(map(index.find_id, ["22b030", "22C030", "22030"])) == ["22B030", None, None]
