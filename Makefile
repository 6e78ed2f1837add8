PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
NODE_MODULES := js/node_modules/.package-lock.json
RUN := runs/quickstart

.PHONY: setup quickstart test lint docs lock

setup: $(INSTALLED)

$(INSTALLED): requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

# With no npm, the tests that need Node say so and are skipped.
$(NODE_MODULES): js/package-lock.json
	@if command -v npm > /dev/null; then npm ci --prefix js --ignore-scripts --no-audit --no-fund; \
	else echo "There is no npm, so the JavaScript captain will not be checked."; fi

quickstart: setup
	$(BIN)/starfray train trek --out $(RUN) --minutes 2 --overwrite
	$(BIN)/starfray eval trek $(RUN)/captain.onnx --against random --against scripted -n 7000 --seed 0
	$(BIN)/starfray duel trek --red galaxy --blue galaxy --red-captain $(RUN)/captain.onnx --seed 1
	$(BIN)/starfray tournament trek --captain $(RUN)/captain.onnx -n 250 --out $(RUN)/tournament

test: setup $(NODE_MODULES)
	$(BIN)/pytest -q -rs -n 2 --dist loadgroup

lint: setup $(NODE_MODULES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	if [ -e $(NODE_MODULES) ]; then npm run --prefix js --silent check; fi

docs: setup
	$(BIN)/python -m scripts.make_docs
	$(BIN)/python scripts/make_samples.py
	$(BIN)/python scripts/make_example_kit.py

# It keeps the pins that still fit. torch's is left without its build, such as +cpu.
lock: setup
	$(BIN)/pip-compile --quiet --all-extras --all-build-deps --allow-unsafe --strip-extras \
		--no-header --no-annotate --no-emit-options --output-file requirements.lock pyproject.toml
	sed -i.bak 's/+[a-z0-9]*$$//' requirements.lock && rm requirements.lock.bak
