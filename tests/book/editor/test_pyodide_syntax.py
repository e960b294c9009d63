"""Code that runs in the page compiles on Pyodide, whose Python is older than the project's."""

import json
import subprocess

from book.editor import runtime
from book.extensions import pages

COMPILE_SOURCES = """
import { json } from "node:stream/consumers";
import { loadPyodide } from "pyodide";

const python = await loadPyodide();
const compile = python.pyimport("builtins").compile;
const errors = {};
for (const [name, source] of Object.entries(await json(process.stdin))) {
  try {
    compile(source, name, "exec");
  } catch (error) {
    errors[name] = error.message;
  }
}
console.log(JSON.stringify(errors));
"""


def test_pyodide_compiles_every_module_of_the_page() -> None:
    directories = [
        pages.PROJECT_ROOT / "autograder",
        pages.PROJECT_ROOT / "solutions",
        runtime.EDITOR_DIRECTORY,
    ]
    paths = [path for directory in directories for path in directory.rglob("*.py*")]
    sources = {str(p): p.read_text("utf-8") for p in paths if p.suffix in (".py", ".pyi")}
    output = subprocess.check_output(
        ["node", "--input-type=module", "--eval", COMPILE_SOURCES],
        input=json.dumps(sources | {"python_3_15.py": "lazy import json"}),
        cwd=pages.PROJECT_ROOT,
        encoding="utf-8",
    )
    errors = json.loads(output)
    assert "SyntaxError" in errors.pop("python_3_15.py")
    assert errors == {}
