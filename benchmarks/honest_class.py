"""Generate students who work independently, and disguise an answer as a copier would."""

import ast
import random
import re
import tomllib
from pathlib import Path

DIRECTORY = Path(__file__).with_name("honest_answers")
MISTAKE_RATE = 0.08
HABIT_RATE = 0.8
"""How often a student repeats their earlier choice among the same alternatives."""
_INNERMOST_CHOICE = re.compile(r"<<(?!<)((?:(?!<<|>>).)*)>>", re.S)


class AnswerGrammar:
    """The answers that the file `name`.toml describes."""

    def __init__(self, name: str) -> None:
        common, own = (
            tomllib.loads((DIRECTORY / f"{stem}.toml").read_text("utf-8"))
            for stem in ("common", name)
        )
        self.code_templates: dict[str, str] = own["answers"]
        self.written_templates: dict[str, str] = own["written"]
        self._names: dict[str, list[str]] = common["names"] | own["names"]
        self._macros: dict[str, str] = common["macros"] | own["macros"]

    def generate_answers(self, rng: random.Random) -> dict[str, str]:
        """Return one student's answers by item id. Their habits recur in every answer."""
        habits: dict[str, str] = {}
        comment_rate = rng.choice([0, 0.2, 0.5, 0.9])
        names = {key: _choose_by_rank(options, rng) for key, options in self._names.items()}

        def choose_alternative(match: re.Match[str]) -> str:
            right, *mistakes = match[1].split("!!")
            if mistakes and rng.random() < MISTAKE_RATE:
                return _choose_by_rank(mistakes, rng)
            if right not in habits or rng.random() > HABIT_RATE:
                habits[right] = _choose_by_rank(right.split("||"), rng)
            return habits[right]

        def choose_comment(match: re.Match[str]) -> str:
            return match[0].replace("#?", "#") if rng.random() < comment_rate else ""

        def expand_template(text: str) -> str:
            while re.search(r"&\w+;", text):
                text = re.sub(r"&(\w+);", lambda match: self._macros[match[1]], text)
            while "<<" in text:
                text = _INNERMOST_CHOICE.sub(choose_alternative, text)
            text = re.sub(r"\$(\w+)", lambda match: names[match[1]], text)
            text = re.sub(r"\n? *#\?.*", choose_comment, text)
            return re.sub(r"\n    (\w+) = .*\n\Z", r"\g<0>    return \1\n", text)

        templates = self.code_templates | self.written_templates
        return {key: expand_template(template) for key, template in templates.items()}


def _choose_by_rank(options: list[str], rng: random.Random) -> str:
    """Return one of `options`, with Zipf's weights 1, 1/2, 1/3 and so on."""
    return rng.choices(options, [1 / rank for rank in range(1, len(options) + 1)])[0]


def disguise_code(source: str, rng: random.Random, adds_statement: bool = False) -> str:
    """Return `source` renamed, reformatted and reordered, without comments or annotations.

    If `adds_statement`, each function also gains a statement, and a variable for its result.
    """
    tree = ast.parse(source)
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        body, function.returns = function.body, None
        for parameter in function.args.args:
            parameter.annotation = None
        for index in range(bool(ast.get_docstring(function)), len(body) - 1):
            if _are_independent(body[index], body[index + 1]):
                body[index], body[index + 1] = body[index + 1], body[index]
        if adds_statement and isinstance(last := body[-1], ast.Return) and last.value:
            extra = f"final = {ast.unparse(last.value)}\nassert final is not None\nreturn final"
            body[-1:] = ast.parse(extra).body
        parameters = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        local_names = sorted(_list_names(function, ast.Store) - parameters)
        renamed = {name: f"v{rng.randrange(10**6)}" for name in local_names}
        for node in ast.walk(function):
            if isinstance(node, ast.Name):
                node.id = renamed.get(node.id, node.id)
    return ast.unparse(tree) + "\n"


def _are_independent(first: ast.stmt, second: ast.stmt) -> bool:
    return all(
        isinstance(one, ast.Assign)
        and isinstance(one.targets[0], ast.Name)
        and not _list_names(one, ast.Store) & _list_names(other, ast.expr_context)
        for one, other in [(first, second), (second, first)]
    )


def _list_names(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}
