//! The outcome of a method that may give up.

use crate::board::Board;

/// How a hunt for one solution ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Attempt {
    Found(Board),
    /// The effort is spent. There may still be a solution.
    GaveUp,
    Stopped,
}
