"""Edits that delete, move, insert or rewrite a whole statement."""

import ast
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from autograder.diagnosis.repair.expression_edits import CONFUSED_OPERATORS, SYMBOLS
from autograder.diagnosis.repair.site import Site
from autograder.diagnosis.repair.source import Definition, Edit, Replacement, is_output, is_variable
from autograder.diagnosis.repair.source import EditKind as Kind


class Gap(NamedTuple):
    """A position where a statement can be inserted, just before or after `neighbor`."""

    definition: Definition
    neighbor: ast.stmt
    is_after: bool

    @property
    def offset(self) -> int:
        """The position in the source."""
        return self.definition.get_range(self.neighbor)[self.is_after]

    def build_insertion(self, source: str) -> Replacement:
        """Return the replacement that inserts the unindented statement `source`."""
        line_start = self.definition.source.split("\n")[self.neighbor.lineno - 1]
        indent = line_start[: self.neighbor.col_offset]
        text = f"\n{source}" if self.is_after else f"{source}\n"
        return self.offset, self.offset, text.replace("\n", f"\n{indent}")

    def build_edit(self, source: str, cost: float) -> Edit:
        """Return the edit that inserts the statement `source` here."""
        insertion = self.build_insertion(source)
        return Edit(self.definition, self.neighbor, (insertion,), Kind.MISSING_STATEMENT, cost)


def list_gaps(definition: Definition, function: ast.AST) -> list[Gap]:
    """Return the position before each statement of `function`, and at the end of each block."""
    gaps = []
    for node in ast.walk(function):
        for block in (getattr(node, field, None) for field in ("body", "orelse")):
            if isinstance(block, list) and block:
                gaps += [Gap(definition, s, False) for s in block if not is_output(s)]
                gaps += [Gap(definition, block[-1], True)] * (not isinstance(block[-1], ast.Return))
    return gaps


def _get_dedented_text(definition: Definition, statement: ast.stmt) -> str:
    return textwrap.dedent(" " * statement.col_offset + definition.get_text(statement))


def generate_moves(site: Site, gaps: list[Gap]) -> Iterator[Edit]:
    """Yield edits that delete the statement at `site`, or move or copy it to one of `gaps`."""
    definition, statement = site.definition, site.node
    assert isinstance(statement, ast.stmt)
    start, end = definition.get_range(statement)
    yield site.replace_text("pass", Kind.EXTRA_STATEMENT, 2)
    source, loops = _get_dedented_text(definition, statement), definition.list_loops(statement)
    is_compound = hasattr(statement, "body")
    for gap in gaps:
        if statement is gap.neighbor or statement in definition.iterate_ancestors(gap.neighbor):
            continue
        target_loops = definition.list_loops(gap.neighbor)
        kind = Kind.MISPLACED
        if len(target_loops) != len(loops):
            kind = Kind.INSIDE_LOOP if len(target_loops) < len(loops) else Kind.OUTSIDE_LOOP
        if kind is Kind.INSIDE_LOOP and isinstance(statement, ast.Return):
            kind = Kind.EARLY_RETURN
        # Of the moves that have the same effect, the shortest names the misplaced statement.
        distance = definition.source.count("\n", *sorted([gap.offset, start]))
        cost = 1.2 + 0.4 * (kind is Kind.MISPLACED) + 0.08 * distance + 0.6 * is_compound
        insertion = gap.build_insertion(source)
        yield Edit(definition, statement, ((start, end, "pass"), insertion), kind, cost)
        if not is_compound and not isinstance(statement, ast.Return):
            yield gap.build_edit(source, 2.7)


