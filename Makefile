PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint check-install constraints

demo: .venv/.product
	@$(BIN)/pefhc dedup examples/sample.jsonl
	@$(BIN)/pefhc stories examples/developing.jsonl

test: .venv/.tools
	NUMBA_BOUNDSCHECK=1 $(BIN)/pefhc compile
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/.tools
	$(BIN)/ruff check . scripts/services
	$(BIN)/ruff format --check . scripts/services
	$(BIN)/mypy

check-install: .venv/.tools
	PATH="$(CURDIR)/$(BIN):$$PATH" scripts/check-install

# Pins the newest versions that pyproject.toml allows.
constraints:
	folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && $(PYTHON) -m venv "$$folder" && \
	"$$folder/bin/pip" install --quiet '.[test,lint]' && \
	"$$folder/bin/pip" list --format=freeze --exclude stream-pefhc --exclude pip \
		--exclude setuptools > constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	@$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "installing into .venv" >&2
	@$(INSTALL) --editable . >&2
	@touch $@

.venv/.tools: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[test,lint]'
	@touch $@ .venv/.product
