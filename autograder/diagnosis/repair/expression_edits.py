"""Edits to operators, constants, variables and indices."""

import ast
import itertools
from collections.abc import Iterator

from autograder.diagnosis.repair.site import Site
from autograder.diagnosis.repair.source import Edit, is_target
from autograder.diagnosis.repair.source import EditKind as Kind

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
    **{ast.And: "and", ast.Or: "or"},
}
# What each operator is written instead of, the most common first.
CONFUSED_OPERATORS = {
    **{"+": "- * /", "-": "+ * /", "*": "/ @ ** + -", "/": "* // -", "//": "/ %", "%": "//"},
    **{"**": "*", "@": "*", "&": "|", "|": "&", "^": "**", "and": "or &", "or": "and |"},
    **{"<": "<= > >= !=", "<=": "< >= > ==", ">": ">= < <= !=", ">=": "> <= < =="},
    **{"==": "!= <= >=", "!=": "== < >", "in": "not_in", "not in": "in", "is": "== is_not"},
    "is not": "!= is",
}


def generate_operator_edits(site: Site) -> Iterator[Edit]:
    """Yield edits to the operator of `site`, and to the order and grouping of its operands."""
    get_operand = site.definition.get_operand_text
    match site.node:
        case ast.BinOp(left, operator, right) | ast.BoolOp(operator, [left, right]):
            kind = Kind.OPERATOR if isinstance(site.node, ast.BinOp) else Kind.CONDITION
        case ast.Compare(left, [operator], [right]):
            kind = Kind.CONDITION
        case ast.Compare(left, operators, comparators):
            operands = [get_operand(operand) for operand in (left, *comparators)]
            symbols = [SYMBOLS[type(operator)] for operator in operators]
            for index, symbol in enumerate(symbols):
                changed = [
                    *symbols[:index],
                    CONFUSED_OPERATORS[symbol].split()[0],
                    *symbols[index + 1 :],
                ]
                text = " ".join(itertools.chain(*zip(operands, [*changed, ""], strict=True)))
                yield site.replace_expression(text, Kind.CONDITION, 1)
            return
        case ast.UnaryOp(operator, operand):
            kind = Kind.SIGN if isinstance(operator, ast.USub) else Kind.CONDITION
            yield site.replace_expression(get_operand(operand), kind, 1.5)
            if isinstance(operator, ast.Not):
                yield site.replace_expression(f"~{get_operand(operand)}", kind, 1.5)
            return
        case _:
            return
    symbol = SYMBOLS.get(type(operator), "")
    for rank, other in enumerate(CONFUSED_OPERATORS.get(symbol, "").split()):
        text = f"{get_operand(left)} {other.replace('_', ' ')} {get_operand(right)}"
        yield site.replace_expression(text, kind, 1 + 0.3 * rank)
    if symbol in ("==", "!=", "is") and "nan" in get_operand(right).lower():
        negation = "~" * (symbol == "!=")
        yield site.replace_expression(f"{negation}np.isnan({get_operand(left)})", kind, 1)
    if symbol == "+" and site.dimension_count != 0:  # Lists are joined by `+`, and arrays are not.
        yield site.replace_expression(
            f"np.append({get_operand(left)}, {get_operand(right)})", kind, 1.8
        )
    if symbol in ("**", "/") and site.dimension_count == 2:  # An elementwise reciprocal.
        matrix = get_operand(left if symbol == "**" else right)
        yield site.replace_expression(f"np.linalg.inv({matrix})", kind, 1.8)
    if symbol == "//":
        dividend, divisor = get_operand(left), get_operand(right)
        yield site.replace_expression(
            f"({dividend} + {divisor} - 1) // {divisor}", Kind.ROUNDING, 1.4
        )
    if symbol in ("-", "/", "@", "**", "//", "%", "in", "not in"):
        yield site.swap_nodes(left, right, Kind.OPERAND_ORDER, 1)
    if symbol == "+" and site.value and site.value.type_name in ("list", "tuple"):
        yield site.swap_nodes(left, right, Kind.OPERAND_ORDER, 1)
    if not isinstance(site.node, ast.Compare):
        for kept, dropped in ((left, right), (right, left)):
            is_one = getattr(dropped, "value", None) == 1 and symbol in ("+", "-")
            kind, cost = (Kind.OFF_BY_ONE, 1) if is_one else (Kind.EXTRA_STEP, 2)
            yield site.replace_expression(get_operand(kept), kind, cost)
    if not isinstance(site.node, ast.BoolOp):
        yield from _generate_regroupings(site, left, operator, right)


