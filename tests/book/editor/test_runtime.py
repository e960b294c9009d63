"""The contents and the cache key of the page's Python runtime."""

import json
import shutil
import zipfile

import pytest

from book.editor import runtime


@pytest.mark.parametrize("script", ["precompile.py", "js/precompile.js"])
def test_an_edited_script_invalidates_the_cached_interpreter(script, tmp_path, monkeypatch):
    (tmp_path / "package.json").write_text("{}")
    monkeypatch.setattr(runtime, "PYODIDE_DIRECTORY", tmp_path)
    monkeypatch.setattr(
        runtime, "EDITOR_DIRECTORY", shutil.copytree(runtime.EDITOR_DIRECTORY, tmp_path / "editor")
    )
    original_key = runtime.compute_cache_key()
    (runtime.EDITOR_DIRECTORY / script).write_text("edited")
    assert runtime.compute_cache_key() != original_key


def test_runtime_has_compiled_catalogues_and_no_polib(site):
    directory = site / "_static" / "python"
    archives = json.loads((directory / "manifest.json").read_bytes())["archives"]
    names = [name for path in archives for name in zipfile.ZipFile(directory / path).namelist()]
    assert "autograder/locale/zh/LC_MESSAGES/linreg.mo" in names
    assert [name for name in names if name.endswith(".po") or "polib" in name] == []
