"""Run notebooks in every language: `python -m book.tools.execute book/03_cost.ipynb`."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbclient
import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from book.extensions import pages, translated_cells
from book.tools.label_checks import list_label_problems

NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def _execute_cells(cells: list[Any]) -> None:
    """Run `cells` in a new kernel and an empty directory, and store their outputs in them."""
    notebook = new_notebook()
    notebook.cells = cells
    with TemporaryDirectory() as directory:
        nbclient.execute(
            notebook, directory, kernel_name="python3", record_timing=False, coalesce_streams=True
        )


def _write_cells(cells: list[Any], path: Path) -> None:
    """Write `cells` to `path`, with fixed metadata, ids and execution counts."""
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
    for count, cell in enumerate((cell for cell in cells if cell.cell_type == "code"), start=1):
        cell.execution_count = count
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=NOTEBOOK_METADATA), path)


def execute_notebook(path: Path) -> None:
    """Run the notebook at `path`, and save it with its outputs."""
    cells = nbformat.read(path, as_version=4).cells
    _execute_cells(cells)
    _write_cells(cells, path)


def execute_translation(language: str, page: str) -> None:
    """Run the code of `page` with its strings in `language`, and save the outputs."""
    formatter_path = str(Path(__file__).with_name("figure_labels.py"))
    register = f"__import__('runpy').run_path({formatter_path!r})['register_label_formatter']"
    setup = f"{register}(get_ipython(), {translated_cells.read_labels(language, page)!r})"
    cells = [*map(new_code_cell, translated_cells.translate_cell_sources(language, page))]
    _execute_cells([new_code_cell(setup), *cells])
    _write_cells(cells, translated_cells.get_executed_path(language, page))


def main() -> None:
    """Run the notebooks, and exit with status 1 while a text lacks a translation."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="+", type=Path)
    parser.add_argument("--lang", choices=pages.LOCALES, help="run one language only")
    options = parser.parse_args()
    problems = []
    for path in options.notebooks:
        for language in [options.lang] if options.lang else pages.LOCALES:
            if language == "en":
                execute_notebook(path)
            else:
                execute_translation(language, path.stem)
                problems += list_label_problems(language, path.stem)
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