def generate_updates(site: Site, gap: Gap) -> Iterator[Edit]:
    """Yield edits that update or return a variable of `site` at `gap`, if that ends a block."""
    if not gap.is_after:
        return
    if not (loops := site.definition.list_loops(site.node)):
        yield from (gap.build_edit(f"return {name}", 1.5) for name in site.variables)
        return
    body = [node for node in ast.walk(loops[0]) if isinstance(node, ast.Name)]
    assigned = {node.id for node in body if isinstance(node.ctx, ast.Store)}
    # A variable that the loop never assigns may be the one that it should update.
    for name in (
        name for name in site.variables if name not in assigned | site.definition.parameter_names
    ):
        yield gap.build_edit(f"{name} += 1", 2.3)
        for other in (other for other in site.variables if other != name):
            for template in ("{} = {}", "{} += {}", "{}.append({})"):
                yield gap.build_edit(
                    template.format(name, other), 2.6 + 0.6 * (other not in assigned)
                )


def generate_rewrites(site: Site) -> Iterator[Edit]:
    """Yield edits that change what the statement at `site` does with its value."""
    get_text, get_operand = site.definition.get_text, site.definition.get_operand_text
    match site.node:
        case ast.Expr(value):
            yield site.replace_text(f"return {site.text}", Kind.DISCARDED_VALUE, 1.3)
            if isinstance(value, ast.Call) and get_text(value.func).endswith("Error"):
                yield site.replace_text(f"raise {site.text}", Kind.LINE, 1)
            used = [get_text(node) for node in ast.walk(value) if is_variable(node)]
            for name in site.variables:
                cost = 1 if name in used else 2
                yield site.replace_text(f"{name} = {site.text}", Kind.DISCARDED_VALUE, cost)
            match value:
                case ast.BinOp(left) | ast.Compare(left):
                    yield site.replace_text(
                        f"{get_text(left)} = {site.text}", Kind.DISCARDED_VALUE, 1
                    )
                case ast.Attribute() | ast.Name():
                    yield site.replace_text(f"{site.text}()", Kind.MISSING_CALL, 1)
                case ast.Call(ast.Attribute(owner), [_]):
                    text = f"{get_text(owner)} = {site.text}"
                    yield site.replace_text(text, Kind.DISCARDED_VALUE, 1.2)
            if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
                yield site.replace_text(
                    f"{get_text(value.func)}_", Kind.DISCARDED_VALUE, 1.3, value.func
                )
        case ast.AugAssign(target, operator, value):
            name, symbol, operand = (
                get_text(target),
                SYMBOLS.get(type(operator), ""),
                get_operand(value),
            )
            yield site.replace_text(f"{name} = {name} {symbol} {operand}", Kind.IN_PLACE, 1)
            yield site.replace_text(f"{name} = {operand}", Kind.OPERATOR, 1.5)
            for rank, other in enumerate(CONFUSED_OPERATORS.get(symbol, "").split()):
                yield site.replace_text(f"{name} {other}= {operand}", Kind.OPERATOR, 1 + 0.4 * rank)
        case ast.Assign([target], value):
            name, operand = get_text(target), get_operand(value)
            for symbol in "+-*":
                yield site.replace_text(f"{name} {symbol}= {operand}", Kind.ACCUMULATION, 1.4)
            if isinstance(value, ast.UnaryOp):  # `a =- b` for `a -= b`.
                text = f"{name} -= {get_operand(value.operand)}"
                yield site.replace_text(text, Kind.ACCUMULATION, 1)
            for template in ("{}.append({})", "{}[...] = {}", "{}.data[...] = {}"):
                yield site.replace_text(template.format(name, operand), Kind.ACCUMULATION, 2)
            yield site.replace_text(f"{name}({operand})", Kind.LINE, 2)  # `plt.xlabel = "x"`.
            result = site.trace.get_first_value(value)
            if isinstance(value, ast.Call) and result and result.type_name == "NoneType":
                yield site.replace_text(operand, Kind.ASSIGNED_NONE, 1)  # `a = a.sort()`.
            elif isinstance(value, ast.Call):
                yield site.replace_text(operand, Kind.LINE, 1.7)
            if "self" in site.definition.source:
                edit = site.replace_text(f"self.{site.text}", Kind.VARIABLE, 1.5)
                yield edit._replace(node=target)
        case ast.Return(ast.expr() as value):
            kind = Kind.EARLY_RETURN if site.definition.list_loops(site.node) else Kind.LINE
            yield site.replace_text(f"yield {get_operand(value)}", kind, 1.5)
            for name in site.variables:
                for text in (f"{get_text(value)}, {name}", f"{name}, {get_text(value)}"):
                    yield site.replace_text(f"return {text}", Kind.LINE, 2.5)
            if isinstance(value, ast.Call):
                yield site.replace_text(f"raise {get_text(value)}", Kind.LINE, 2)
        case ast.Break() | ast.Continue() | ast.Pass():
            for keyword in ("break", "continue"):
                yield site.replace_text(keyword, Kind.LINE, 1.3)
        case ast.If(test) | ast.While(test):
            yield site.replace_text(f"not {get_operand(test)}", Kind.CONDITION, 1.5, test)
    if isinstance(site.node, ast.Return | ast.Expr) and site.definition.list_loops(site.node):
        yield site.replace_text("continue", Kind.LINE, 2.5)


