"""Migrate a checks file to the current format as it is loaded. `docs/formats.md` has the rules."""

import ast
import builtins
import importlib

from autograder.core.i18n import _
from autograder.handouts.imports import PUBLIC_NAMES, ImportRewriter, is_autograder_module
from autograder.parsing.statements import get_bound_name, split_statements

CHECKS_FORMAT = 2

_FORMAT_1_NAMES = PUBLIC_NAMES | {
    "Answer": "autograder.core.exercise.Answer",
    "Facts": "autograder.core.exercise.Measurements",
    "Other": "autograder.UnsupportedValue",
    "Recorded": "autograder.RecordedExercise",
    "_": "autograder.core.i18n._",
}


class ChecksFormatError(Exception):
    """The checks file cannot be loaded, for the reason `message`, because of line `lineno`."""

    def __init__(self, message: str, lineno: int) -> None:
        super().__init__(message)
        self.lineno = lineno


def migrate_checks(tree: ast.Module) -> None:
    """Rewrite the checks file `tree` in place, or raise `ChecksFormatError`."""
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name("FORMAT")], ast.Constant(int(version))):
                if version > CHECKS_FORMAT:
                    message = _(
                        "This checks file has format {version}, and this version of linreg reads "
                        "formats up to {limit}. Upgrade linreg-course."
                    ).format(version=version, limit=CHECKS_FORMAT)
                    raise ChecksFormatError(message, statement.lineno)
                if version == 1:
                    _migrate_format_1(tree)
                return  # A later `FORMAT` is a constant copied from the instructor's file.


def _migrate_format_1(tree: ast.Module) -> None:
    statements = split_statements(ast.unparse(tree))
    read_names = {name for statement in statements for name in statement.read_names}
    bound_names = {name for statement in statements for name in statement.bound_names}
    star_imports, local_aliases = [], set()
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name("Failure" | "Other"), [], keywords):
                # The first two fields have new names and the same order. The rest are not needed.
                node.args, node.keywords = [keyword.value for keyword in keywords[:2]], []
            case ast.ImportFrom(module, [ast.alias("*")]) if is_autograder_module(module):
                star_imports.append(node)
            case ast.ImportFrom(str(module), [ast.alias("*")]):
                bound_names.update(dir(importlib.import_module(module)))
            case ast.FunctionDef():
                local_aliases |= {n for n in ast.walk(node) if isinstance(n, ast.alias)}
    for node in star_imports:
        names = sorted(read_names - bound_names - vars(builtins).keys())
        node.names = [ast.copy_location(ast.alias(name), node) for name in names]
    rewriter = ImportRewriter(_FORMAT_1_NAMES)
    ast.fix_missing_locations(rewriter.visit(tree))
    # Format 1 copied whole statements, and the names in annotations, so many imports are unused.
    for alias, name in rewriter.removed:
        if alias in local_aliases or get_bound_name(alias) in read_names:
            message = _(
                "These checks use `{name}`, which this version of linreg does not have. Remove "
                "this file, and ask your instructor for a new handout."
            )
            raise ChecksFormatError(message.format(name=name), alias.lineno)
