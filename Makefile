PYTHON ?= python3
# An installed uv is used if there is one. Otherwise pip puts one in .tools.
UV := $(shell command -v uv || echo .tools/bin/uv)
BIN := .venv/bin
VENV := .venv/.synced
PACKAGES := cli jobs monitoring publishing puzzlefarm scheduler storage workers
# More testers than cores pay off, as tests of a farm spend much of their time waiting.
TESTERS ?= 4

.PHONY: run setup test lint benchmark

run: setup
	$(BIN)/puzzlefarm run seiche six-fish --count 1000

# Where Python may not write bytecode by itself, every command would compile the source again.
setup: $(VENV)
	@$(BIN)/python -m compileall -q $(PACKAGES)

test: setup
	$(BIN)/puzzlefarm compile
	$(BIN)/pytest --numprocesses $(TESTERS) --dist worksteal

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

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