def generate_scope_edits(site: Site) -> Iterator[Edit]:
    """Yield edits for a statement at `site` that overwrites a value which is still needed."""
    definition, statement = site.definition, site.node
    assert isinstance(statement, ast.stmt)
    if not isinstance(statement, ast.Assign | ast.AugAssign | ast.For):
        return
    target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
    value = statement.iter if isinstance(statement, ast.For) else statement.value
    function = next(
        n for n in definition.iterate_ancestors(statement) if isinstance(n, ast.FunctionDef)
    )
    stored = [
        n for n in ast.walk(target) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    ]
    names = sorted(
        (n for n in ast.walk(function) if isinstance(n, ast.Name)), key=definition.get_range
    )
    if not isinstance(statement, ast.AugAssign):
        for renamed in [*([node] for node in stored), *[stored] * (len(stored) > 1)]:
            # The new name lasts up to each later statement in turn.
            ids, value_end = {node.id for node in renamed}, definition.get_range(value)[1]
            uses = [n for n in names if n.id in ids and definition.get_range(n)[0] > value_end]
            for count in range(len(uses) + 1):
                nodes = [*renamed, *uses[:count]]
                replacements = tuple((*definition.get_range(n), f"new_{n.id}") for n in nodes)
                yield Edit(definition, statement, replacements, Kind.SHADOWING, 2.3)
    base = next(node for node in ast.walk(target) if isinstance(node, ast.Name))
    for loop in definition.list_loops(statement):
        if isinstance(target, ast.Subscript) and isinstance(loop, ast.stmt):
            reads = [
                n
                for n in ast.walk(loop)
                if isinstance(n, ast.Name) and n.id == base.id and n is not base
            ]
            snapshot = Gap(definition, loop, False).build_insertion(
                f"old_{base.id} = {base.id}.copy()"
            )
            replacements = snapshot, *((*definition.get_range(n), f"old_{n.id}") for n in reads)
            yield Edit(definition, statement, replacements, Kind.STALE_READ, 2)
    if isinstance(target, ast.Subscript) or isinstance(statement, ast.AugAssign):
        first = next(s for s in function.body if not is_output(s))
        origin = next(node for node in names if node.id == base.id)
        for anchor in dict.fromkeys([first, statement]):
            copy = Gap(definition, anchor, False).build_insertion(f"{base.id} = np.copy({base.id})")
            if origin is not base and isinstance(origin.ctx, ast.Store):
                yield Edit(definition, origin, (copy,), Kind.ALIAS, 1.8)
            else:
                yield Edit(definition, statement, (copy,), Kind.IN_PLACE, 1.8)


def generate_torch_edits(site: Site) -> Iterator[Edit]:
    """Yield the edit that runs the statement at `site` without recording gradients."""
    assert isinstance(site.node, ast.stmt)
    body = textwrap.indent(_get_dedented_text(site.definition, site.node), "    ")
    text = f"with torch.no_grad():\n{body}".replace("\n", "\n" + " " * site.node.col_offset)
    yield site.replace_text(text, Kind.MISSING_STATEMENT, 2 + 0.3 * hasattr(site.node, "body"))
