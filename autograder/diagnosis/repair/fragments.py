"""Edits that borrow an expression or a statement from a right answer."""

import ast
import inspect
import itertools
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from autograder.core.script import Statement
from autograder.diagnosis.answer_key import AnswerKey
from autograder.diagnosis.repair.call_edits import get_callee_name
from autograder.diagnosis.repair.site import Site
from autograder.diagnosis.repair.source import (
    Definition,
    Edit,
    EditKind,
    is_output,
    is_target,
    is_variable,
)
from autograder.diagnosis.repair.statement_edits import Gap
from autograder.diagnosis.repair.trace import Trace, Value, instrument_definitions
from autograder.execution.protocol import TRACE_FUNCTION
from autograder.execution.sandbox.variants import ValueRecorder

MIN_COST = 2.4
"""No edit that uses a fragment costs less."""
_MAX_DISTANCE = 13
"""A fragment that differs by more tokens would replace the learner's code, and not repair it."""
_MAX_SPELLINGS = 4
_MAX_INSERTED_TOKENS = 14
_MAX_INLINING_DEPTH = 6
_TOKEN = re.compile(r"[\w.]+|[^\w\s(),]+")


class RightAnswers:
    """The reference and the alternative answers of `key`, traced on the case `index`.

    It is empty for a private exercise, whose code must not reach a submission's process.
    """

    def __init__(self, key: AnswerKey, index: int) -> None:
        self.traces: dict[Definition, Trace] = {}
        exercise = key.exercise
        functions = [other.implementation for other in exercise.alternative_answers]
        for function in [exercise.answer, *functions] if key.has_source else []:
            definition = Definition(Statement(_get_source(function), "", 1, frozenset()))
            recorder = ValueRecorder()
            variables: dict[str, Any] = vars(inspect.getmodule(function)) | {
                TRACE_FUNCTION: recorder.record_value
            }
            exec(instrument_definitions([definition])[definition], variables)
            answer = variables[function.__name__]
            answer = partial(answer, exercise) if function in functions else answer
            key.run_implementation(answer, key.task.cases[index])
            self.traces[definition] = Trace([definition], recorder.records)

    @cached_property
    def digests(self) -> set[Hashable]:
        """The digests of every intermediate value of a right answer."""
        return set().union(*(trace.digests for trace in self.traces.values()))

    @cached_property
    def strings(self) -> list[str]:
        """The string literals of the right answers."""
        nodes = (node for definition in self.traces for node in definition.expressions)
        values = (node.value for node in nodes if isinstance(node, ast.Constant))
        return list(dict.fromkeys(value for value in values if isinstance(value, str)))

    @cached_property
    def attributes(self) -> list[str]:
        """The names of the attributes and methods that the right answers use."""
        nodes = (node for definition in self.traces for node in definition.expressions)
        return list(dict.fromkeys(node.attr for node in nodes if isinstance(node, ast.Attribute)))

    @cached_property
    def keywords(self) -> dict[str, list[str]]:
        """The keyword arguments that the right answers pass, by the name of the function."""
        keywords: dict[str, list[str]] = defaultdict(list)
        for definition in self.traces:
            for call in (node for node in definition.expressions if isinstance(node, ast.Call)):
                keywords[get_callee_name(call)] += map(ast.unparse, call.keywords)
        return keywords


@cache
def load_right_answers(key: AnswerKey, index: int) -> RightAnswers:
    """Return the right answers of `key` on the case `index`, traced once for all submissions."""
    return RightAnswers(key, index)


def _get_source(function: Any) -> str:
    """Return the source of `function` without decorators, which would declare it again."""
    node: Any = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    node.decorator_list = []
    return ast.unparse(node)


