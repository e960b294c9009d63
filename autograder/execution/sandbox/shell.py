"""Replace what IPython provides to a notebook's code: `get_ipython()` and `display`."""

import importlib
import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.execution.sandbox.runtime_patches import ignore_call


class ShellStub:
    """Supports `%%writefile`, `%cd`, `%env` and `%run` on the globals `variables`.

    Any other command is skipped, and reported to `on_skip`.
    """

    def __init__(self, variables: dict[str, Any], on_skip: Callable[[], None]) -> None:
        self._variables, self._on_skip = variables, on_skip

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        """Write `body` to the file in `line`, if `name` is "writefile"."""
        if name not in ("file", "writefile"):
            return self._on_skip()
        *options, path = shlex.split(line)
        with Path(path).open("a" if {"-a", "--append"} & {*options} else "w") as file:
            file.write(body)
        return importlib.invalidate_caches()

    def run_line_magic(self, name: str, line: str) -> None:
        """Run the magic `name` with the arguments in `line`."""
        arguments = None
        with suppress(ValueError):  # An apostrophe in a path is an unclosed quote.
            arguments = shlex.split(line)
        match name, arguments:
            case "cd", [path] if Path(path).is_dir():
                os.chdir(path)
            case "env" | "set_env", [assignment] if "=" in assignment and "$" not in assignment:
                variable, _sign, value = assignment.partition("=")
                os.environ[variable] = value
            case "run", ["-i", path] if _is_script(path):
                exec(compile(Path(path).read_bytes(), path, "exec"), self._variables)
            case "run", [path] if _is_script(path):
                import runpy

                exported = runpy.run_path(path, run_name="__main__")
                self._variables |= {k: v for k, v in exported.items() if not k.startswith("__")}
            case _:
                self._on_skip()

    def __getattr__(self, name: str) -> Callable[..., None]:
        self._on_skip()
        return ignore_call


def _is_script(path: str) -> bool:
    return path.endswith(".py") and Path(path).is_file()


def create_builtins(variables: dict[str, Any], on_skip: Callable[[], None]) -> dict[str, Any]:
    """Return the builtins that IPython adds, with a `ShellStub` of `variables` and `on_skip`."""
    shell = ShellStub(variables, on_skip)
    return {"display": ignore_call, "get_ipython": lambda: shell, "__IPYTHON__": True}