def _generate_regroupings(
    site: Site, left: ast.expr, operator: ast.AST, right: ast.expr
) -> Iterator[Edit]:
    """Yield the other ways to bracket `operator` and the operations in `left` and `right`."""

    def join(*parts: ast.AST) -> str:
        return " ".join(SYMBOLS.get(type(p)) or site.definition.get_operand_text(p) for p in parts)

    node = site.node
    if isinstance(left, ast.BinOp):
        text = f"{join(left.left, left.op)} ({join(left.right, operator, right)})"
        yield site.replace_expression(text, Kind.GROUPING, 1)
        text = f"({join(left.left, operator, right)}) {join(left.op, left.right)}"
        yield site.replace_expression(text, Kind.GROUPING, 2)
    if isinstance(right, ast.BinOp):
        text = f"({join(left, operator, right.left)}) {join(right.op, right.right)}"
        yield site.replace_expression(text, Kind.GROUPING, 1)
    if isinstance(left, ast.Call) and left.args:  # `sum(e) ** 2` for `sum(e ** 2)`.
        inner = site.definition.get_range(left.args[0])
        outer = site.definition.get_range(left)[1], site.definition.get_range(node)[1], ""
        replacements = (*inner, f"({join(left.args[0], operator, right)})"), outer
        yield Edit(site.definition, node, replacements, Kind.GROUPING, 1.5)
    if isinstance(left, ast.Call) and isinstance(left.func, ast.Attribute) and not left.args:
        suffix = site.definition.get_text(left).rpartition(f".{left.func.attr}(")[2]
        text = f"({join(left.func.value, operator, right)}).{left.func.attr}({suffix}"
        yield site.replace_expression(text, Kind.GROUPING, 1.5)


def generate_constant_edits(site: Site, strings: list[str]) -> Iterator[Edit]:
    """Yield edits to the literal at `site`. `strings` are the literals of right answers."""
    match site.node:
        case ast.Constant(bool(flag)):
            yield site.replace_expression(str(not flag), Kind.CONSTANT, 1)
            for name in (
                name for name in site.variables if name in site.definition.parameter_names
            ):
                yield site.replace_expression(name, Kind.CONSTANT, 2)
        case ast.Constant(int(number) | float(number)):
            is_axis = getattr(site.parent, "arg", "") in ("axis", "dim")
            kind = Kind.AXIS if is_axis else Kind.CONSTANT
            costs = [(other, 1.2) for other in (0, 1, number + 1, number - 1)]
            costs += [(other, 2.2) for other in (2, -1, 2 * number, number / 2, 100 - number)]
            for other, cost in [*costs, (100 * number, 2.5), (number / 100, 2.5)]:
                if other != number and (type(other) is int or not is_axis):
                    yield site.replace_expression(repr(other), kind, cost)
            for text in ("None", "float('inf')", "-float('inf')"):
                yield site.replace_expression(text, kind, 2.2)
            if type(number) is int:
                yield site.replace_expression(f"{number}.0", Kind.CONSTANT, 1.5)
            for text in [
                *site.sizes,
                *(n for n, v in site.variables.items() if not v or not v.shape),
            ]:
                yield site.replace_expression(text, Kind.CONSTANT, 2)
        case ast.Constant(str(text)):
            for string in dict.fromkeys([*strings, f"{text}b", text.rstrip("b"), "w", "wb", "rb"]):
                if string != text:
                    yield site.replace_expression(repr(string), Kind.CONSTANT, 2)
            for name in (n for n, v in site.variables.items() if not v or v.type_name == "str"):
                yield site.replace_expression(name, Kind.CONSTANT, 2)


