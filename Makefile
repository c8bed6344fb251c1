PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: demo test test-slow lint bench record

demo: $(READY)
	mkdir -p build
	$(BIN)/oddsmith run zombies --out build/fights.parquet --chart build/fights.png

test: $(READY)
	$(BIN)/pytest -q -n auto -m "not slow"

test-slow: $(READY)
	$(BIN)/pytest -q -n auto -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

bench: $(READY)
	$(BIN)/python -m benchmarks

record: $(READY)
	ODDSMITH_RECORD=1 $(BIN)/pytest -q tests/test_conformance.py -k preset

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
