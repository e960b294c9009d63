"""Statements, hints, feedback and labels are all translated."""

import polib
import pytest

from autograder.core.i18n import LANGUAGES
from book.tools.messages import extract_messages, find_entry_problem, list_catalog_problems


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_no_message_is_missing_stale_or_unused(language):
    assert list_catalog_problems(language) == []


@pytest.mark.parametrize(
    ("translation", "flags", "expected"),
    [
        ("`{name}` 是 $m$", [], ""),
        ("", [], "missing"),
        ("`{name}` 是 $m$", ["fuzzy"], "stale"),
        ("`{name}` 是 $n$", [], "differs in $m$, $n$"),
    ],
)
def test_entry_problems_are_detected(translation, flags, expected):
    assert (
        find_entry_problem("`{name}` is $m$", polib.POEntry(msgstr=translation, flags=flags))
        == expected
    )


@pytest.mark.parametrize("field", ["{limit}", "{limit:,}", "{size:,.0f}", "{name!r}"])
def test_missing_field_is_detected_with_any_format_spec(field):
    assert (
        find_entry_problem(f"Over {field}.", polib.POEntry(msgstr="超出。"))
        == f"differs in {field}"
    )


def test_messages_are_extracted_from_scripts_templates_and_the_toc():
    catalogs = extract_messages()
    for message in ["Restore this version", "The ridge path", "Skip to the text", "From scratch"]:
        assert catalogs[message] == "site"
