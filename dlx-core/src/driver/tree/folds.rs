//! Other ways to cut a count into pieces.

use super::piece::Piece;
use crate::count::Count;

/// What a forest offers in place of some pieces.
pub(crate) enum Folds {
    /// It needs more time than it was given, even to see a sign of symmetry.
    NotYet,
    Never,
    /// Lists of pieces that each have the same count, in which some stand for several. With them comes the
    /// number of symmetries, if that is known.
    Ways(Vec<Vec<Piece>>, Option<Count>),
}
