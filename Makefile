PYTHON ?= python3
# An installed uv is used if there is one. Otherwise pip puts one in .tools.
UV := $(shell command -v uv || echo .tools/bin/uv)
BIN := .venv/bin
VENV := .venv/.synced

.PHONY: run setup test lint benchmark

run: $(VENV)
	$(BIN)/puzzlefarm run seiche six-fish --count 1000

setup: $(VENV)

test: $(VENV)
	$(BIN)/puzzlefarm compile
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: $(VENV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(VENV)
	$(BIN)/python -m benchmarks

$(VENV): pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --python $(PYTHON)
	touch $@

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
