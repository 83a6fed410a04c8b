//! Other ways to cut a count into pieces.

use super::piece::Piece;
use crate::count::Count;

/// What a forest offers in place of some pieces.
pub(crate) enum Folds {
    /// It needs more time than it was given, even to see a sign of symmetry.
    NotYet,
    Never,
    Ways(Ways),
}

pub(crate) struct Ways {
    /// Lists of pieces that each have the same count, in which some stand for several.
    pub cuts: Vec<Vec<Piece>>,
    /// Whether the first is just a part of the tree that the search has, and so cannot be slower.
    pub is_first_sure: bool,
    /// How many there are, if that is known.
    pub symmetries: Option<Count>,
}
