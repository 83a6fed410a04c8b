//! The result of reading.

use super::note::Note;
use crate::model::problem::Problem;

/// A problem that was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loaded {
    /// The problem. Its options are numbered as the file has them.
    pub problem: Problem<String>,
    /// What was assumed or is odd. Show these to whoever wrote the file.
    pub notes: Vec<Note>,
}
