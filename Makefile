PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo setup test test-live test-nli lint bench

demo: setup  # the report on the example vault, on screen and as report.html
	$(BIN)/python report.py --vault examples/vault --html report.html

setup: $(VENV)/.with-run

test: $(VENV)/.with-test
	$(BIN)/python -m pytest -q -n auto

test-live: $(VENV)/.with-test $(VENV)/.with-live  # needs micromamba
	$(BIN)/python tests/live/servers.py $(BIN)/python -m pytest -q -m live

test-nli: $(VENV)/.with-test $(VENV)/.with-nli  # downloads PyTorch and a model
	$(BIN)/python -m pytest -q -m nli

lint: $(VENV)/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: setup  # BENCH='--help' lists the options
	$(BIN)/python -m benchmarks.speed $(BENCH)

$(VENV)/.with-run: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 9) and sys.exit("wikiprobe needs Python 3.9 or newer: make PYTHON=…")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q --disable-pip-version-check 'pip>=21.3'
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	$(BIN)/python -m compileall -q wikiprobe
	@touch $@

$(VENV)/.with-%: $(VENV)/.with-run
	$(BIN)/python -m pip install -q --disable-pip-version-check -e '.[$*]'
	@touch $@
