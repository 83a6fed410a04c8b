//! The part of a position that no data structure owns.

use super::rules::Ranker;
use crate::model::givens::Start;
use crate::model::matrix::Matrix;

/// What one thread has chosen and learnt. The links lend it to the bit engine at a hand-over.
#[derive(Debug, Default)]
pub(crate) struct Choices {
    /// The options chosen so far, after the required ones.
    pub chosen: Vec<u32>,
    /// How many options each item has, the required ones included.
    pub taken: Vec<u32>,
    pub ranker: Ranker,
}

impl Choices {
    pub fn new(start: &Start, ranker: Ranker) -> Self {
        Self { chosen: Vec::new(), taken: start.taken.clone(), ranker }
    }

    /// How many more options a primary item may take.
    #[inline]
    pub fn room(&self, matrix: &Matrix, item: u32) -> u32 {
        matrix.bounds[item as usize].max - self.taken[item as usize]
    }

    /// How many more options a primary item must take.
    #[inline]
    pub fn need(&self, matrix: &Matrix, item: u32) -> u32 {
        matrix.bounds[item as usize].min.saturating_sub(self.taken[item as usize])
    }
}
