DLX := target/release/dlx
BENCH := target/release/dlx-bench

PYTHON := dlx-core/python
VENV := target/python
RUFF := --config $(PYTHON)/ruff.toml $(PYTHON) benches

.PHONY: build run test test-python lint fmt doc bench bench-python bench-micro wheel
.PHONY: install check-api check-targets check-arm check-recipes check-install clean

build:
	cargo build --release --locked

# The main job: the solutions of 12 queens that a quarter turn leaves unchanged.
run: build
	@$(DLX) queens 12 --symmetry 90

test:
	cargo test --workspace --all-features --locked

lint:
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
	cargo clippy --package dlx-core --all-targets --locked -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --workspace --all-features --no-deps --locked

$(VENV)/ready: $(PYTHON)/requirements-dev.txt
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@

# Builds the wheel into target/wheels, and installs it in a virtual environment of its own.
wheel: $(VENV)/ready
	rm -rf target/wheels
	CARGO_TARGET_DIR=target/binding $(VENV)/bin/maturin build --release --manifest-path $(PYTHON)/Cargo.toml --out target/wheels
	$(VENV)/bin/pip install --quiet --force-reinstall target/wheels/*.whl

test-python: wheel
	cargo fmt --manifest-path $(PYTHON)/Cargo.toml --check
	cargo clippy --manifest-path $(PYTHON)/Cargo.toml --target-dir target/binding --locked -- -D warnings
	$(VENV)/bin/ruff check $(RUFF)
	$(VENV)/bin/ruff format --check $(RUFF)
	$(VENV)/bin/mypy --config-file $(PYTHON)/pyproject.toml $(PYTHON)/dlx_cover benches/python.py
	$(VENV)/bin/python -m mypy.stubtest dlx_cover._engine
	$(VENV)/bin/pytest --quiet $(PYTHON)/tests

fmt:
	cargo fmt --all
	cargo fmt --manifest-path $(PYTHON)/Cargo.toml

doc:
	cargo doc --no-deps --all-features --open --package dlx-core --package dlx-pack --package nqueens-cover

# The comparison with the crate `dlx`, and every speed target. See docs/performance.md.
bench:
	cargo build --release --locked --workspace
	$(BENCH) compare
	$(BENCH) targets

bench-python: wheel
	$(VENV)/bin/pip install --quiet xcover miniexact
	$(VENV)/bin/python benches/python.py

bench-micro:
	cargo bench --locked --package dlx-benches

install:
	cargo install --locked --path cli

# Needs the history back to the release.
check-api:
	.ci/api-check

# Needs rustup.
check-targets:
	.ci/targets-check

# Needs rustup, qemu-user and a C compiler for Linux on Arm.
check-arm:
	.ci/arm-check

# Needs GNU parallel.
check-recipes: build
	.ci/parallel-recipe $(DLX)
	.ci/slurm-recipe $(DLX)

# Its install from Git takes what has been committed.
check-install:
	.ci/install-check

clean:
	cargo clean
