DLX := target/release/dlx
BENCH := target/release/dlx-bench

.PHONY: build run test lint fmt doc bench bench-micro install check-api check-recipes check-install clean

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

fmt:
	cargo fmt --all

doc:
	cargo doc --no-deps --all-features --open --package dlx-core --package nqueens-cover

# The comparison with the crate `dlx`, and every speed target. See docs/performance.md.
bench:
	cargo build --release --locked --workspace
	$(BENCH) compare
	$(BENCH) targets

bench-micro:
	cargo bench --locked --package dlx-benches

install:
	cargo install --locked --path cli

# Needs cargo-semver-checks, and the history back to the release.
check-api:
	.ci/api-check

# Needs GNU parallel.
check-recipes: build
	.ci/parallel-recipe $(DLX)
	.ci/slurm-recipe $(DLX)

# Its install from Git takes what has been committed.
check-install:
	.ci/install-check

clean:
	cargo clean
