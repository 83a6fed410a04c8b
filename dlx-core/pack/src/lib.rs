//! Packing puzzles on squares, cubes, hexagons and triangles.
//!
//! A [`Puzzle`] is a board and some pieces, read from a drawing or from a BurrTools file. Its [`Model`] is an
//! exact-cover problem, which [`dlx_core`] searches. Each solution is a [`Packing`], which can draw itself.
//!
//! ```
//! use std::ops::ControlFlow;
//! use dlx_pack::{Puzzle, Unique};
//!
//! let puzzle: Puzzle = "board 3x20 \n pieces pentominoes".parse()?;
//! let model = puzzle.unique(Unique::Mirrors).model()?;
//! let summary = model.search()?.for_each(|class| {
//!     println!("{}", model.packing(class).text(false));
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!(summary.count, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library never prints, exits or panics on bad input.

// Each module imports only those above it here.
pub mod limits;

mod grid;

mod error;

mod board;
mod shape;

mod puzzle;

mod read;

mod kinds;

mod placements;

mod symmetry;

mod encoding;

mod pictures;

mod heat_map;
mod packing;
mod reason;

mod model;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/packing.md")]
mod manual {}

pub use error::PuzzleError;
pub use grid::{Cell, Grid};
pub use heat_map::{Candidates, HeatMap};
pub use model::Model;
pub use packing::{Packing, Placed, sheet};
pub use puzzle::{Puzzle, Symmetry, Unique};
pub use read::sets::set_names;
pub use reason::Reason;
