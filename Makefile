PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/python -m pip install
EXAMPLE := --library examples/library --offline --data-dir .claimline
PORT ?= 8000
PYTEST := $(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

.PHONY: run example test test-fast lint format docs extension lint-extension bench drill deploy

run: example  ## Check the example, then open it in the web client
	$(BIN)/claimline serve --check examples/fictional-talk.vtt --open --port $(PORT) $(EXAMPLE)

example: .venv/runs  ## Check the example in the terminal
	$(BIN)/claimline check examples/fictional-talk.vtt $(EXAMPLE)

test: .venv/ready
	$(PYTEST)

test-fast: .venv/ready  ## The tests that need no model, browser or running service
	$(PYTEST) --fast

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/ready
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

docs: .venv/ready  ## Write docs/settings.md from the settings classes
	$(BIN)/python -m tests.support.settings_page > docs/settings.md

extension: .venv/ready  ## Build the packages for Chrome and Firefox, in dist/
	$(BIN)/python -m extension $(if $(FIREFOX_ID),--firefox-id '$(FIREFOX_ID)')

lint-extension: extension
	npx --yes addons-linter@10.16.0 --warnings-as-errors dist/claimline-firefox.zip

bench: .venv/ready
	$(BIN)/python -m bench

drill: .venv/ready
	$(BIN)/python -m bench.drill

deploy: .venv/ready
	@test -n "$(PROJECT)" || { echo "Name the project: make deploy PROJECT=my-project" >&2; exit 2; }
	$(BIN)/python -m deploy --project $(PROJECT) $(if $(REGION),--region $(REGION))

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Claimline needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

# What the example needs: no media libraries, and no test tools.
.venv/runs: pyproject.toml requirements/dev.txt | .venv/pyvenv.cfg
	@echo "Installing into .venv; this takes a few minutes, once."
	$(INSTALL) --quiet --constraint requirements/dev.txt --editable ".[local]"
	touch $@

.venv/ready: pyproject.toml requirements/dev.txt | .venv/pyvenv.cfg
	@echo "Installing the media libraries and the test tools into .venv; this takes a few minutes, once."
	$(INSTALL) --quiet --constraint requirements/dev.txt --editable ".[local,media,dev]"
	touch .venv/runs $@
