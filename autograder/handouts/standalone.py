"""Give `check` to a kernel that lacks the package, such as Colab's, whose Python is too old for it.

A workbook's setup cell runs this file straight from the wheel. So it imports none of our modules,
and must parse on Python 3.10. The package gets its own Python, which runs `linreg check`.
"""

import gettext
import json
import os
import shutil
import subprocess
import sys
import zipfile
import zlib
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

PYTHON_VERSION = "3.15"
_HISTORY_PATH = Path(".history-linreg.ipynb")  # Beside the files that the cells open.
# They configure the kernel's Python, and would break another.
_KERNEL_VARIABLES = "MPLBACKEND PYTHONHOME PYTHONPATH UV_BUILD_CONSTRAINT UV_CONSTRAINT"
_MAX_LOG_CHARACTERS = 1500
_translations = gettext.NullTranslations()


def _(text: str) -> str:
    return _translations.gettext(text)


class _Checker:
    """Checks the kernel's input history with the package in `python`, in `language`."""

    def __init__(self, python: Path, language: str) -> None:
        self._python, self._language = python, language

    def set_language(self, code: str | None) -> None:
        """Select the language `code`, such as "zh", for all feedback."""
        self._language = code or "en"

    def check(self, answer: Any, exercise: str | None = None, *, hint: bool = False) -> None:
        """Print the verdict on the function `answer` to `exercise`, and with `hint`, the edit."""
        shell = sys.modules["IPython"].get_ipython()
        name = answer if isinstance(answer, str) else _find_variable_name(answer, shell.user_ns)
        sources = shell.history_manager.input_hist_raw[1:]  # Cell n is then `In[n]`.
        if exercise and exercise != name:
            sources.append(f"{exercise} = {name}")
        cells = [{"cell_type": "code", "metadata": {}, "source": source} for source in sources]
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        options = ["--only", exercise or name, "--lang", self._language, *["--hint"] * hint]
        try:
            _HISTORY_PATH.write_text(json.dumps(notebook), "utf-8")
            command = [self._python, "-P", "-m", "autograder", "check", _HISTORY_PATH, *options]
            output = _run_command(*command).stdout
        finally:
            _HISTORY_PATH.unlink(missing_ok=True)
        print(output.replace("`--hint`", "`hint=True`").replace(_HISTORY_PATH.name, "In"), end="")


def _find_variable_name(answer: Any, variables: dict[str, Any]) -> str:
    names = [getattr(answer, "__name__", ""), *variables] if callable(answer) else []
    for name in names:
        if variables.get(name) is answer:
            return name
    raise TypeError(_("Pass the function itself, as in `check(cost)`, without calling it."))


def install_package(wheel_path: str, extras: str, language: str) -> None:
    """Install `wheel_path` with `extras` in the user's cache, and make `check` importable."""
    with zipfile.ZipFile(wheel_path) as wheel:
        catalogue = zipfile.Path(wheel, f"autograder/locale/{language}/LC_MESSAGES/linreg.mo")
        if catalogue.exists():
            with catalogue.open("rb") as file:
                _translations.add_fallback(gettext.GNUTranslations(file))
        metadata_name = next(name for name in wheel.namelist() if ".dist-info/" in name)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "linreg-course")
    directory = cache / f"workbook-{zlib.crc32(Path(wheel_path).read_bytes()):08x}"
    directory.mkdir(parents=True, exist_ok=True)
    # A browser renames a repeated download, and an installer refuses such a name.
    wheel_copy = directory / f"{metadata_name.partition('.dist-info/')[0]}-py3-none-any.whl"
    shutil.copyfile(wheel_path, wheel_copy)
    print(_("Installing the course's package. This can take a few minutes."), flush=True)
    uv, venv = _install_uv(cache / "uv"), directory / "venv"
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    _run_installer(uv, "venv", "--no-project", "--allow-existing", "--python", PYTHON_VERSION, venv)
    options = ["--torch-backend", "cpu"] if "torch" in extras else []
    _run_installer(uv, "pip", "install", "--python", python, *options, f"{wheel_copy}[{extras}]")
    origin = next(venv.glob("**/site-packages/autograder/__init__.py"))
    module = module_from_spec(ModuleSpec("autograder", None, origin=str(origin)))
    checker = _Checker(python, language)
    vars(module).update(check=checker.check, set_language=checker.set_language)
    sys.modules["autograder"] = module
    print(_("The workbook is ready."))


def _install_uv(directory: Path) -> Path:
    """Return uv, installed in `directory`: one on PATH may not know of `PYTHON_VERSION`."""
    uv = directory / "bin" / ("uv.exe" if os.name == "nt" else "uv")
    if not uv.exists():
        _run_installer(sys.executable, "-m", "pip", "install", "--target", directory, "uv>=0.14")
    return uv


def _run_installer(*command: Any) -> None:
    if (process := _run_command(*command)).returncode:
        message = _(
            "The course's package could not be installed. It needs Python {version}, and a network "
            "connection to fetch that and its libraries. Run this cell again, or follow the "
            "website's page on setting up. The installer said:"
        ).format(version=PYTHON_VERSION)
        raise RuntimeError(f"{message}\n{process.stdout[-_MAX_LOG_CHARACTERS:]}")


def _run_command(*command: Any) -> subprocess.CompletedProcess[str]:
    environment = {k: v for k, v in os.environ.items() if k not in _KERNEL_VARIABLES.split()}
    return subprocess.run(
        command,
        env=environment | {"PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
