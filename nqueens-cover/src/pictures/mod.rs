//! Boards as text, and SVG pictures of solutions, heat maps, conflicts and necklaces.
//!
//! Each SVG is a whole document, which draws its own queens and so needs no chess font.
//!
//! ```
//! use nqueens_cover::{Board, pictures};
//!
//! let board = Board::new([1, 3, 0, 2])?;
//! assert!(pictures::conflicts(&board)?.starts_with("<svg"));
//! assert!(pictures::solutions(&[board])?.contains("1,3,0,2"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chessboard;
mod conflicts;
mod error;
mod heat_map;
mod marks;
mod necklaces;
mod orbits;
mod sheet;
mod solutions;
mod text;

pub use conflicts::{conflicts, separation_areas};
pub use error::{MAX_PICTURES, MAX_SIZE, PictureError};
pub use heat_map::heat_maps;
pub use marks::Marks;
pub use necklaces::{knight_line, necklaces};
pub use solutions::{marked_solutions, solutions};
pub use text::TextBoard;
