"""Generate every edit of the learner's code, the most probable first."""

import ast
import bisect
import heapq
import itertools
import re
from collections.abc import Iterable, Iterator
from operator import attrgetter

from autograder.diagnosis.repair import call_edits, expression_edits, fragments, statement_edits
from autograder.diagnosis.repair.fragments import FragmentTranslator, RightAnswers
from autograder.diagnosis.repair.site import Site
from autograder.diagnosis.repair.source import (
    Definition,
    Edit,
    EditKind,
    is_output,
    is_target,
    is_variable,
)
from autograder.diagnosis.repair.trace import Trace

_BYPASS_COST, _SIZE_CHANGE_COST = 2.5, 1.2
_SIZE = re.compile(r"\(*((len|np\.size)\(\w+\)|\w+\.(size|shape\[\d\]))\)*")
_NAME = re.compile(r"(?<![\w.])\w+")


def generate_edits(
    definitions: list[Definition], trace: Trace, right_answers: RightAnswers, uses_torch: bool
) -> Iterator[Edit]:
    """Yield the distinct edits of `definitions` by cost. `trace` is of a failing case.

    Fragments of `right_answers` are slow to translate, so that waits until their cost is reached.
    """
    helper_names = {name for d in definitions for name in d.statement.bound_names}
    get_cost = attrgetter("cost")

    def sort_edits(edits: Iterable[Edit]) -> list[Edit]:
        if len(definitions) > 1:
            edits = (_penalize_bypass(edit, helper_names) for edit in edits)
        return sorted(map(_penalize_size_change, edits), key=get_cost)

    def generate_in_order() -> Iterator[Edit]:
        mutations = sort_edits(
            e for d in definitions for e in _generate_mutations(d, trace, right_answers, uses_torch)
        )
        index = bisect.bisect_left(mutations, fragments.MIN_COST, key=get_cost)
        yield from mutations[:index]
        borrowed = (e for d in definitions for e in _generate_borrowings(d, trace, right_answers))
        yield from heapq.merge(mutations[index:], sort_edits(borrowed), key=get_cost)

    seen = set()
    for edit in generate_in_order():
        if (change := (edit.definition, edit.replacements)) not in seen:
            seen.add(change)
            yield edit


def _penalize_bypass(edit: Edit, helper_names: set[str]) -> Edit:
    """Raise the cost of `edit` if it drops one of `helper_names`, since the fault may be there."""
    old = " ".join(edit.definition.source[start:end] for start, end, _text in edit.replacements)
    new = " ".join(text for _start, _end, text in edit.replacements)
    dropped_names = helper_names.intersection(_NAME.findall(old)).difference(_NAME.findall(new))
    return edit._replace(cost=edit.cost + _BYPASS_COST) if dropped_names else edit


def _penalize_size_change(edit: Edit) -> Edit:
    """An edit that turns `m = len(y)` into a formula only compensates for a later line."""
    if edit.kind not in (EditKind.MISSING_STEP, EditKind.EXPRESSION):
        return edit
    start, end, text = edit.replacements[0]
    is_size = _SIZE.fullmatch(edit.definition.source, start, end) and not _SIZE.fullmatch(text)
    if is_size and isinstance(edit.definition.parents[edit.node], ast.Assign):
        return edit._replace(cost=edit.cost + _SIZE_CHANGE_COST)
    return edit


def _generate_mutations(
    definition: Definition, trace: Trace, right_answers: RightAnswers, uses_torch: bool
) -> Iterator[Edit]:
    """Yield the edits of `definition` that take no more than a name from `right_answers`."""
    for node in definition.expressions:
        site = Site(definition, node, trace)
        yield from expression_edits.generate_operator_edits(site)
        yield from expression_edits.generate_constant_edits(site, right_answers.strings)
        yield from expression_edits.generate_boundary_edits(site)
        yield from expression_edits.generate_variable_edits(site)
        yield from expression_edits.generate_index_edits(site)
        yield from expression_edits.generate_missing_steps(site)
        yield from call_edits.generate_name_edits(site, right_answers.attributes)
        yield from call_edits.generate_call_edits(site, right_answers.keywords)
    for gaps in _list_gaps_by_function(definition):
        for gap in gaps:
            site = Site(definition, gap.neighbor, trace)
            yield from statement_edits.generate_updates(site, gap)
            if gap.is_after or is_output(site.node):
                continue
            yield from statement_edits.generate_moves(site, gaps)
            yield from statement_edits.generate_rewrites(site)
            yield from statement_edits.generate_scope_edits(site)
            if uses_torch:
                yield from statement_edits.generate_torch_edits(site)


def _generate_borrowings(
    definition: Definition, trace: Trace, right_answers: RightAnswers
) -> Iterator[Edit]:
    """Yield the edits of `definition` that use an expression or statement of `right_answers`."""
    unverified = {
        name
        for node in filter(is_variable, definition.expressions)
        if is_target(node)
        for name in [definition.get_text(node)]
        if definition.find_statement(node) in definition.list_loops(node)[:1]  # A loop variable.
        or not {v.digest for v in trace.get_variable_values(definition, name)}
        <= right_answers.digests
    }
    translators: dict[tuple[object, ...], FragmentTranslator] = {}

    def get_translator(site: Site) -> FragmentTranslator:
        scope = *site.variables, bool(definition.list_loops(site.node))
        if scope not in translators:
            translators[scope] = FragmentTranslator(right_answers, site)
        return translators[scope]

    for node in definition.expressions:
        site = Site(definition, node, trace)
        yield from fragments.generate_replacements(site, get_translator(site), unverified)
    for gap in itertools.chain(*_list_gaps_by_function(definition)):
        site = Site(definition, gap.neighbor, trace)
        yield from fragments.generate_insertions(gap, get_translator(site))
        if not (gap.is_after or is_output(site.node)):
            yield from fragments.generate_replacements(site, get_translator(site), unverified)


def _list_gaps_by_function(definition: Definition) -> list[list[statement_edits.Gap]]:
    functions = (n for n in ast.walk(definition.tree) if isinstance(n, ast.FunctionDef))
    return [statement_edits.list_gaps(definition, function) for function in functions]
