//! A matrix that the engine makes for itself, with items of both kinds in any order.

use super::cost::Costs;
use super::matrix::{Bounds, Cell, Matrix, NO_COLOUR};

/// Until all primary items are known, the others are numbered from here.
const FIRST_SECONDARY: u32 = 1 << 31;

#[derive(Default)]
pub(crate) struct Assembly {
    bounds: Vec<Bounds>,
    /// For each primary item: one of the caller's matrix that it is ranked like.
    pub origins: Vec<u32>,
    secondaries: u32,
}

impl Assembly {
    pub fn primary(&mut self, bounds: Bounds, origin: u32) -> Cell {
        self.bounds.push(bounds);
        self.origins.push(origin);
        Cell { item: self.bounds.len() as u32 - 1, colour: NO_COLOUR }
    }

    pub fn secondary(&mut self) -> Cell {
        self.secondaries += 1;
        Cell { item: FIRST_SECONDARY + self.secondaries - 1, colour: NO_COLOUR }
    }

    pub fn finish(&self, options: impl IntoIterator<Item = Vec<Cell>>, costs: Costs) -> Matrix {
        let primaries = self.bounds.len() as u32;
        let (mut starts, mut cells) = (vec![0], Vec::new());
        for option in options {
            cells.extend(option.into_iter().map(|cell| Cell {
                item: cell.item.checked_sub(FIRST_SECONDARY).map_or(cell.item, |k| primaries + k),
                ..cell
            }));
            starts.push(cells.len() as u32);
        }
        let item_count = (primaries + self.secondaries) as usize;
        Matrix { item_count, bounds: self.bounds.clone(), starts, cells, costs }
    }
}