def generate_boundary_edits(site: Site) -> Iterator[Edit]:
    """Yield the integer at `site` plus and minus 1."""
    if site.is_read and not isinstance(site.node, ast.Constant):
        is_bound = isinstance(site.parent, ast.Slice | ast.Subscript | ast.Compare) or (
            isinstance(site.parent, ast.Call)
            and "range" in site.definition.get_text(site.parent.func)
        )
        is_index = is_bound and not isinstance(site.parent, ast.Compare)
        if site.value.is_integer if site.value else is_index:
            for offset in ("+ 1", "- 1"):
                cost = 1.2 if is_bound else 1.8
                yield site.replace_expression(f"{site.operand} {offset}", Kind.OFF_BY_ONE, cost)


def generate_variable_edits(site: Site) -> Iterator[Edit]:
    """Yield edits that read or assign another variable at `site`."""
    if not site.is_variable or not (site.is_read or is_target(site.node)):
        return
    statement = site.definition.find_statement(site.node)
    repeats = [
        node
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and node.id == site.text and isinstance(node.ctx, ast.Load)
    ]
    # Replacing the only read of a variable would leave its assignment unused.
    uses = [n for n in site.definition.expressions if getattr(n, "id", "") == site.text]
    is_only_read = site.is_read and len(uses) == 2 and is_target(uses[0])
    for name, value in site.variables.items():
        if name == site.text or site.is_stored_in(name):
            continue
        is_similar = not (value and site.value) or (
            len(value.shape or ()) == len(site.value.shape or ())
            and (value.shape is None) == (site.value.shape is None)
        )
        cost = (1.2 if is_similar else 2.5) + 0.5 * (is_target(site.node) or is_only_read)
        yield site.replace_text(name, Kind.VARIABLE, cost)
        if len(repeats) > 1 and repeats[0] is site.node and is_similar:
            replacements = tuple((*site.definition.get_range(node), name) for node in repeats)
            yield Edit(site.definition, site.node, replacements, Kind.VARIABLE, cost + 0.7)
    if site.is_read and (not site.value or site.value.is_integer):
        for size in site.sizes:
            yield site.replace_text(size, Kind.VARIABLE, 2.2)


def generate_index_edits(site: Site) -> Iterator[Edit]:
    """Yield edits to the subscript, slice or sequence at `site`."""
    get_text = site.definition.get_text
    match site.node:
        case ast.Subscript(value, index, context):
            if isinstance(context, ast.Load):
                yield site.replace_expression(get_text(value), Kind.INDEX, 2)
                for name in site.variables if site.definition.list_loops(site.node) else ():
                    yield site.replace_text(name, Kind.EXPRESSION, 2.6)
            if isinstance(index, ast.Tuple):
                alternatives = [get_text(item) for item in index.elts]
            else:
                text = get_text(index)
                alternatives = [
                    f":, {text}",
                    f"{text}, {text}",
                    f"{text}, :",
                    f"{text}, 0",
                    f"0, {text}",
                ]
            for text in alternatives:
                yield site.replace_text(text, Kind.INDEX, 1.7, index)
            for item in getattr(index, "elts", [index]):
                if not isinstance(item, ast.Slice):
                    text = site.definition.get_operand_text(item)
                    for other in (f":{text}", f"{text}:", ":", f"[{text}]", f"-{text}", f"~{text}"):
                        yield site.replace_text(other, Kind.INDEX, 2, item)
        case ast.Slice(lower, upper, step):
            start, stop = (site.definition.get_operand_text(n) if n else "" for n in (lower, upper))
            suffix = f":{get_text(step)}" if step else ""
            bounds = [
                (stop, start),
                ("", stop),
                (start, ""),
                (start or 1, stop),
                (start, stop or -1),
            ]
            bounds += [(start, f"{start} + {stop}")] * bool(start and stop)
            for texts in bounds:
                yield site.replace_text("{}:{}".format(*texts) + suffix, Kind.INDEX, 1.5)
            for text in filter(None, (start, stop, "0", "-1")):
                yield site.replace_text(text, Kind.INDEX, 2)
        case ast.Tuple(items) | ast.List(items) if len(items) <= 5:
            for first, second in itertools.combinations(items, 2):
                yield site.swap_nodes(first, second, Kind.ORDER, 1.2 + 0.3 * is_target(first))
            if isinstance(site.node, ast.List) and len(items) == 1:
                yield site.replace_expression(get_text(items[0]), Kind.SHAPE, 2)
                yield site.replace_expression("[]", Kind.EXTRA_STEP, 2)
        case ast.IfExp(_, body, orelse):
            yield site.swap_nodes(body, orelse, Kind.CONDITION, 1.5)


