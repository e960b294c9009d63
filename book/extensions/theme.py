"""The theme: the context of `book/templates`, and the bundle of `book/static`."""

import re
import zlib
from pathlib import Path
from typing import Any

from babel import Locale
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from autograder.core.i18n import _, get_language
from book.edition.settings import load_edition
from book.extensions import javascript, pages

_INVALID_ARIA = re.compile(' role="heading"| aria-label="Toggle hidden content"')
"""Sphinx writes headings without a level, and MyST-NB a label that is always English."""


def _bundle_theme(app: Sphinx, config: Config) -> None:
    """Write the styles, fonts and script at the site's root, where all languages share them."""
    directory = Path(app.outdir, pages.get_root_prefix(), "_static", "site").resolve()
    files = [pages.BOOK_DIRECTORY / "static" / name for name in ("site.css", "site.js", "icon.svg")]
    loaders = {"svg": "copy", "woff2": "file", "woff": "empty", "ttf": "empty"}
    options = [f"--loader:.{suffix}={loader}" for suffix, loader in loaders.items()]
    javascript.run_esbuild(*files, *options, f"--outdir={directory}")
    content = (directory / "site.css").read_bytes() + (directory / "site.js").read_bytes()
    config.html_context["bundle_version"] = f"{zlib.crc32(content):08x}"


def _share_image_directory(app: Sphinx) -> None:
    """Keep one copy of each image, at the site's root. `_extend_context` rewrites the URLs."""
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.imagedir = pages.get_root_prefix() + "_images"


def _list_outdated_pages(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Return every page if a title in `env` has changed, since each page lists all the titles."""
    titles = {page: title.astext() for page, title in env.titles.items()}
    has_changed = vars(env).get("listed_titles") != titles
    vars(env)["listed_titles"] = titles
    return list(titles) if has_changed else []


def _extend_context(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    """Add gettext, the table of contents and the other languages' links to `context`."""
    root = pages.get_root_prefix()
    contents = context["toctree"](maxdepth=1, includehidden=True, titles_only=True)
    contents = re.sub(r'">(\d+) ', r'"><span class="number">\1 </span>', contents)
    body = context.get("body", "").replace('="_images/', f'="{root}_images/')
    context.update(contents=_INVALID_ARIA.sub("", contents), body=_INVALID_ARIA.sub("", body))
    context.update(_=_, site_root=root, site_title=load_edition().get_title())
    context["other_languages"] = [
        {
            "url": f"{root}{pages.get_language_prefix(language)}{page}.html",
            "tag": locale.replace("_", "-"),
            "name": Locale(language).display_name,
        }
        for language, locale in pages.LOCALES.items()
        if language != get_language()
    ]


def setup(app: Sphinx) -> None:
    app.add_config_value("comments_config", {}, "")  # Jupyter Book always sets it.
    app.connect("config-inited", javascript.install_node_modules)
    app.connect("config-inited", _bundle_theme)
    app.connect("builder-inited", _share_image_directory)
    app.connect("env-updated", _list_outdated_pages)
    app.connect("html-page-context", _extend_context)
