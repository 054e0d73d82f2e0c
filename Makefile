PYTHON ?= python3
BIN := .venv/bin
PEERS := .venv-peers
DATA ?= ../shared/data

.PHONY: run test lint install system check-installs starter bench

run: install
	$(BIN)/voxlens-app

test: install
	packaging/install-system-packages.sh test
	$(BIN)/pip install --quiet --editable '.[opensmile]'
	OMP_NUM_THREADS=1 xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" \
		$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy packaging/build.py packaging/installers
	$(BIN)/lint-imports

# The window opens without the weights, and says how to get them.
install: .venv/installed
	-$(BIN)/voxlens models get whisper-tiny
	-$(BIN)/voxlens models get whisper-tiny@1-3

system:
	packaging/install-system-packages.sh run

.venv/installed: pyproject.toml | system
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Voxlens needs Python 3.11 or newer. Name one: make run PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable '.[dev]'
	touch $@

# As root, with micromamba. docs/installers.md says what it checks.
check-installs: install
	packaging/install-system-packages.sh deb
	PYTHON=$(PYTHON) packaging/check-wheel.sh wheel
	$(BIN)/python packaging/build.py deb
	packaging/linux/check.sh dist/voxlens_*_amd64.deb

starter: install
	$(BIN)/python packaging/make_starter.py $(DATA)

# ROWS chooses among the rows that `python -m benchmarks.peers --help` lists.
bench: install $(PEERS)/installed
	$(BIN)/python -m benchmarks.peers $(DATA) $(ROWS) --peers $(PEERS)/bin/python $(OPTIONS)

# Each row's untimed first run compiles the bytecode that it needs.
$(PEERS)/installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --no-deps --no-compile --requirement $<
	touch $@
