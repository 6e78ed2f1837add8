PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
RUN := runs/quickstart

.PHONY: setup quickstart test lint docs

setup: $(INSTALLED)

$(INSTALLED): requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

quickstart: setup
	$(BIN)/starfray train trek --out $(RUN) --minutes 2 --overwrite
	$(BIN)/starfray eval trek $(RUN)/captain.onnx --against random --against scripted -n 7000 --seed 0
	$(BIN)/starfray duel trek --red galaxy --blue galaxy --red-captain $(RUN)/captain.onnx --seed 1

test: setup
	$(BIN)/pytest -q -n 2 --dist loadgroup

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: setup
	$(BIN)/python -m scripts.make_docs
	$(BIN)/python scripts/make_samples.py