def generate_missing_steps(site: Site) -> Iterator[Edit]:
    """Yield edits that apply one more operation to the value at `site`."""
    if not site.is_read or isinstance(site.node, ast.Constant | ast.Tuple | ast.GeneratorExp):
        return
    dimensions, is_whole = site.dimension_count, site.is_whole_value
    type_name = site.value.type_name if site.value else ""
    templates: list[tuple[str, Kind, float]] = []
    if dimensions != 0 and (site.is_variable or isinstance(site.node, ast.Subscript)):
        copy = "{}.clone()" if type_name == "Tensor" else "{}.copy()"
        templates.append((copy, Kind.ALIAS, 1 if is_whole else 2))
    if dimensions not in (0, -1):
        shapes = ["{}.reshape(-1)", "{}.reshape(-1, 1)", "{}.reshape(1, -1)"]
        shapes += ["{}.T", "{}[:, 0]", "{}[:, 1:]", "{}[:, :-1]"] * (dimensions != 1)
        templates += [(template, Kind.SHAPE, 2.2) for template in shapes]
        steps = ["{}[1:]", "{}[:-1]", "{}[0]", "{}[-1]", "{}[::-1]", "np.sort({})", "{}.sum()"]
        steps += [
            "{}.mean()",
            "{}.max()",
            "np.array({}, dtype=float)",
            "np.c_[np.ones(len({0})), {0}]",
        ]
        steps += ["{}.mean(0)", "{}.sum(0)", "{}.sum(1)", "{}.any(1)"] * (dimensions != 1)
        templates += [(template, Kind.MISSING_STEP, 2.8) for template in steps]
        indices = [name for name, value in site.variables.items() if value and value.is_integer]
        if site.is_variable and site.definition.list_loops(site.node):
            templates += [(f"{{}}[{name}]", Kind.INDEX, 2.5) for name in indices]
    if dimensions == -1 or type_name in ("list", "tuple"):
        templates += [(t, Kind.MISSING_STEP, 2.2) for t in ("list({})", "np.array({})")]
        templates.append(("{}()", Kind.MISSING_CALL, 1.5))
    if type_name == "tuple" and isinstance(site.node, ast.Call):
        templates.append(("{}[0]", Kind.MISSING_STEP, 1.5))
    if type_name in ("Tensor", "Parameter"):
        steps = [
            "{}.item()",
            "{}.detach()",
            "{}.float()",
            "{}.data",
            "{}.grad",
            "{}.requires_grad_()",
        ]
        templates += [(template, Kind.MISSING_STEP, 2.5) for template in steps]
    if type_name.startswith("bool") or isinstance(site.node, ast.Compare):
        templates.append(("np.logical_not({})", Kind.CONDITION, 2))
    if dimensions != -1:
        steps = ["abs({})", "{} ** 2", "np.sqrt({})", "{} / 2", "2 * {}"]
        templates += [(template, Kind.MISSING_STEP, 2.8 - 0.5 * is_whole) for template in steps]
        templates += [("-{}", Kind.SIGN, 2.5), ("{}.tolist()", Kind.MISSING_STEP, 3)]
        if dimensions == 0:
            templates += [(t, Kind.MISSING_STEP, 2.8) for t in ("round({})", "int(np.ceil({}))")]
        if is_whole:
            steps = ["1 - {}", "1 / {}", "{} / 100", "100 * {}", "np.exp({})", "np.log({})"]
            templates += [(template, Kind.MISSING_STEP, 3) for template in steps]
        operands = [name for name, v in site.variables.items() if not v or v.shape is not None]
        operands += site.loop_elements * is_whole
        for operand, symbol in itertools.product([*site.sizes, *operands], "/*-+"):
            cost = 3 + 0.4 * (symbol in "-+") + (not is_whole)
            templates.append((f"{{}} {symbol} {operand}", Kind.MISSING_STEP, cost))
    # To transform a parameter where it is read is more often a compensation than a repair.
    is_parameter = site.text in site.definition.parameter_names
    for template, kind, cost in templates:
        cost += 0.5 * (is_parameter and kind is Kind.MISSING_STEP)
        yield site.replace_expression(template.format(site.operand), kind, cost)
