"""Edits to the function and the arguments of a call."""

import ast
import difflib
import itertools
from collections.abc import Iterator

from autograder.diagnosis.repair.site import Site
from autograder.diagnosis.repair.source import Edit
from autograder.diagnosis.repair.source import EditKind as Kind

# Each line holds functions, attributes or keywords that are mistaken for one another.
_CONFUSED_NAMES = """
    sum mean median max cumsum
    min max argmin argmax
    minimum maximum min max
    mean median nanmean nanmedian
    nanmin min nanmax max
    std var ptp mean
    stdev pstdev variance pvariance
    transpose ravel squeeze
    any all sum
    sort argsort sorted
    zeros ones empty eye
    zeros_like ones_like empty_like
    hstack vstack column_stack concatenate stack
    dot multiply outer
    sqrt square abs sign
    floor ceil round int float
    inv pinv
    trace diag
    percentile quantile
    isnan isfinite isinf
    split array_split
    shuffle permutation
    append extend
    arange linspace
    size shape ndim
    dump dumps
    load loads
    fit fit_transform transform inverse_transform predict score
    coef_ intercept_
    mean_ scale_ var_
    StandardScaler MinMaxScaler Normalizer
    plot scatter
    plot semilogx semilogy loglog
    contour contourf
    xlabel ylabel title
    set_xlabel set_ylabel
    xscale yscale
    set_xscale set_yscale
    axhline axvline
    rand randn
    uniform normal gauss
    rand_like randn_like
    randperm arange
    grad data
    weight bias
    detach clone
    squeeze unsqueeze
    float double long
    float32 float64 int64
    MSELoss L1Loss
    SGD Adam
    sub_ add_
    ValueError KeyError TypeError
"""
BORROWED_KEYWORD_COST = 1.8
_GROUPS = [line.split() for line in _CONFUSED_NAMES.splitlines()]
_REDUCTIONS = "sum mean median std var min max any all argmin argmax percentile quantile norm sort"
_COMMON_KEYWORDS = {
    **dict.fromkeys(["tensor", "as_tensor"], ("dtype=torch.float32", "requires_grad=True")),
    **dict.fromkeys(["loadtxt", "genfromtxt"], ("delimiter=','", "delimiter=';'", "ndmin=2")),
    "read_csv": ("header=None", "sep=';'"),
    "reader": ("delimiter=';'",),
    "choice": ("replace=False",),
    "sorted": ("reverse=True",),
    "enumerate": ("start=1",),
    "cov": ("ddof=0", "rowvar=False"),
    **dict.fromkeys(_REDUCTIONS.split(), ("axis=0", "axis=1", "keepdims=True")),
    **dict.fromkeys(["concatenate", "stack", "delete", "insert", "append"], ("axis=0", "axis=1")),
    **dict.fromkeys(
        ["array", "asarray", "zeros_like", "empty_like", "full", "arange"], ("dtype=float",)
    ),
}


def list_confused_names(name: str) -> list[str]:
    """Return the names that `name` is often written instead of."""
    others = (other for group in _GROUPS if name in group for other in group)
    return [other for other in dict.fromkeys(others) if other != name]


def get_callee_name(call: ast.Call) -> str:
    """Return the last part of the name of the function in `call`."""
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))


def generate_name_edits(site: Site, attributes: list[str]) -> Iterator[Edit]:
    """Yield edits that use another library function or attribute at `site`.

    `attributes` are those of right answers, for a name that is misspelt.
    """
    match site.node:
        case ast.Attribute(owner, name):
            for other in [
                *list_confused_names(name),
                *difflib.get_close_matches(name, attributes, 2),
            ]:
                text = f"{site.definition.get_operand_text(owner)}.{other}"
                yield site.replace_text(text, Kind.FUNCTION, 1.3)
        case ast.Name(name) if name not in site.variables:
            for other in list_confused_names(name):
                yield site.replace_text(other, Kind.FUNCTION, 1.3)
                yield site.replace_text(f"np.{other}", Kind.FUNCTION, 1.5)
            if isinstance(site.parent, ast.Call):
                yield site.replace_text(f"np.{name}", Kind.FUNCTION, 1.5)