class FragmentTranslator:
    """Rewrites the code of `right_answers` in terms of the variables in scope at `site`."""

    def __init__(self, right_answers: RightAnswers, site: Site) -> None:
        self._right_answers, self._site = right_answers, site
        self._values = {
            name: site.trace.get_variable_values(site.definition, name) for name in site.variables
        }
        self._spellings: dict[ast.AST, list[str]] = {}

    @cached_property
    def expressions(self) -> dict[str, Value | None]:
        """Each expression of the right answers that can be translated, with its first value."""
        expressions: dict[str, Value | None] = {}
        for definition, trace in self._right_answers.traces.items():
            for node in definition.expressions:
                if node in trace.values or isinstance(node, ast.Tuple | ast.Dict | ast.BoolOp):
                    texts = self._translate_node(definition, node)
                    expressions |= dict.fromkeys(texts, trace.get_first_value(node))
        return expressions

    @cached_property
    def statements(self) -> list[str]:
        """Each simple statement and each guard of the right answers that can be translated."""
        return list(
            dict.fromkeys(
                text
                for definition in self._right_answers.traces
                for node in definition.parents
                if isinstance(node, ast.Expr | ast.Assign | ast.AugAssign | ast.Return | ast.If)
                and not is_output(node)
                for text in self._translate_node(definition, node)
            )
        )

    def _translate_node(self, definition: Definition, node: ast.AST, depth: int = 0) -> list[str]:
        """Return the ways to write `node`, which is part of `definition`."""
        if node not in self._spellings:
            uses = _find_free_variables(definition, node)
            options = [
                self._translate_variable(definition, nodes[0], depth) for nodes in uses.values()
            ]
            self._spellings[node] = [
                _substitute_variables(definition, node, dict(zip(uses, choice, strict=True)))
                for choice in itertools.islice(itertools.product(*options), _MAX_SPELLINGS)
            ]
        return self._spellings[node]

    def _translate_variable(self, definition: Definition, node: ast.AST, depth: int) -> list[str]:
        """Return the learner's variables that match the variable `node`, or else its expression."""
        name = definition.get_text(node)
        values = self._right_answers.traces[definition].get_variable_values(definition, name)
        digests = {value.digest for value in values} - {None}
        is_parameter = name in definition.parameter_names
        if (
            is_parameter
            and name in self._values
            and not self._site.definition.list_loops(self._site.node)
        ):
            return [name]
        matches = [n for n, vs in self._values.items() if digests & {v.digest for v in vs}]
        matches.sort(key=lambda match: match != name)
        if matches or is_parameter:
            return list(dict.fromkeys([name] * (is_parameter and name in self._values) + matches))[
                :2
            ]
        assigned = [
            n.value
            for n in definition.parents
            if isinstance(n, ast.Assign) and definition.get_text(n.targets[0]) == name
        ]
        inlined = []
        is_read = not is_target(node)
        if len(assigned) == 1 and is_read and depth < _MAX_INLINING_DEPTH:
            inlined = [
                f"({text})" for text in self._translate_node(definition, assigned[0], depth + 1)[:1]
            ]
        kinds = {(value.type_name, value.shape) for value in values}
        similar = [
            n
            for n, vs in self._values.items()
            if kinds & {(v.type_name, v.shape) for v in vs} or (not vs and n == name)
        ]
        return inlined + similar[::-1][:2]


@cache  # Like `load_right_answers`, which holds every `definition`.
def _find_free_variables(definition: Definition, node: ast.AST) -> dict[str, list[ast.AST]]:
    """Return, by name, the uses in `node` of the local variables of the right `definition`."""
    scope = definition.list_variables(node)
    comprehensions = [n for n in ast.walk(node) if isinstance(n, ast.comprehension)]
    bound = {n.id for c in comprehensions for n in ast.walk(c.target) if isinstance(n, ast.Name)}
    uses = defaultdict(list)
    for use in filter(is_variable, ast.walk(node)):
        if (name := definition.get_text(use)) in scope and name not in bound:
            uses[name].append(use)
    return uses


def _substitute_variables(definition: Definition, node: ast.AST, texts: dict[str, str]) -> str:
    start, end = definition.get_range(node)
    source = definition.source
    uses = itertools.chain(*_find_free_variables(definition, node).values())
    for use in sorted(uses, key=definition.get_range, reverse=True):
        use_start, use_end = definition.get_range(use)
        text = texts[definition.get_text(use)]
        source, end = (
            source[:use_start] + text + source[use_end:],
            end + len(text) - use_end + use_start,
        )
    return textwrap.dedent(" " * getattr(node, "col_offset", 0) + source[start:end])


