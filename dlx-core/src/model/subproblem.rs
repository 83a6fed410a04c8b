//! What is left of a problem at a node, in terms of no data structure.

use foldhash::HashMap;

use super::givens::Start;
use super::matrix::{Bounds, Cell, Matrix};

#[derive(Clone, Debug, Default)]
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

    /// As a problem of its own, with its options in the same order and no costs. `taken` is how many options each
    /// item has already. A colour that has been given needs no record, since all that is live agrees.
    pub fn extract(&self, matrix: &Matrix, taken: &[u32]) -> Matrix {
        let left = |&item: &u32| {
            let (Bounds { min, max }, taken) = (matrix.bounds[item as usize], taken[item as usize]);
            Bounds { min: min.saturating_sub(taken), max: max - taken }
        };
        let mut numbers: HashMap<u32, u32> = self.items.iter().copied().zip(0..).collect();
        let (mut starts, mut cells) = (vec![0], Vec::new());
        for &option in &self.options {
            for &cell in matrix.option(option) {
                let next = numbers.len() as u32;
                cells.push(Cell { item: *numbers.entry(cell.item).or_insert(next), ..cell });
            }
            starts.push(cells.len() as u32);
        }
        let bounds = self.items.iter().map(left).collect();
        Matrix { item_count: numbers.len(), bounds, starts, cells, costs: Default::default() }
    }
}
