//! What is left of a problem at a node, in terms of no data structure.

use super::choices::Choices;
use crate::model::givens::Start;
use crate::model::matrix::Matrix;

#[derive(Debug, Default)]
pub(crate) struct Subproblem {
    /// The primary items with room for another option, ascending.
    pub items: Vec<u32>,
    /// The options that may still be chosen, ascending.
    pub options: Vec<u32>,
}

impl Subproblem {
    /// The whole problem, once the givens have had their effect.
    pub fn at_start(matrix: &Matrix, start: &Start) -> Self {
        let has_room = |&item: &u32| start.taken[item as usize] < matrix.bounds[item as usize].max;
        Self {
            items: (0..matrix.primary_count() as u32).filter(has_room).collect(),
            options: start.live_options().collect(),
        }
    }
}

/// The most levels below a node: each uses up an option, and room in an item or the item.
pub(crate) fn most_levels(
    matrix: &Matrix,
    choices: &Choices,
    items: impl Iterator<Item = u32>,
    option_count: usize,
) -> usize {
    items.map(|item| choices.room(matrix, item) as usize).sum::<usize>().min(option_count)
}
