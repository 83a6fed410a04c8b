//! A fast exact-cover engine: Knuth's dancing links over a shrinking bit matrix.
//!
//! A [`Problem`] has items and options. A solution is a set of options that covers each primary item
//! exactly once, and each secondary item at most once. Colours and multiplicities widen that.
//!
//! ```
//! use dlx_core::Problem;
//!
//! let problem = Problem::builder()
//!     .primary(["a", "b"])
//!     .secondary(["x"])
//!     .option(["a", "x"])
//!     .option(["b", "x"])
//!     .option(["b"])
//!     .build()?;
//! for cover in problem.covers() {
//!     assert_eq!(cover.options(), [0, 2]);
//! }
//! assert_eq!(problem.search().threads(4).count()?.count, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Problem::covers`] is a lazy iterator. [`Problem::search`] makes a [`Search`], which runs on
//! all cores, and has givens, limits, progress, estimates, checkpoints and shards. [`mod@format`] reads
//! and writes problem files, [`verify`] checks solutions, and [`driver`] runs searches of your own.
//!
//! The library never prints, exits or panics on bad input.
//!
//! # Features
//!
//! - `matrix`: read 0/1 matrices.
//! - `json`: read problems as JSON. It includes `serde`.
//! - `serde`: serialise [`Summary`], [`Progress`] and [`Estimate`].

// Each module imports only those above it here; docs/architecture.md says what each is for.
mod count;

#[doc(hidden)]
pub mod cpu;

mod model;

pub mod format;
pub mod verify;

mod analysis;

pub mod driver;

mod engine;

mod method;

pub use analysis::symmetry::error::SymmetryError;
pub use analysis::symmetry::renaming::{Renaming, Symmetries};
pub use analysis::weights::Weights;
pub use count::{Count, ParseCountError};
pub use cpu::Backend;
pub use driver::error::{Refusal, SearchError, Warning};
pub use driver::merge::{MergeError, merge};
pub use driver::progress::estimate::Estimate;
pub use driver::progress::report::{CostBounds, Phase, Progress};
pub use driver::search::{OwnedSearch, Search};
pub use driver::store::checkpoint::Checkpoint;
pub use driver::summary::{Status, Summary};
pub use driver::tree::shard::{Shard, ShardError};
pub use driver::watcher::{Callbacks, Watcher};
pub use engine::rules::{Branching, Preference};
pub use method::cheapest::affordable::Affordable;
pub use method::cheapest::costed::Costed;
pub use method::cheapest::race::Cheapest;
pub use method::choose::Engine;
pub use method::cover::Cover;
pub use method::exact_cover::ExactCover;
pub use method::explain::Explanation;
pub use method::iterator::Covers;
pub use method::memo::Memo;
pub use method::observed::Event;
pub use method::symmetry::classes::{Class, Classes};
pub use method::symmetry::invariant::Invariant;
pub use model::builder::{BuildError, Builder};
pub use model::cost::{Cost, ParseCostError};
pub use model::givens::Obstacle;
pub use model::index::OptionIndex;
pub use model::limits;
pub use model::problem::{Entry, Problem};
