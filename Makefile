PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-jupyter test-oldest test-kernels lint wheel-test lab notebooks clean
.PHONY: bench bench-grid bench-peers bench-sweep bench-ladders bench-scaling bench-solver
.PHONY: bench-env bench-dask bench-gpu
.PRECIOUS: $(VENV)/has-%

demo: $(VENV)/has-core  ## Reveal a board, and time the three methods
	@$(BIN)/minesweep new 16 30 50 --first-click 8 15 --rule zero --seed 3 \
		| $(BIN)/minesweep reveal - 8 15 --time

test: $(VENV)/has-test  ## The library's tests, and the examples in its docs
	$(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 -p no:benchmark

test-jupyter: $(VENV)/has-test-jupyter  ## The widget, in a browser too, and the notebooks
	$(BIN)/python -m pytest tests/widget

test-oldest:  ## The kernel and the solver, on the oldest NumPy and SciPy that are allowed
	PYTHON=$(PYTHON) bash .ci/try-oldest

test-kernels:  ## Compile the GPU's kernels, which needs no GPU
	PYTHON=$(PYTHON) bash .ci/try-kernels

lint: $(VENV)/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

wheel-test: $(VENV)/has-lint  ## Install a wheel in a clean environment and use it
	PYTHON=$(abspath $(BIN))/python bash .ci/try-wheel

bench: $(VENV)/has-bench  ## Each method against the pure loop, in half a minute
	$(BIN)/python -m pytest benchmarks

bench-grid: $(VENV)/has-bench  ## The same, at every size, density and dtype
	$(BIN)/python -m pytest benchmarks --full-grid

bench-peers: $(VENV)/has-peers  ## The packed method against compiled libraries
	$(BIN)/python -m pytest benchmarks --peers

bench-sweep: $(VENV)/has-peers  ## A click by size and density; redraws docs/images/sweep.svg
	$(BIN)/python -m benchmarks.sweep

bench-ladders: $(VENV)/has-core  ## The table by which the packed method chooses its technique
	$(BIN)/python -m benchmarks.ladders

bench-scaling: $(VENV)/has-peers  ## Time per cell against size; redraws docs/images/scaling.svg
	$(BIN)/python -m benchmarks.scaling

bench-solver: $(VENV)/has-core  ## Games a second, and large positions
	$(BIN)/python -m benchmarks.solver

bench-env: $(VENV)/has-gym  ## The vector environment's steps a second, in a fresh process
	$(BIN)/python -m benchmarks.fresh steps

bench-dask: $(VENV)/has-dask  ## A 40,000² board, block by block
	$(BIN)/python -m benchmarks.blocks

bench-gpu: $(VENV)/has-bench $(VENV)/has-cupy  ## A GPU against the packed method
	$(BIN)/python -m pytest benchmarks --gpu

lab: $(VENV)/has-notebook  ## Open the notebooks; pass options as LAB_FLAGS=...
	$(BIN)/jupyter trust notebooks/*.ipynb
	$(BIN)/jupyter lab notebooks $(LAB_FLAGS)

notebooks: $(VENV)/has-notebook  ## Run the notebooks, and redraw their pictures and the README's
	$(BIN)/python notebooks/refresh.py
	$(BIN)/python docs/images/steps.py

clean:
	rm -rf $(VENV)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@
