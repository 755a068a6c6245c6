PYTHON ?= python3
PORT ?= 5000
BENCH ?= tables limits training scoring_speed small_jobs scoring_memory mixed_models mixed_small additive_models levels estimator_levels placement_levels place many_models whole_study since_release overhead kills
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.PHONY: run test test-all lint docs reference digests golden ui bench install

run: .venv/installed
	$(if $(STUDY),"$(BIN)/readscale" use $(STUDY),"$(BIN)/readscale" stage validate)
	"$(BIN)/dvc" repro
	@echo "The report is $(CURDIR)/reports/index.html"

test: lint
	"$(BIN)/pytest" -n 2 --dist loadfile -m "not slow"

# This adds the slow tests: servers, the wheel, the notebook and long runs on real data.
test-all: lint
	"$(BIN)/pytest" -n 2 --dist loadfile

lint: .venv/installed
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-logo

# This builds the manual into site/, and fails on a broken link.
docs: reference
	"$(BIN)/mkdocs" build

reference: .venv/installed
	"$(BIN)/python" docs/generate.py

# This declares that the edited code gives the stored values, so they are no longer stale. If any
# value could change, first add a Change in src/readscale/pipeline/methods.py.
digests: .venv/installed
	"$(BIN)/python" -m readscale.pipeline.methods

# This records the golden studies' numbers, after a method has got a new version. It needs the mirror.
golden: .venv/installed
	PYTHONPATH=tests "$(BIN)/python" -m methods.snapshot

ui: .venv/installed
	"$(BIN)/readscale" ui --port $(PORT)

bench: .venv/installed
	"$(BIN)/python" -m pip install --quiet --constraint constraints.txt --editable ".[bench]"
	@status=0; for name in $(BENCH); do \
		"$(BIN)/python" benchmarks/$$name.py || status=1; done; exit $$status

install: .venv/installed

# A virtual environment cannot be moved, so one that was made elsewhere is made again.
ifneq ($(shell cat .venv/installed 2>/dev/null),$(CURDIR))
.PHONY: .venv/installed
CLEAR := $(if $(wildcard .venv/installed),--clear)
endif

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"readscale needs Python 3.11 or later. Try: make PYTHON=python3.11 $(MAKECMDGOALS)")'
	$(PYTHON) -m venv $(CLEAR) .venv
	@echo "Installing into .venv, which takes a few minutes the first time."
	"$(BIN)/python" -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	@echo "$(CURDIR)" > $@
