"""Figures, printed labels and comments are translated, from the same code."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book.extensions import pages, translated_cells, translation
from book.extensions.code_translation import replace_texts
from book.tools.execute import execute_notebook, execute_translation
from book.tools.label_checks import list_label_problems

SOURCE = """import matplotlib.pyplot as plt

print(f"cost: {1 / 8:.3f}", "ridge")  # One eighth.
ax = plt.figure(layout="tight").add_subplot(xlabel="time")
ax.set(ylabel="DISTANCE".lower(), title="HEIGHT".lower())
plt.show()"""
LABELS = """
'cost: {1 / 8:.3f}' = '代价：{1 / 4:.3f}'
'time' = '用时'
'distance' = '距离'
'obsolete' = '过时'
"""


@pytest.mark.parametrize("name", pages.list_pages())
@pytest.mark.parametrize("language", [language for language in pages.LOCALES if language != "en"])
def test_code_cells_are_translated_in_full_and_up_to_date(language, name):
    assert list_label_problems(language, name) == []


def test_only_strings_and_comments_are_replaced():
    source = "x = f'{d['a']} b' + r'''c\n#d'''  # e\ny = '×', 'f'"
    expected = "x = f'{D['A']} B' + r'''C\n#D'''  # E\ny = '×', 'F'"
    assert replace_texts(source, lambda text, _is_comment: text.upper()) == expected


def test_each_fault_in_a_table_is_reported_and_stale_outputs_are_not_shown(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "BOOK_DIRECTORY", tmp_path)
    path = tmp_path / "page.ipynb"
    nbformat.write(new_notebook(cells=[new_markdown_cell("# A"), new_code_cell(SOURCE)]), path)
    (tmp_path / "zh").mkdir()
    labels_path = translated_cells.get_labels_path("zh", "page")
    labels_path.write_text(LABELS, "utf-8")
    execute_notebook(path)
    execute_translation("zh", "page")

    assert [line.partition(": ")[2] for line in list_label_problems("zh", "page")] == [
        "no entry for 'ridge'",
        "no entry for 'One eighth.'",
        "no entry for the figure's label 'height'",
        "'obsolete' is unused",
        "the printed numbers differ from the English in 0.125, 0.250",
    ]
    printed, figure = nbformat.reads(translation.translate_page("zh", "page"), 4).cells[1].outputs
    assert printed.text == "代价：0.250 ridge\n"
    assert {"用时", "距离"} <= set(figure.data["text/plain"].splitlines())

    labels_path.write_text(LABELS.replace("用时", "时间"), "utf-8")
    assert "out of date" in list_label_problems("zh", "page")[0]
    assert nbformat.reads(translation.translate_page("zh", "page"), 4).cells[1].source == SOURCE
