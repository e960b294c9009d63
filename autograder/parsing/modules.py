"""Find the learner's own modules that a program imports, directly or indirectly."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from autograder.core.errors import InputError
from autograder.parsing.cells import Cell, read_cells
from autograder.parsing.graph import MAIN
from autograder.parsing.magics import find_written_module
from autograder.parsing.statements import LocatedStatement, split_statements

# On the text, since a statement with a syntax error has no tree.
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([^;\n]*))", re.MULTILINE)
_RUN_MAGIC = re.compile(r"^[ \t]*%?run[ \t]+(?:\./)?(\w+)", re.MULTILINE)
# `%run` executes a script as the main module, and exports its private names too.
_RUN_PROLOGUE = Cell(MAIN, f"__name__ = {MAIN!r}")
_RUN_EPILOGUE = Cell(MAIN, "__all__ = [name for name in dir() if not name.startswith('__')]")


def split_cells(cells: Iterable[Cell]) -> list[LocatedStatement]:
    """Return the top-level statements of the code cells among `cells`, in order."""
    code_cells = (cell for cell in cells if cell.cell_type == "code")
    return [(cell.location, s) for cell in code_cells for s in split_statements(cell.source)]


def find_imported_packages(sources: Iterable[str]) -> set[str]:
    """Return the top-level packages and modules that `sources` import."""
    return {
        name
        for source in sources
        if "import" in source
        for from_package, import_list in _IMPORT.findall(source)
        for name in [from_package, *re.findall(r"(?:^|,)\s*(\w+)", import_list)]
        if name
    }


def modifies_sys_path(cells: Iterable[Cell]) -> bool:
    """Return whether `cells` change `sys.path`, so that a module may be in any directory."""
    return any("sys.path" in cell.source for cell in cells)


def find_helper_modules(
    cells: Sequence[Cell], imports: Iterable[str], files: Mapping[str, bytes]
) -> tuple[dict[str, list[LocatedStatement]], set[str]]:
    """Return the modules that `imports` lead to, among `files` and the `%%writefile` `cells`.

    The first result has the statements of each module that can be sliced. The second names those
    that Python imports whole: packages, ambiguous modules, and what they import.
    """
    sliced: dict[str, list[LocatedStatement]] = {}
    unsliced: set[str] = set()
    candidates = _index_candidates(cells, files)
    pending = [(name, False) for name in sorted(imports)] if candidates else []
    run_scripts = {n for cell in cells for n in _RUN_MAGIC.findall(cell.source)} if pending else ()
    while pending:
        name, is_unsliced = pending.pop()
        is_visited = name in unsliced or (name in sliced and not is_unsliced)
        if is_visited or name not in candidates or name == MAIN:
            continue
        sources = candidates[name]
        statements = split_cells(cell for source in sources for cell in _read_source(source, files))
        is_unsliced |= len(sources) > 1 or not _is_module(sources[0], name)
        if is_unsliced:
            sliced.pop(name, None)
            unsliced.add(name)
        elif name in run_scripts:
            sliced[name] = split_cells([_RUN_PROLOGUE]) + statements + split_cells([_RUN_EPILOGUE])
        else:
            sliced[name] = statements
        packages = find_imported_packages(statement.source for _, statement in statements)
        pending += ((package, is_unsliced) for package in sorted(packages))
    return dict(reversed(sliced.items())), unsliced


def _index_candidates(
    cells: Sequence[Cell], files: Mapping[str, bytes]
) -> dict[str, list[str | Cell]]:
    """Return the paths in `files` and the `%%writefile` `cells` that each module name may load."""
    candidates: dict[str, list[str | Cell]] = {}
    paths = [path for path in files if path.endswith(".py")]
    depth = None if paths and modifies_sys_path(cells) else 1
    for path in paths:
        for name in set(path.removesuffix(".py").split("/")[:depth]):
            candidates.setdefault(name, []).append(path)
    is_reloaded = any("%autoreload" in cell.source for cell in cells)
    for cell in cells:
        if module := find_written_module(cell.source):
            name, is_appended, source = module
            if is_reloaded and not is_appended:
                candidates.pop(name, None)  # The last version replaces what was imported.
            candidates.setdefault(name, []).append(Cell(cell.location, source))
    return candidates


def _is_module(source: str | Cell, name: str) -> bool:
    return isinstance(source, Cell) or f"/{source}".endswith(f"/{name}.py")


def _read_source(source: str | Cell, files: Mapping[str, bytes]) -> list[Cell]:
    with suppress(InputError):
        return [source] if isinstance(source, Cell) else read_cells(source, files[source])
    return []
