"""The Chinese translation is complete, and the tools detect when it is not."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book.extensions import pages, prose, translation
from book.tools.translate import list_translation_problems, update_translation
from book.tools.translation_checks import list_differences

QUIZ = "```{quiz} q\nWhat?\n\n- [%s] One.\n\n  Why.\n- [%s] Two.\n\n  Why.\n```"


@pytest.mark.parametrize("name", pages.list_pages())
@pytest.mark.parametrize("language", [language for language in pages.LOCALES if language != "en"])
def test_a_page_is_translated_in_full_and_up_to_date(language, name):
    assert list_translation_problems(language, name) == []


def write_page(*texts):
    plot = new_code_cell("plot()", metadata={"mystnb": {"image": {"alt": "Dots"}}})
    cells = [*map(new_markdown_cell, texts), new_markdown_cell("```{exercise} cost\n```"), plot]
    nbformat.write(new_notebook(cells=cells), pages.BOOK_DIRECTORY / "page.ipynb")


def write_translations(**chinese):
    path = translation.get_translation_path("zh", "page")
    text = path.read_text("utf-8")
    for english, translated in chinese.items():
        text = text.replace(f"{english}\n-->\n", f"{english}\n-->\n{translated}")
    path.write_text(text, "utf-8")


def read_displayed_segments():
    cells = nbformat.reads(translation.translate_page("zh", "page"), 4).cells
    return [cell.source for cell in cells[:-2]] + [cells[-1].metadata.mystnb.image.alt]


@pytest.fixture
def book_directory(tmp_path, monkeypatch):
    """A book of one page, translated and marked as done."""
    monkeypatch.setattr(pages, "BOOK_DIRECTORY", tmp_path)
    write_page("One", "Two")
    update_translation("zh", "page", done=False)
    write_translations(One="一", Two="二", Dots="点")
    update_translation("zh", "page", done=True)
    return tmp_path


def test_done_segments_and_alt_text_replace_the_english(book_directory):
    assert list_translation_problems("zh", "page") == []
    assert read_displayed_segments() == ["一", "二", "点"]
    assert "One" not in translation.get_translation_path("zh", "page").read_text("utf-8")


def test_a_new_cell_leaves_the_others_done_even_if_they_move(book_directory):
    write_page("Two", "New", "One")
    update_translation("zh", "page", done=True)
    assert read_displayed_segments() == ["二", "New", "一", "点"]
    assert list_translation_problems("zh", "page") == [
        f"zh/page.md: {translation.compute_tag('New')} is missing: New"
    ]


def test_edited_cell_is_stale_until_listed_and_marked_done(book_directory):
    write_page("One", "Two more")
    assert list_translation_problems("zh", "page")
    update_translation("zh", "page", done=True)
    assert "stale\nTwo more\n-->\n二" in translation.get_translation_path("zh", "page").read_text(
        "utf-8"
    )
    assert read_displayed_segments() == ["一", "Two more", "点"]
    update_translation("zh", "page", done=True)
    assert read_displayed_segments() == ["一", "二", "点"]


def test_translation_of_a_deleted_cell_is_printed(book_directory, capsys):
    write_page("One")
    update_translation("zh", "page", done=False)
    assert "二" in capsys.readouterr().out


def test_bom_and_crlf_are_accepted(book_directory):
    path = translation.get_translation_path("zh", "page")
    path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert read_displayed_segments() == ["一", "二", "点"]


@pytest.mark.parametrize(
    ("corrupt", "expected_message"),
    [
        (lambda text: ("你好\n" + text).encode(), "above its first tag"),
        (lambda text: (text + text).encode(), "twice"),
        (lambda text: text.encode("gbk"), "UTF-8"),
    ],
)
def test_corrupt_file_is_rejected_and_unchanged(book_directory, corrupt, expected_message):
    path = translation.get_translation_path("zh", "page")
    corrupted = corrupt(path.read_text("utf-8"))
    path.write_bytes(corrupted)
    with pytest.raises(ValueError, match=expected_message):
        update_translation("zh", "page", done=True)
    assert path.read_bytes() == corrupted


def test_markdown_page_is_split_at_headings_and_not_at_comments(book_directory):
    (book_directory / "notes.md").write_text("# A\n\n```python\n# remark\n```\n\n## B\n\nText\n")
    assert prose.list_segments("notes") == ["# A\n\n```python\n# remark\n```", "## B\n\nText"]


@pytest.mark.parametrize(
    ("english", "chinese", "expected_message"),
    [
        ("So $m + 1$.", "所以 $m - 1$。", "formula"),
        ("```{dropdown} Why\n$$x^2$$\n```", "```{dropdown} 为何\n$$x^3$$\n```", "formula"),
        ("It is 4.48.", "是4.84。", "number"),
        ("## Cost", "### 代价", "outline"),
        ("```{play} degree\nDrag.\n```", "```{play} 次数\n拖动。\n```", "outline"),
        (QUIZ % ("x", " "), QUIZ % (" ", "x"), "outline"),
        (QUIZ % ("x", " "), QUIZ % ("x", "x"), "exactly one"),
        ("[Set up](setup.md)", "[安装](index.md)", "link"),
        ("```python\nx = 1\n```", "```python\nx = 2\n```", "code"),
        ("**cost (J)** is", "**代价（J）**是", "asterisks"),
        ("All of this is left just as it was here.",) * 2 + ("English",),
    ],
)
def test_changed_invariant_is_reported(english, chinese, expected_message):
    assert expected_message in " ".join(list_differences(english, chinese))


def test_word_order_and_text_inside_formulas_may_change():
    assert (
        list_differences(r"$a$ and $b_\text{new}$: **1.5**", r"**1.5**：$b_\text{新}$ 和 $a$") == []
    )
