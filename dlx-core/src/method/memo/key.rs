//! The key of a subproblem: which items are open, and the colours that still matter.
//!
//! A secondary item with no live option is left out, however it came to that, which lets many more
//! subproblems meet. The live options are exactly those whose items are all in the key and whose
//! colours agree with it, so equal keys have equal counts.

use std::sync::Arc;

use crate::engine::position::Position;
use crate::model::matrix::{Matrix, NO_COLOUR};

#[derive(Debug)]
pub(super) struct Keys {
    matrix: Arc<Matrix>,
    /// A bit for each open item, which follows the search as it moves, then room for the others.
    bits: Vec<u32>,
    secondaries: Vec<(u32, u32)>,
    key: Vec<u32>,
}

impl Keys {
    pub fn new(matrix: Arc<Matrix>) -> Self {
        Self { matrix, bits: Vec::new(), secondaries: Vec::new(), key: Vec::new() }
    }

    pub fn reset(&mut self, position: &dyn Position) {
        self.bits.clear();
        self.bits.resize(self.matrix.item_count.div_ceil(32), 0);
        position.mark_open_items(&mut self.bits);
    }

    /// Closes the primary items of an option, or opens them again.
    pub fn toggle(&mut self, option: u32) {
        for cell in
            self.matrix.option(option).iter().filter(|cell| self.matrix.is_primary(cell.item))
        {
            flip(&mut self.bits, cell.item);
        }
    }

    /// With no secondary item a key is known before its move is made, so a hit needs no move.
    pub fn are_known_ahead(&self) -> bool {
        self.matrix.item_count == self.matrix.primary_count()
    }

    /// The effort of making a key and looking it up.
    pub fn cost(&self) -> u64 {
        let secondaries = self.matrix.item_count - self.matrix.primary_count();
        (16 + secondaries + self.matrix.item_count / 128) as u64
    }

    pub fn make(&mut self, position: &dyn Position) -> &[u32] {
        self.secondaries.clear();
        position.live_secondaries(&mut self.secondaries);
        self.key.clear();
        self.key.push(0);
        for &(item, colour) in &self.secondaries {
            flip(&mut self.bits, item);
            if colour != NO_COLOUR {
                self.key.extend([item, colour]);
            }
        }
        self.key[0] = self.key.len() as u32;
        // In a long thin problem nearly all words are full or empty, so only changes are stored.
        let mut previous = 0;
        for (place, &word) in (0..).zip(&self.bits) {
            if word != previous {
                previous = word;
                self.key.extend([place, word]);
            }
        }
        self.secondaries.iter().for_each(|&(item, _)| flip(&mut self.bits, item));
        &self.key
    }
}

fn flip(bits: &mut [u32], item: u32) {
    bits[item as usize / 32] ^= 1 << (item % 32);
}
