PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
DEV_READY := .venv/.dev-ready
CHECK_PYTHON := -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null
export OMP_NUM_THREADS ?= 1

.PHONY: all setup site gradebook serve pdf test test-notebooks test-slow lint bench bench-quick clean python node chromium

all: site gradebook

setup: $(READY)
	$(BIN)/python hatch_build.py

# An environment of an older Python is replaced. Any other is kept: it may hold a CPU build of PyTorch.
$(READY): requirements.txt pyproject.toml | python
	@$(BIN)/python $(CHECK_PYTHON) || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q autograder solutions
	touch $@

$(DEV_READY): requirements-dev.txt $(READY)
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	touch $@

site: node setup
	$(BIN)/python -m book.tools.build

gradebook: setup
	$(BIN)/linreg grade examples/class --assignment examples/assignment.toml --out _build/gradebook

serve: site
	$(BIN)/linreg serve _build/html

pdf: chromium site
	$(BIN)/python -m pip install --quiet --constraint requirements-dev.txt playwright
	$(BIN)/python -m book.tools.pdf

lint: $(DEV_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test: node chromium $(DEV_READY)
	$(MAKE) --jobs 2 lint test-notebooks
	$(BIN)/pytest -q -n 2 --dist loadfile

# The notebooks run one at a time: kernels that start together can pick the same port.
test-notebooks: site $(DEV_READY)
	$(BIN)/pytest -q --nbval --nbval-current-env --nbval-sanitize-with book/nbval.cfg book/*.ipynb

test-slow: setup $(DEV_READY)
	$(BIN)/pytest -q -n auto -m slow

bench: chromium site $(DEV_READY)
	$(BIN)/python -m benchmarks

bench-quick: setup $(DEV_READY)
	$(BIN)/python -m benchmarks.headline

clean:
	rm -rf _build

python:
	@$(PYTHON) $(CHECK_PYTHON) || \
	  { echo "Python 3.15 or later is needed, with its venv module: install it, or set PYTHON=..."; exit 1; }

node:
	@node -e 'process.exit(+(parseInt(process.versions.node) < 26))' 2>/dev/null && command -v npm >/dev/null || \
	  { echo "Node.js 26 or later, with npm, is needed to build the site."; exit 1; }

chromium:
	@command -v chromium >/dev/null || command -v google-chrome >/dev/null || \
	  { echo "Chromium is needed for the browser tests and the PDF: put chromium on PATH."; exit 1; }
