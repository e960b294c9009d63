"""Write the titles and anchors that reports link to: `python -m book.tools.sections`."""

import json

from autograder.exercises.catalogue import SECTIONS_PATH, load_course
from book.extensions import pages
from book.extensions.anchors import Heading, list_headings
from book.extensions.translation import translate_segments


def collect_sections() -> dict[str, dict[str, str]]:
    """Return the anchor of each section that teaches an exercise, and its title by language."""
    sections: dict[str, dict[str, str]] = {}
    for section, chapter in {e.section: e.chapter for e in load_course()}.items():
        page, index = pages.get_chapter_page(chapter), int(section.partition(".")[2]) - 1
        headings = {language: _list_sections(language, page)[index] for language in pages.LOCALES}
        titles = {language: heading.title for language, heading in headings.items()}
        sections[section] = {"anchor": headings["en"].anchor} | titles
    return sections


def _list_sections(language: str, page: str) -> list[Heading]:
    return [h for h in list_headings(translate_segments(language, page)) if h.level == 2]


if __name__ == "__main__":
    lines = (
        f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in collect_sections().items()
    )
    SECTIONS_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
