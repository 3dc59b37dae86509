PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
DATA ?= jodi:sample

.PHONY: install demo test lint bench

install: $(VENV)/.base

demo: $(VENV)/.base
	$(BIN)/jodi train --recipe demo
	$(BIN)/jodi evaluate runs/demo --output-dir reports/demo
	$(BIN)/jodi filter src/jodi/data/noisy.en-hi.tsv -o reports/demo/clean.tsv \
		--rejected reports/demo/rejected.tsv --report reports/demo/filter.html
	@echo "Open reports/demo/report.html and reports/demo/filter.html."

test: $(VENV)/.dev
	$(BIN)/python -m pytest

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

bench: $(VENV)/.bench
	$(BIN)/python benchmarks/speed.py --data $(DATA) $(OPTIONS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Jodi into $(VENV). The first time takes a few minutes."
	$(INSTALL) --requirement requirements.txt
	@touch $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: $(VENV)/.base
	$(INSTALL) --editable '.[$*]'
	@touch $@
