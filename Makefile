PYTHON ?= python3
BIN := .venv/bin

.PHONY: bench install study test lint

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

study: install
	$(BIN)/snakemake --cores all

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow

test: lint
	$(BIN)/pytest --numprocesses auto

.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --requirement benchmarks/peers.txt
	touch $@

# For example: make bench ARGS="subgraphs --data FOLDER"
bench: install .venv-peers/installed
	$(BIN)/python -m benchmarks $(ARGS)
