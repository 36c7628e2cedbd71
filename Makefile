PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint system-packages

demo: .venv/base.stamp
	$(BIN)/dualexam agent --agent oracle --agent random --agent noop
	$(BIN)/dualexam wm --scenario minesweeper

test: system-packages lint
	$(BIN)/pytest -q -n 2 --dist loadgroup

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

system-packages:
	PYTHON=$(PYTHON) sh .ci/system-packages

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/base.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -e .
	touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@
