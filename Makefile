# Keep to what a Mac has: GNU make 3.81, and BSD tools.
BIN := .venv/bin
READY := .venv/ready
SUITE := reports/balance.toml

# `make PYTHON=/path/to/python` chooses one. Else it is the first of these that suits.
PYTHONS := $(if $(PYTHON),"$(PYTHON)",python3 python3.15 python3.14 python3.13 python3.12 python3.11)
# Prints its Python's version if numba is built for that, and else nothing.
SUITS := -c 'import platform, sys; version = sys.version_info[:2]; \
	newest = (3, 13) if (sys.platform, platform.machine()) == ("darwin", "x86_64") else (3, 15); \
	print("%d.%d" % version if (3, 11) <= version <= newest else "")' 2>/dev/null
IN_VENV := $(shell $(BIN)/python $(SUITS) || true)
WANTED := $(if $(PYTHON),$(shell $(PYTHONS) $(SUITS) || true),$(IN_VENV))
VENV_SUITS := $(filter $(WANTED),$(IN_VENV))

.PHONY: report check demo lab test test-slow lint bench record notebooks baseline new-venv

# Every game's balance report, with what has moved since the baseline.
report: $(READY)
	mkdir -p build
	$(BIN)/oddsmith report $(SUITE) --baseline reports/baseline.json --out build/report

check: $(READY)
	$(BIN)/oddsmith check $(SUITE)

demo: $(READY)
	mkdir -p build
	$(BIN)/oddsmith run zombies --out build/fights.parquet --chart build/fights.png

# From the top folder, so that the notebooks' links reach docs/.
lab: $(READY)
	$(BIN)/jupyter lab --notebook-dir=. notebooks/tour.ipynb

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
	ODDSMITH_RECORD=1 $(BIN)/pytest -q tests/simulators/games/test_conformance.py -k preset

notebooks: $(READY)
	$(BIN)/python notebooks/refresh.py

baseline: $(READY)
	git clean --quiet --force -X reports/current
	$(BIN)/oddsmith report $(SUITE) --out reports/current
	cp reports/current/results.json reports/baseline.json

$(READY): pyproject.toml $(if $(VENV_SUITS),,new-venv)
	$(BIN)/python -m pip install --quiet --prefer-binary --editable ".[dev]"
	touch $@

new-venv:
	@for python in $(PYTHONS); do \
		if [ -n "$$("$$python" $(SUITS))" ]; then \
			echo "$$python -m venv --clear .venv"; \
			"$$python" -m venv --clear .venv && exit; \
			rm -f $(BIN)/python; exit 1; \
		fi; \
	done; \
	set -- $(PYTHONS); \
	echo "Oddsmith needs Python 3.11 to 3.15 (on an Intel Mac, to 3.13)." >&2; \
	echo "$$1 is $$("$$1" --version 2>/dev/null || echo not installed)." >&2; \
	echo "Install one from python.org, or name it: make PYTHON=/path/to/python" >&2; \
	exit 1
