name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  OMP_NUM_THREADS: "1"

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
      - run: sudo apt-get update && sudo apt-get install --yes fonts-noto-cjk
      - run: make test
      - run: .venv/bin/pytest -q -m slow tests/book/test_firefox.py

  # What a learner and an instructor run, and the tests that need neither Linux nor the site.
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - run: python -m pip install --requirement requirements-dev.txt
      - run: python -m pip install --no-deps --no-build-isolation --editable .
      - run: linreg start _build/workbooks --lang zh
      - run: linreg check solutions/costs.py --only cost
      - run: linreg grade examples/class --assignment examples/assignment.toml --out _build/gradebook
      - run: python -m pytest -q -n auto tests/core tests/solutions tests/parsing tests/handouts tests/reports
      # The WebAssembly sandbox, which `grade` chose above. `-m ""` includes its slow tests.
      - run: python -m pytest -q -m "" -k wasm tests/execution/host/test_session.py tests/execution/host/test_wasm_launcher.py tests/execution/host/test_wasm_marks.py
