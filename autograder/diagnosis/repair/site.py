"""One node of the learner's code, with what an edit generator needs to know about it."""

import ast
from functools import cached_property

from autograder.diagnosis.repair.source import Definition, Edit, EditKind, is_target, is_variable
from autograder.diagnosis.repair.trace import Trace, Value


class Site:
    """The `node` of `definition`, whose values on a failing case are in `trace`."""

    def __init__(self, definition: Definition, node: ast.AST, trace: Trace) -> None:
        self.definition, self.node, self.trace = definition, node, trace
        self.parent = definition.parents[node]
        self.text, self.operand = definition.get_text(node), definition.get_operand_text(node)
        self.value = trace.get_first_value(node)

    def replace_text(
        self, text: str, kind: EditKind, cost: float, node: ast.AST | None = None
    ) -> Edit:
        """Return the edit that replaces `node`, by default this site's, by `text` as it is."""
        replacement = *self.definition.get_range(node or self.node), text
        return Edit(self.definition, self.node, (replacement,), kind, cost)

    def is_stored_in(self, text: str) -> bool:
        """Whether the node goes into a list that `text` names. NumPy hangs on a cyclic list."""
        match self.definition.find_statement(self.node):
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "insert" | "extend"))):
                return self.text != name and text.strip("()") == name
            case ast.Assign([ast.Subscript(ast.Name(name))], value):
                return self.node is value and text.strip("()") == name
        return False

    def replace_expression(self, text: str, kind: EditKind, cost: float) -> Edit:
        """Return the edit that replaces this site's node by the expression `text`."""
        return self.replace_text(f"({text})", kind, cost)

    def swap_nodes(self, first: ast.AST, second: ast.AST, kind: EditKind, cost: float) -> Edit:
        """Return the edit that exchanges the nodes `first` and `second`."""
        definition = self.definition
        get_text = (
            definition.get_operand_text if kind is EditKind.OPERAND_ORDER else definition.get_text
        )
        replacements = (
            (*definition.get_range(first), get_text(second)),
            (*definition.get_range(second), get_text(first)),
        )
        return Edit(definition, self.node, replacements, kind, cost)

    @cached_property
    def variables(self) -> dict[str, Value | None]:
        """The variables in scope, each with its first value if that is known."""
        return {
            name: next(iter(self.trace.get_variable_values(self.definition, name)), None)
            for name in self.definition.list_variables(self.node)
        }

    @cached_property
    def sizes(self) -> list[str]:
        """Expressions for the different row and column counts of the variables in scope."""
        sizes: dict[int, str] = {}
        for name, value in self.variables.items():
            for axis, size in enumerate((value.shape or ())[:2] if value else ()):
                sizes.setdefault(size, f"{name}.shape[1]" if axis else f"len({name})")
        return list(sizes.values())[:4]

    @property
    def loop_elements(self) -> list[str]:
        """The subscripts, such as `x[i]`, that the innermost loop around the node reads."""
        nodes = (n for loop in self.definition.list_loops(self.node)[:1] for n in ast.walk(loop))
        reads = (n for n in nodes if isinstance(n, ast.Subscript) and not is_target(n))
        return list(dict.fromkeys(map(self.definition.get_text, reads)))[:4]

    @property
    def dimension_count(self) -> int | None:
        """The number of dimensions of the value: -1 if it is not numeric, None if it is unknown."""
        return self.value and (-1 if self.value.shape is None else len(self.value.shape))

    @property
    def is_read(self) -> bool:
        """Whether the node is an expression whose value is used, and not a target or a callee."""
        return (
            isinstance(self.node, ast.expr)
            and not isinstance(self.node, ast.Slice | ast.Starred)
            and isinstance(getattr(self.node, "ctx", ast.Load()), ast.Load)
            and not isinstance(self.parent, ast.Expr)
            and getattr(self.parent, "func", None) is not self.node
            and not (isinstance(self.node, ast.Tuple) and isinstance(self.parent, ast.Subscript))
            and not (self.value and self.value.type_name == "module")
            and self.text != "self"
        )

    @property
    def is_whole_value(self) -> bool:
        """Whether the node is all that a statement assigns, returns or appends."""
        parent = self.parent
        if isinstance(parent, ast.Tuple | ast.List | ast.Call):
            is_argument = getattr(getattr(parent, "func", None), "attr", "append") == "append"
            parent = self.definition.parents[parent] if is_argument else parent
        return isinstance(parent, ast.Assign | ast.AugAssign | ast.Return | ast.Expr | ast.ListComp)

    @property
    def is_variable(self) -> bool:
        """Whether the node is a name, or an attribute of `self`."""
        return is_variable(self.node)
