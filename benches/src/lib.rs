//! What the benchmarks share: generated problems, and the programs that dlx is measured against.

pub mod baselines;
pub mod families;
pub mod problems;
pub mod rival;

// The manual's Rust examples run as doctests here, in the one crate that sees both libraries and is
// never packaged without the manual.
#[cfg(doctest)]
#[doc = concat!(
    include_str!("../../README.md"),
    include_str!("../../docs/library.md"),
)]
struct Manual;
