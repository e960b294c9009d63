"""Find the statements that define an exercise's answer, and those that must not replace it."""

import ast
import re
import textwrap
from collections.abc import Iterable, Mapping

from autograder.parsing.cells import Cell
from autograder.parsing.function_values import binds_attribute, has_function_value
from autograder.parsing.graph import MAIN, DependencyGraph, Node
from autograder.parsing.references import get_name_path
from autograder.parsing.statements import DEFINITION, ParsedStatement, split_statements
from autograder.parsing.stubs import find_closest_exercise_id, is_unedited_stub

_LIBRARIES = ("numpy", "scipy", "sklearn", "torch")
_EXIT_QUALIFIED_NAMES = [("exit",), ("quit",), ("sys", "exit"), ("SystemExit",)]


def is_library_import(node: Node) -> bool:
    """Return whether `node` is an import such as `from sklearn.metrics import r2_score`."""
    return (getattr(node.tree, "module", None) or "").partition(".")[0] in _LIBRARIES


def binds_learner_function(graph: DependencyGraph, node: Node, starter: str) -> bool:
    """Return whether `node` binds a learner-defined function whose body is not `starter`.

    `cost = partial(mse, half=True)` does, and a demo's `cost = np.mean(errors**2)` does not.
    """
    tree = node.tree
    if node.category == "import":
        return not is_library_import(node)
    if node.category == "function" or node.kind == "definition" or not tree:
        return not is_unedited_stub(tree, starter)
    if not isinstance(tree, ast.Assign | ast.AnnAssign):
        return any(isinstance(child, DEFINITION | ast.alias) for child in ast.walk(tree))
    if node.category == "constant" or binds_attribute(node):
        return isinstance(tree.value, ast.Attribute | ast.Name)
    callee = getattr(tree.value.func, "id", None) if isinstance(tree.value, ast.Call) else None
    rebinds_callee = callee in node.bound_names  # As in `cost = cost(X, y, theta)`.
    return len(node.bound_names) == 1 and not rebinds_callee and has_function_value(graph, node)


def find_stubs_to_skip(graph: DependencyGraph, answer_name: str, starter: str) -> set[Node]:
    """Return the unedited stubs in `graph` to skip. `starter` is the body of `answer_name`'s."""
    replaced: set[Node] = set()
    for name, binders in graph.binders.items():
        is_answer = name == answer_name
        if len(binders) == 1 and not (is_answer and (graph.executables or "*" in graph.binders)):
            continue
        body = starter if is_answer else ""
        stubs = [node for node in binders if is_unedited_stub(node.tree, body)]
        if stubs and (is_answer or find_closest_exercise_id(name) == name):
            answers = [node for node in binders if binds_learner_function(graph, node, body)]
            # `cost = wrap(cost)` needs the stub, unless a definition replaces it.
            is_replaced = any(name not in a.dependencies or a.kind == "definition" for a in answers)
            if is_replaced or (is_answer and not answers):
                replaced.update(stubs)
    return replaced


def find_nodes_to_skip_after_exit(
    graph: DependencyGraph, answer_name: str, starter: str
) -> set[Node]:
    """Return the statements after a top-level `exit()`, if `answer_name` is defined before it.

    Those that bind a new name are excluded from the result, since cells can be run manually.
    """
    exit_indices = (n.index for n in graph.executables if n.module == MAIN and _is_exit(n.tree))
    exit_index = next(exit_indices, 0)
    binders = (node for node in graph.get_binders(answer_name) if node.index < exit_index)
    if not any(binds_learner_function(graph, node, starter) for node in binders):
        return set()
    earlier_names = {name for node in graph.nodes[:exit_index] for name in node.bound_names}
    later_nodes = graph.nodes[exit_index + 1 :]
    return {n for n in later_nodes if not n.bound_names or n.bound_names & earlier_names}


def _is_exit(tree: ast.stmt | None) -> bool:
    match tree:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), body):
            return any(map(_is_exit, body))
        case ast.Expr(ast.Call(target)) | ast.Raise(ast.Call(target) | (ast.Name() as target)):
            return get_name_path(target) in _EXIT_QUALIFIED_NAMES
    return False


def find_non_python_cell_defining(
    cells: Iterable[Cell], name: str, starter: str = ""
) -> Cell | None:
    """Return the first of `cells` that defines `name` and is Markdown, raw or a cell magic."""
    pattern = rf"^([ \t]*)(?:def|class) +{re.escape(name)}\b.*(?:\n(?:\1[ \t].*|[ \t]*$))*"
    for cell in cells:
        magic = re.match(r"\s*(%%\w+)", cell.source) if cell.cell_type == "code" else None
        is_skipped = cell.cell_type != "code" or (
            magic and not any(name in s.bound_names for s in split_statements(cell.source))
        )
        if is_skipped and any(
            statement.kind == "definition" and not is_unedited_stub(statement.tree, starter)
            for match in re.finditer(pattern, cell.source, re.MULTILINE)
            for statement in split_statements(textwrap.dedent(match[0]))
        ):
            return cell._replace(cell_type=magic[1]) if magic else cell
    return None


def find_enclosing_name(
    definitions: Mapping[str, ParsedStatement], name: str, starter: str
) -> str | None:
    """Return the first key of `definitions` that defines `name` inside, other than as `starter`.

    Another exercise's answer does not count: it may have a local helper or a method of that name.
    """
    for enclosing_name, statement in definitions.items():
        if not (statement.tree and name in statement.source):
            continue
        if find_closest_exercise_id(enclosing_name) is None and any(
            isinstance(node, DEFINITION)
            and node.name == name != enclosing_name
            and not is_unedited_stub(node, starter)
            for node in ast.walk(statement.tree)
        ):
            return enclosing_name
    return None
