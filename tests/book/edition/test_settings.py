"""The `edition` table of `_config.yml`."""

import pytest

from autograder.core.errors import InputError
from autograder.core.i18n import set_language
from autograder.exercises.catalogue import select_exercises
from book.edition.settings import read_edition


@pytest.fixture
def read_config(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "_config.yml").write_text(text, encoding)
        return read_edition(tmp_path / "_config.yml")

    return read_text


def test_withhold_takes_ids_chapters_and_assignment_files(read_config, tmp_path):
    (tmp_path / "hw.toml").write_text('exercises = ["gradient"]')
    text = "edition:\r\n  chapters: [03, 010]\r\n  withhold: [ridge, 08, hw.toml]\r\n"
    edition = read_config(text, "utf-8-sig")
    assert edition.chapters == {3, 10}
    assert edition.withheld_ids == {"ridge", "gradient", *(e.id for e in select_exercises("8"))}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("title: Linear regression\nedition:", "线性回归"),
        ("title: 101", "101"),
        ("title: Stats\nedition:\n  titles: {zh: 统计}", "统计"),
    ],
)
def test_chinese_title(read_config, text, expected):
    set_language("zh")
    assert read_config(text).get_title() == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("edition:\nwithhold: [cost]", "`withhold` is misplaced"),
        ("execute:\n  withhold: [cost]", "`withhold` is misplaced"),
        ("editon:\n  withhold: [cost]", "`editon` is misplaced or misspelt"),
        ("edition:\n  withold: [cost]", "'withold' is not expected"),
        ("edition:\n  withhold: [cost]\n  withhold: [ridge]", "`withhold` is set twice"),
        ("edition:\n  withhold: [cots]", "Did you mean `cost`"),
        ("edition:\n  withhold: [missing.toml]", "missing.toml"),
        ("edition:\n  withhold: cost", "`withhold` must be a list"),
        ("edition:\n  chapters: [1-5]", "'1-5', but the chapters are numbered"),
        ("edition:\n  titles: {fr: Cours}", "Choose from: en, zh"),
        ("edition: [cost]", "`edition` must be lines"),
        ("title: Stats: an introduction", "not valid YAML"),
    ],
)
def test_bad_configuration_is_refused_with_its_cause(read_config, text, expected):
    with pytest.raises(InputError, match=f"_config.yml: .*{expected}"):
        read_config(text)


@pytest.mark.parametrize("value", ["ann/stats.101", "https://github.com/ann/stats.101.git"])
def test_the_repository_is_a_name_or_a_url(read_config, value):
    assert read_config(f"edition:\n  repository: {value}").repository == "ann/stats.101"


@pytest.mark.parametrize("value", ["stats", "https://example.org/ann/stats", "a/b)<i>", "[a/b]"])
def test_another_repository_is_refused(read_config, value):
    with pytest.raises(InputError, match="owner/name"):
        read_config(f"edition:\n  repository: {value}")