def _measure_distance(old: str, new: str) -> int:
    """Return the number of tokens that are in only one of `old` and `new`."""
    return len(_index_tokens(old) ^ _index_tokens(new))


@lru_cache(maxsize=1024)
def _index_tokens(source: str) -> frozenset[tuple[str, int]]:
    """Return each token of `source` with the index of its occurrence: a multiset, as a set."""
    counts = Counter(_TOKEN.findall(source))
    return frozenset((token, index) for token, count in counts.items() for index in range(count))


def generate_replacements(
    site: Site, translator: FragmentTranslator, unverified: set[str]
) -> Iterator[Edit]:
    """Yield edits that replace the expression or statement at `site` by one from a right answer.

    No edit drops a variable that is in `unverified` or is read nowhere else: the fault may be
    where that one was assigned.
    """
    is_statement = isinstance(site.node, ast.Expr | ast.Assign | ast.AugAssign)
    if not (is_statement or site.is_read):
        return
    reads = [node for node in ast.walk(site.node) if is_variable(node) and not is_target(node)]
    # An object that is only called, such as a random generator, is not a result to be bypassed.
    reads = [node for node in reads if not _is_method_owner(site, node)]
    inside = set(ast.walk(site.node))
    outside = [n for n in site.definition.expressions if n not in inside and not is_target(n)]
    read_elsewhere = {site.definition.get_text(node) for node in filter(is_variable, outside)}
    non_integers = {name for name, v in site.variables.items() if not (v and v.is_integer)}
    local_names = non_integers - site.definition.parameter_names
    read_only_here = local_names - read_elsewhere
    required_names = (unverified | read_only_here).intersection(
        map(site.definition.get_text, reads)
    )
    max_distance = _MAX_DISTANCE // 3 if isinstance(site.node, ast.Constant) else _MAX_DISTANCE
    fragments = dict.fromkeys(translator.statements) if is_statement else translator.expressions
    for text, value in fragments.items():
        distance = _measure_distance(site.text, text)
        if distance > max_distance or site.is_stored_in(text):
            continue
        if required_names.difference(re.findall(r"(?:self\.)?\w+", text)):
            continue
        cost = MIN_COST + 0.12 * distance
        if is_statement:
            if not text.startswith(("return", "if")):
                yield site.replace_text(text, EditKind.EXPRESSION, cost + 0.3)
        elif site.is_variable and site.dimension_count == -1:
            continue  # The fault of a model or a figure is in the calls that built it.
        elif not (value and site.value and value.is_same_as(site.value)):
            is_similar = not (value and site.value) or value.shape == site.value.shape
            cost += 0.8 * (not site.is_whole_value) + 0.6 * (not is_similar)
            yield site.replace_expression(text, EditKind.EXPRESSION, cost)


def _is_method_owner(site: Site, node: ast.AST) -> bool:
    value = site.trace.get_first_value(node)
    is_object = value is not None and value.shape is None
    return is_object and isinstance(site.definition.parents[node], ast.Attribute)


def generate_insertions(gap: Gap, translator: FragmentTranslator) -> Iterator[Edit]:
    """Yield edits that insert a short statement of a right answer, from `translator`, at `gap`.

    A long one, or a `return` before the learner's own, would only bypass the fault.
    """
    function = gap.definition.parents[gap.neighbor]
    can_return = gap.is_after and isinstance(function, ast.FunctionDef)
    for text in translator.statements:
        token_count = len(_TOKEN.findall(text))
        if token_count <= _MAX_INSERTED_TOKENS and (can_return or not text.startswith("return")):
            is_assignment = "=" in text.partition("(")[0]
            callee = text.partition("(")[0]
            # It would undo a statement of the learner's, which a replacement edits instead.
            prefix = f"{text.partition('=')[0]}=" if is_assignment else f"{callee}("
            is_repeated = prefix in gap.definition.source
            if is_assignment or not is_repeated:
                cost = MIN_COST + 0.08 * token_count + is_assignment + 1.5 * is_repeated
                yield gap.build_edit(text, cost)
