"""Install the npm packages, call them in Node, and bundle scripts for the pages."""

import json
import shutil
import subprocess
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from subprocess import PIPE
from typing import Any

from babel.messages.extract import extract_from_dir
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError

from autograder.core.i18n import _
from book.extensions.markup import HtmlElement
from book.extensions.pages import PROJECT_ROOT

NODE_MODULES = PROJECT_ROOT / "node_modules"
_LAZY_LOADER = Path(__file__).with_name("lazy_load.js")
_NODE_SERVER = Path(__file__).with_name("node_server.js")


def install_node_modules(app: Sphinx, config: Config) -> None:
    """Run `npm ci` if the lock file is newer than the installed packages."""
    npm = shutil.which("npm")
    if npm is None:
        raise ExtensionError("Building the site needs Node.js 26 or later: https://nodejs.org")
    installed, lock = NODE_MODULES / ".package-lock.json", PROJECT_ROOT / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
        command = [npm, "ci", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(command, cwd=PROJECT_ROOT, check=True)


@cache
def _start_node_server() -> subprocess.Popen[str]:
    """Start a Node process, which exits when this process closes its stdin."""
    return subprocess.Popen(["node", _NODE_SERVER], stdin=PIPE, stdout=PIPE, encoding="utf-8")


def call_node(module: str, function: str, *arguments: object) -> Any:
    """Call `function` of the ES `module` with JSON `arguments`. Raise RuntimeError if it throws."""
    server = _start_node_server()
    assert server.stdout is not None
    print(json.dumps([module, function, arguments]), file=server.stdin, flush=True)
    response = json.loads(server.stdout.readline())
    if "error" in response:
        raise RuntimeError(response["error"])
    return response["result"]


def run_esbuild(*arguments: str | Path) -> None:
    """Bundle and minify with esbuild, given its entry points and options as `arguments`."""
    program = shutil.which("esbuild", path=NODE_MODULES / ".bin") or "esbuild"
    subprocess.run([program, *arguments, "--bundle", "--minify", "--log-level=warning"], check=True)


@cache
def _extract_messages(directory: Path) -> list[str]:
    matches = extract_from_dir(directory, [("**.js", "javascript")])
    return [str(message) for _file, _line, message, *_rest in matches]


def translate_script_messages(directory: Path) -> dict[str, str]:
    """Return the translation of each `_("...")` text in the scripts under `directory`."""
    return {text: _(text) for text in _extract_messages(directory) if _(text) != text}


def write_settings_module(app: Sphinx, directory: Path, settings: dict[str, Any]) -> str:
    """Write `settings` with the translated `messages` of the scripts under `directory`.

    Return the option of esbuild with which they import that as the module "settings".
    """
    path = Path(app.doctreedir, f"{directory.name}.json")
    messages = translate_script_messages(directory)
    path.write_text(json.dumps(settings | {"messages": messages}), "utf-8")
    return f"--alias:settings={path}"


def register_bundle(
    app: Sphinx, directory: Path, scripts: dict[str, str], get_settings: Callable[[], Any] = dict
) -> None:
    """Bundle the scripts and stylesheet of `directory`, and load them lazily where they are used.

    `scripts` maps a CSS class to the entry point that its elements need. `get_settings` returns
    the `settings` of `write_settings_module`.
    """
    name = directory.name

    def write_bundle(app: Sphinx) -> None:
        entry_points = [directory / "js" / script for script in scripts.values()]
        alias = write_settings_module(app, directory, get_settings())
        options = [alias, f"--outdir={app.outdir}/_static/{name}"]
        stylesheet = directory / f"{name}.css"
        run_esbuild(_LAZY_LOADER, *entry_points, stylesheet, "--entry-names=[name]", *options)

    def link_bundle(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
        elements = list(doctree.findall(HtmlElement)) if doctree else []
        for css_class, script in scripts.items():
            if any(css_class in element["classes"] for element in elements):
                path = f"_static/{name}/{script}"
                version = zlib.crc32(Path(app.outdir, path).read_bytes())
                dataset = {"data-selector": f".{css_class}", "data-src": f"{path}?v={version:08x}"}
                app.add_js_file(f"{name}/{_LAZY_LOADER.name}", 500, "defer", **dataset)
                app.add_css_file(f"{name}/{name}.css")

    app.connect("builder-inited", write_bundle)
    app.connect("html-page-context", link_bundle)
