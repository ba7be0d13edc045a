PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# Optimised like a release, but quicker to build. Benchmarks use the release profile.
PROFILE ?= quick
NEWEST_PYTHON ?= 3.15
PYTEST := pytest --quiet --numprocesses auto --dist loadfile
export PYO3_PYTHON := $(abspath $(BIN)/python)
export PIP_QUIET := 1
# Tests and benchmarks start many interpreters, each of which would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: build demo test test-lowest test-newest test-wheel docs lint format wheel bench

$(VENV)/.ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --upgrade "pip>=25.1" "maturin>=1.9,<2"
	touch $@

$(VENV)/.group-%: $(VENV)/.ready
	$(BIN)/pip install --quiet --no-compile --group $*
	touch $@

build: $(VENV)/.ready
	VIRTUAL_ENV=$(abspath $(VENV)) $(BIN)/maturin develop --quiet --profile $(PROFILE)

demo: build
	$(BIN)/ntangle demo

test: $(VENV)/.group-test build
	cargo test --quiet -p ntangle-core
	$(BIN)/$(PYTEST)

# These two run the Python tests on a wheel, each in an environment of its own.
test-lowest: $(VENV)/.group-versions test-wheel
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python target/lowest
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --no-deps --resolution lowest-direct \
		--python target/lowest --output-file target/lowest/versions.txt
	$(BIN)/uv pip install --quiet --python target/lowest --constraints target/lowest/versions.txt \
		--group test target/test-wheel/*.whl
	target/lowest/bin/$(PYTEST)

test-newest: $(VENV)/.group-versions test-wheel
	$(BIN)/uv venv --quiet --clear --python $(NEWEST_PYTHON) target/newest
	$(BIN)/uv pip install --quiet --python target/newest --group test target/test-wheel/*.whl
	target/newest/bin/$(PYTEST) -W error::DeprecationWarning -W error::PendingDeprecationWarning -W error::FutureWarning

test-wheel: $(VENV)/.ready
	rm -rf target/test-wheel
	$(BIN)/maturin build --quiet --profile $(PROFILE) --out target/test-wheel

docs: $(VENV)/.group-docs build
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --doctree-dir target/doctrees docs site

lint: $(VENV)/.group-lint $(VENV)/.group-test build
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest ntangle._core
	$(BIN)/lint-imports
	cargo fmt --all --check
	cargo clippy --quiet --workspace --all-targets -- --deny warnings
	RUSTDOCFLAGS="--deny warnings" cargo doc --quiet --no-deps -p ntangle-core

format: $(VENV)/.group-lint
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	cargo fmt --all

wheel: $(VENV)/.ready
	$(BIN)/maturin build --release --sdist --out dist

bench: PROFILE = release
bench: $(VENV)/.group-bench build
	$(BIN)/python benches/all.py $(DATA)
