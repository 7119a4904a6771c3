# Needs only Python 3.11+ and make: uv goes into .uv, and the locked dependencies into .venv.

PYTHON ?= python3
UV_VERSION := 0.13.15
UV := .uv/bin/uv
RUN := $(UV) run --locked
LINT := $(RUN) --all-extras --group lint
RELEASED_CONTRACT := tests/released-contract.binpb
TEST_PROCESSES ?= 2
PYTEST := $(RUN) --all-extras pytest --numprocesses $(TEST_PROCESSES) --dist loadfile
BYTECODE := $(RUN) python -m compileall -q service client
BENCHMARKS ?= start solver proofs siblings house_rules shortest analysis coaching goals library service capacity crowd soak

.PHONY: install serve test test-browser test-bounds lint format stubs release-contract bench

install: $(UV)  ## Put the `freecell` command into .venv/bin; EXTRA may name survey and tracing
	$(UV) sync --locked --inexact $(addprefix --extra ,$(EXTRA))
	$(BYTECODE)

serve: $(UV)  ## Run the service, with its HTTP port; flags go in ARGS
	FREECELL_HTTP_LISTEN=$${FREECELL_HTTP_LISTEN-127.0.0.1:8080} $(RUN) freecell serve $(ARGS)

test: $(UV)
	$(BYTECODE)  # The tests start hundreds of processes.
	$(PYTEST) --ignore tests/web $(ARGS)

test-browser: $(UV)  ## The analysis board and the browser example, in Chromium and Firefox
	$(PYTEST) tests/web $(ARGS)

test-bounds: $(UV)  ## The solver's tests again, with every array index checked
	NUMBA_BOUNDSCHECK=1 $(PYTEST) tests/solver

lint: $(UV)
	$(LINT) ruff check
	$(LINT) ruff format --check
	$(LINT) mypy
	$(LINT) buf lint
	$(LINT) buf breaking --against $(RELEASED_CONTRACT)
	$(LINT) scripts/generate-stubs --check

format: $(UV)
	$(LINT) ruff format
	$(LINT) ruff check --fix

stubs: $(UV)
	scripts/generate-stubs

release-contract: lint  ## Promise today's contract: from now on `make lint` refuses to break it
	$(LINT) buf build --exclude-source-info --output $(RELEASED_CONTRACT)

bench: $(UV)  ## Needs fc-solve (Debian's freecell-solver-bin) and an idle machine
	@status=0; for name in $(BENCHMARKS); do $(RUN) --all-extras python -m benchmarks.$$name || status=1; done; exit $$status

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv==$(UV_VERSION)
