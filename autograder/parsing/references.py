"""Find how one statement refers to names: by calling, assigning into or reading them."""

import ast
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from autograder.parsing.statements import DEFINITION, get_bound_name

type Role = Literal["call", "store", "value"]
COMPUTED_NAME = "*"
_TRANSPARENT_NODES: dict[type, tuple[str, ...]] = {
    ast.BinOp: ("left", "right"),
    ast.Constant: (),
    ast.Expr: ("value",),
    ast.Load: (),
    ast.Store: (),
    ast.arg: (),
}
"""The node types that use no name themselves, with the fields to descend into."""
# These only inspect the class or module that is their argument.
_INSPECTING_BUILTINS = frozenset(["isinstance", "issubclass", "super", "help", "dir", "hasattr"])


class Reference(NamedTuple):
    """One use of a dotted name."""

    path: tuple[str, ...]
    """`("np", "linalg", "norm")` for `np.linalg.norm`."""
    role: Role
    """"store" for an assignment to an attribute or an item of it."""


@dataclass
class References:
    """The uses of names in one statement, the bodies of its functions included."""

    uses: list[Reference] = field(default_factory=list)
    attributes: set[str] = field(default_factory=set)
    aliases: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)
    """Each assignment of a dotted name to a variable, as in `la = np.linalg`."""
    imports: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)
    """Each name that an import binds, with its qualified name."""
    has_nested_function: bool = False
    stored_attributes: set[str] = field(default_factory=set)
    """The attributes that it sets on anything other than `self`, or `COMPUTED_NAME`."""


def get_name_path(node: ast.AST) -> tuple[str, ...]:
    """Return the parts of the dotted name `node`, or `()` if it is another expression."""
    attributes = []
    while isinstance(node, ast.Attribute):
        attributes.append(node.attr)
        node = node.value
    return (node.id, *reversed(attributes)) if isinstance(node, ast.Name) else ()


@lru_cache(maxsize=512)
def find_references(statement: ast.stmt) -> References:
    """Return the references in `statement`. Annotations are skipped."""
    references = References()
    pending: list[tuple[ast.AST, Role]] = [(statement, "value")]
    while pending:
        node, role = pending.pop()
        if type(node) in _TRANSPARENT_NODES:  # These need none of the tests below.
            pending += [(getattr(node, name), "value") for name in _TRANSPARENT_NODES[type(node)]]
            continue
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            role = "store"
            if isinstance(node, ast.Attribute) and get_name_path(node.value) != ("self",):
                references.stored_attributes.add(node.attr)
        if path := get_name_path(node):
            if role == "store" or isinstance(getattr(node, "ctx", None), ast.Load):
                references.uses.append(Reference(path, role))
            references.attributes.update(path[1:])
        else:
            _record_node(node, references, is_nested=node is not statement)
            pending += _get_children(node, role)
    return references


def _record_node(node: ast.AST, references: References, is_nested: bool) -> None:
    match node:
        case ast.Attribute(attr=name):
            references.attributes.add(name)
        case ast.Assign(targets=targets, value=value) if path := get_name_path(value):
            references.aliases += [(t.id, path) for t in targets if isinstance(t, ast.Name)]
        case ast.AugAssign(target=ast.Name(id=name)):
            references.uses.append(Reference((name,), "value"))
        case ast.Import(names=names):
            for alias in names:
                path = tuple(alias.name.split("."))
                references.imports += [(get_bound_name(alias), path if alias.asname else path[:1])]
        case ast.ImportFrom(module=module, names=names):
            package = tuple((module or "").split("."))
            references.imports += [(a.asname or a.name, (*package, a.name)) for a in names]
        case ast.Call(func=ast.Name(id="setattr" | "delattr"), args=[target, key, *_]):
            if get_name_path(target) != ("self",):
                name = str(key.value) if isinstance(key, ast.Constant) else COMPUTED_NAME
                references.stored_attributes.add(name)
        case ast.Call(func=ast.Name(id="getattr"), args=[target, ast.Constant(str(name)), *_]):
            references.attributes.add(name)
            if path := get_name_path(target):
                references.uses.append(Reference((*path, name), "value"))
        case _ if is_nested and isinstance(node, DEFINITION | ast.Lambda):
            references.has_nested_function = True


def _get_children(node: ast.AST, role: Role) -> list[tuple[ast.AST, Role]]:
    match node:
        case ast.Call(func=ast.Name(id="setattr" | "delattr"), args=[target, *others]):
            return [(target, "store"), *((other, "value") for other in others)]
        case ast.Call(func=function, args=arguments, keywords=keywords):
            is_inspected = isinstance(function, ast.Name) and function.id in _INSPECTING_BUILTINS
            operands = [a for a in arguments if not (is_inspected and get_name_path(a))]
            return [(function, "call"), *((child, "value") for child in (*operands, *keywords))]
        case ast.Subscript(value, index) if role == "store":
            return [(value, "store"), (index, "value")]
        case ast.Attribute(value=value) if role == "store":
            return [(value, "store")]
        case ast.Compare(ast.Constant(), [ast.In() | ast.NotIn()], [container]):
            return [] if get_name_path(container) == ("sys", "modules") else [(container, "value")]
    returns = getattr(node, "returns", None)
    return [(child, "value") for child in ast.iter_child_nodes(node) if child is not returns]
