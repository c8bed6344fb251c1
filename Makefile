PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
SUITE := reports/balance.toml

.PHONY: report check demo lab test test-slow lint bench record notebooks baseline

# Every game's balance report, with what has moved since the baseline.
report: $(READY)
	mkdir -p build
	$(BIN)/oddsmith report $(SUITE) --baseline reports/baseline.json --out build/report

check: $(READY)
	$(BIN)/oddsmith check $(SUITE)

demo: $(READY)
	mkdir -p build
	$(BIN)/oddsmith run zombies --out build/fights.parquet --chart build/fights.png

lab: $(READY)
	$(BIN)/jupyter lab notebooks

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

# These three rewrite committed files, after a change that is meant to move them.
record: $(READY)
	ODDSMITH_RECORD=1 $(BIN)/pytest -q tests/test_conformance.py -k preset

notebooks: $(READY)
	$(BIN)/python notebooks/refresh.py

baseline: $(READY)
	git clean --quiet --force -X reports/current
	$(BIN)/oddsmith report $(SUITE) --out reports/current
	cp reports/current/results.json reports/baseline.json

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
