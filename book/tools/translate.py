"""Synchronize a translation with the English: `python -m book.tools.translate zh 03_cost`.

Each segment that is missing or stale gets its English quoted above it. Write the translation
below the quotation, then run this again with --done.
"""

import argparse
import sys
from difflib import SequenceMatcher

from book.extensions import translation
from book.extensions.pages import LOCALES, list_pages, validate_page
from book.extensions.translation import Translation, read_english_segments, read_translations
from book.tools.translation_checks import list_differences


def _align_translations(
    old: dict[str, Translation], tags: list[str]
) -> tuple[dict[str, Translation], list[str]]:
    """Return a translation for each of `tags`, and the texts in `old` whose English was deleted.

    Where English was replaced, the translation at that position is kept and marked as stale.
    """
    new = {tag: old.get(tag, Translation()) for tag in tags}
    removed_texts = []
    for _op, old_start, old_end, start, end in SequenceMatcher(None, [*old], tags).get_opcodes():
        orphans = [old[tag] for tag in list(old)[old_start:old_end] if tag not in new]
        texts = [orphan.text for orphan in orphans if orphan.text]
        added_tags = [tag for tag in tags[start:end] if tag not in old]
        for tag, text in zip(added_tags, texts, strict=False):
            new[tag] = Translation(text, "stale")
        removed_texts += texts[len(added_tags) :]
    return new, removed_texts


def update_translation(language: str, page: str, done: bool) -> None:
    """Rewrite the file of `page`. With `done`, accept each valid segment that it already listed."""
    english, old = read_english_segments(page), read_translations(language, page)
    new, removed_texts = _align_translations(old, list(english))
    for tag, entry in new.items():
        if done and tag in old and entry.text and not list_differences(english[tag], entry.text):
            entry.status = "done"
    translation.write_translations(language, page, new)
    for text in removed_texts:
        print(f"{language}/{page}.md: removed, because its English was deleted:\n{text}\n")


def list_translation_problems(language: str, page: str) -> list[str]:
    """Return a line for each segment of `page` that is missing, stale or unlike its English."""
    english, entries = read_english_segments(page), read_translations(language, page)
    problems = [f"{tag} translates outdated English" for tag in entries if tag not in english]
    for tag, segment in english.items():
        entry = entries.get(tag, Translation())
        if entry.status != "done":
            problems.append(f"{tag} is {entry.status}: {segment.splitlines()[0][:50]}")
        if entry.text:
            problems += [f"{tag}: {problem}" for problem in list_differences(segment, entry.text)]
    return [f"{language}/{page}.md: {problem}" for problem in problems]


def main() -> None:
    """Update the files, and exit with status 1 while any problem remains."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=[language for language in LOCALES if language != "en"])
    parser.add_argument("pages", nargs="*", type=validate_page, metavar="PAGE", help="default: all")
    parser.add_argument("--done", action="store_true", help="mark translated segments as done")
    options = parser.parse_args()
    problems = []
    for page in options.pages or list_pages():
        try:
            update_translation(options.language, page, options.done)
            problems += list_translation_problems(options.language, page)
        except (ValueError, FileNotFoundError) as error:
            problems.append(str(error))
    print("\n".join(problems) or "Nothing is left to translate.")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
