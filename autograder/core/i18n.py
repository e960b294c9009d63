"""Translate the text that users read, with the gettext catalogues that the build compiles."""

import gettext
import locale
import os
from functools import cache
from pathlib import Path

from autograder.core.errors import InputError

LOCALE_DIRECTORY = Path(__file__).parents[1] / "locale"
LANGUAGES = ("en", *sorted(path.name for path in LOCALE_DIRECTORY.iterdir() if path.is_dir()))

_selected_language: str | None = None


def set_language(code: str | None) -> None:
    """Select the language `code`, such as "zh", for all feedback. None follows the locale."""
    global _selected_language
    if code is not None and code not in LANGUAGES:
        message = _("There is no language {code}. Choose from: {known}.")
        raise InputError(message.format(code=repr(code), known=", ".join(LANGUAGES)))
    _selected_language = code


def get_language() -> str:
    """Return the code of the current language."""
    return _selected_language or _detect_locale_language()


@cache
def _detect_locale_language() -> str:
    settings = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, settings), None) or locale.getlocale()[0] or "en"
    code = "zh" if name.startswith("Chinese") else name[:2]  # Windows spells the language out.
    return code if code in LANGUAGES else "en"


@cache
def _load_translations(code: str) -> gettext.NullTranslations:
    return gettext.translation("linreg", LOCALE_DIRECTORY, [code], fallback=True)


def translate_text(text: str, code: str) -> str:
    """Return `text` in the language `code`."""
    return text and _load_translations(code).gettext(text)


def _(text: str) -> str:
    """Return `text` in the current language."""
    return translate_text(text, get_language())
