# Needs only Python 3.11+ and make: uv goes into .uv, and the locked dependencies into .venv.

PYTHON ?= python3
UV_VERSION := 0.13.15
UV := .uv/bin/uv
RUN := $(UV) run --locked

.PHONY: install serve test

install: $(UV)
	$(UV) sync --locked --inexact

serve: $(UV)
	$(RUN) freecell serve $(ARGS)

test: $(UV)
	$(RUN) pytest $(ARGS)

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv==$(UV_VERSION)
