PYTHON ?= python3
# An installed uv is used if there is one. Otherwise pip puts one in .tools.
UV := $(shell command -v uv || echo .tools/bin/uv)
BIN := .venv/bin
VENV := .venv/.synced
# The code of puzz.link, against which a test checks our addresses. Without npm, that test is skipped.
PZPR := tests/pzpr/node_modules/.package-lock.json
PACKAGES := cli jobs monitoring publishing puzzlefarm scheduler service storage workers
# More testers than cores pay off, as tests of a farm spend much of their time waiting.
TESTERS ?= 4
# Tests mirror the source, but for the package's own name: jobs/puzzlefarm_jobs/reports has tests/jobs/reports.
QUICK_FOLDER = tests/$(shell echo '$(DIR)' | sed -E 's,^tests/?,,; s,/puzzlefarm_[a-z]+,,')

.PHONY: run setup test quick lint benchmark

run: setup
	$(BIN)/puzzlefarm run seiche six-fish --count 1000

# Where Python may not write bytecode by itself, every command would compile the source again.
setup: $(VENV)
	@$(BIN)/python -m compileall -q $(PACKAGES)

test: setup $(if $(shell command -v npm),$(PZPR))
	$(BIN)/puzzlefarm compile
	$(BIN)/pytest --numprocesses $(TESTERS) --dist worksteal

# GAME=NAME runs that game's tests, and DIR=FOLDER those of a source folder or a test folder.
quick: $(VENV)
	$(BIN)/pytest --quiet --numprocesses auto --dist worksteal -m "not (slow or postgresql or browser)" \
		$(if $(GAME),tests/puzzlefarm/games/$(GAME) tests/golden -k $(GAME),$(QUICK_FOLDER))

lint: $(VENV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry .

benchmark: setup
	$(BIN)/python -m benchmarks $(if $(BASELINE),--baseline $(BASELINE))

$(VENV): pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --python $(PYTHON)
	touch $@

$(PZPR): tests/pzpr/package-lock.json
	cd tests/pzpr && npm ci --ignore-scripts --no-audit --no-fund

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
