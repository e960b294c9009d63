# `python -m book.tools.build` builds every language; `jupyter-book build .` builds English.
title: Linear regression
author: The authors of linreg-course

# Your own edition: see docs/editions.md.
edition:
  # titles: {zh: 统计学 101}
  # chapters: [1, 2, 3, 4, 5, 9]
  # withhold: [examples/assignment.toml, 4, ridge]
  # repository: owner/name

execute:
  execute_notebooks: "off"  # Notebooks are committed with their outputs, which nbval checks.

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

latex:
  use_jupyterbook_latex: false

sphinx:
  local_extensions:
    book.extensions: .  # Puts this directory on the path.
  config:
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - book.extensions.localization
      - book.extensions.edition
      - book.extensions.anchors
      - book.extensions.markup
      - book.extensions.theme
      - book.extensions.katex
      - book.extensions.exercise
      - book.extensions.implementation
      - book.extensions.quiz
      - book.extensions.downloads
      - book.extensions.reference
      - book.extensions.search
      - book.figures
      - book.editor
    include_patterns: ["*.md", "*.ipynb"]
    html_theme: basic
    html_theme_options: {}
    templates_path: [book/templates]
    html_copy_source: false
    html_use_index: false
    html_permalinks_icon: "#"
    html_secnumber_suffix: " "
    highlight_language: python
    nb_merge_streams: true