def generate_call_edits(site: Site, keywords: dict[str, list[str]]) -> Iterator[Edit]:
    """Yield edits to the call at `site`. `keywords` are those of right answers, by function."""
    if not isinstance(call := site.node, ast.Call):
        return
    get_text, name = site.definition.get_text, get_callee_name(call)
    positional = [get_text(argument) for argument in call.args]
    named = {k.arg: f"{k.arg}={get_text(k.value)}" for k in call.keywords if k.arg}

    def replace_arguments(arguments: list[str], kind: Kind, cost: float) -> Edit:
        return site.replace_text(f"{get_text(call.func)}({', '.join(arguments)})", kind, cost)

    for first, second in itertools.combinations(
        [*call.args, *(k.value for k in call.keywords)][:6], 2
    ):
        yield site.swap_nodes(first, second, Kind.ORDER, 1.2)
    arguments = [*positional, *named.values()]
    for index, argument in enumerate(arguments):
        kind = Kind.AXIS if argument.startswith(("axis", "dim")) else Kind.ARGUMENT
        cost = 1.2 if index >= len(positional) else 2
        yield replace_arguments(arguments[:index] + arguments[index + 1 :], kind, cost)
    common = _COMMON_KEYWORDS.get(name.removeprefix("nan"), ())
    for keyword in dict.fromkeys([*common, *keywords.get(name, ())]):
        kind = Kind.AXIS if keyword.startswith("axis") else Kind.ARGUMENT
        merged = named | {keyword.partition("=")[0]: keyword}
        yield replace_arguments(
            [*positional, *merged.values()],
            kind,
            1.3 if keyword in common else BORROWED_KEYWORD_COST,
        )
    if name in ("range", "arange") and len(positional) == 1:
        yield replace_arguments(["1", *arguments], Kind.OFF_BY_ONE, 1.3)
    if name in ("range", "arange") and len(positional) in (1, 2):
        start, stop = ["0", *positional][-2:]
        for offset in ("+ 1", "- 1"):
            yield replace_arguments([f"{start} {offset}", f"{stop} {offset}"], Kind.OFF_BY_ONE, 1.5)
    if len(positional) > 1:
        yield replace_arguments([f"({', '.join(positional)})", *named.values()], Kind.ARGUMENT, 2)
    for variable in site.variables:
        yield replace_arguments([*positional, variable, *named.values()], Kind.ARGUMENT, 3)
    yield from _generate_unwrappings(site, call)


def _generate_unwrappings(site: Site, call: ast.Call) -> Iterator[Edit]:
    """Yield edits that remove `call`, or exchange it with the operation inside it."""
    definition = site.definition
    operands = [*call.args[:1], *filter(None, [getattr(call.func, "value", None)])]
    for operand in operands if site.is_read else ():
        yield site.replace_expression(definition.get_text(operand), Kind.EXTRA_STEP, 2)
        start, end = (
            offset - definition.get_range(call)[0] for offset in definition.get_range(operand)
        )

        def apply_call(node: ast.AST, start: int = start, end: int = end) -> str:
            return f"{site.text[:start]}{definition.get_operand_text(node)}{site.text[end:]}"

        inner_nodes = [
            getattr(operand, field) for field in ("left", "right") if hasattr(operand, field)
        ]
        if isinstance(operand, ast.Call):
            inner_nodes = [*operand.args[:1], *filter(None, [getattr(operand.func, "value", None)])]
        for inner in inner_nodes:  # `abs(mean(e))` for `mean(abs(e))`.
            offset = definition.get_range(operand)[0]
            inner_start, inner_end = (index - offset for index in definition.get_range(inner))
            text = definition.get_text(operand)
            swapped = f"{text[:inner_start]}{apply_call(inner)}{text[inner_end:]}"
            yield site.replace_expression(swapped, Kind.GROUPING, 1.7)
