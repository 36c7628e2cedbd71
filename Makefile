PYTHON ?= python3
BIN := .venv/bin
DEMO_LOG := .venv/demo.log
# Without bytecode, every process that a test starts would compile the whole package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo docs test lint system-packages

demo: .venv/base.stamp
	@echo "Running built-in controls on Minesweeper. The full output goes to $(DEMO_LOG)."
	@{ $(BIN)/dualexam agent --category minesweeper --agent oracle --agent random && \
	   $(BIN)/dualexam wm --scenario minesweeper --case '*/0[12]' --generator reference --generator forgetful; \
	} > $(DEMO_LOG) 2>&1 || { cat $(DEMO_LOG); exit 1; }
	@$(BIN)/dualexam report oracle random reference forgetful --brief
	@echo "Next, see each episode in a browser: $(BIN)/dualexam view"

# The system's packages are installed while Python's are, once Python has all that it needs for that.
test:
	PYTHON=$(PYTHON) sh .ci/system-packages python
	$(MAKE) --no-print-directory -j 2 lint system-packages .venv/roc/bin/rocrate-validator
	$(BIN)/pytest -q -n 2 --dist loadgroup

# The variable hides the theme's notice about its successor, which says nothing about this site.
docs: .venv/docs.stamp
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict
	@echo "Open build/site/index.html, or run $(BIN)/mkdocs serve to have search too."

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

.venv/docs.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -c constraints.txt -e ".[docs]"
	touch $@

# Most of these packages' modules are never imported, so they are compiled only when they are.
.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile -c constraints.txt -e ".[dev]"
	touch $@

# The validator needs an older rich, so it has an environment of its own. That rocrate ships the RO-Crate 1.1 context.
.venv/roc/bin/rocrate-validator: | $(BIN)/pip
	$(PYTHON) -m venv .venv/roc
	.venv/roc/bin/pip install --quiet --no-compile "roc-validator~=0.13.0" "rocrate==0.13.0"
