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
//! [`Problem::covers`] is a lazy iterator. [`Problem::search`] is the fast way: a [`Search`] runs on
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

mod backend;
mod builder;
mod count;
mod cover;
pub mod driver;
pub mod format;
pub mod limits;
mod matrix;
mod problem;
pub mod verify;

pub use backend::Backend;
pub use builder::{BuildError, Builder};
pub use count::{Count, ParseCountError};
pub use cover::branching::{Branching, Preference};
pub use cover::covers::{Cover, Covers, Event};
pub use cover::givens::Obstacle;
pub use cover::memo::Memo;
pub use cover::search::{Engine, ExactCover};
pub use driver::checkpoint::Checkpoint;
pub use driver::error::{Refusal, SearchError, Warning};
pub use driver::estimate::Estimate;
pub use driver::merge::{MergeError, merge};
pub use driver::progress::Progress;
pub use driver::search::Search;
pub use driver::shard::{Shard, ShardError};
pub use driver::summary::{Status, Summary};
pub use problem::{Entry, Problem};
