//! The result of searching part of a tree.

use std::num::NonZeroU32;

use crate::count::Count;

/// Numbered sums that merge by addition. A slot that was never added to is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tally(pub(crate) Vec<Count>);

impl Tally {
    /// The sum in a slot.
    pub fn get(&self, slot: usize) -> Count {
        self.0.get(slot).cloned().unwrap_or_default()
    }

    pub(crate) fn slot_mut(&mut self, slot: usize) -> &mut Count {
        if slot >= self.0.len() {
            self.0.resize(slot + 1, Count::default());
        }
        &mut self.0[slot]
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        // Skipping zeros gives equal sums equal lengths, however they were reached.
        for (slot, count) in other.0.iter().enumerate().filter(|(_, count)| **count != 0) {
            *self.slot_mut(slot) += count;
        }
    }

    pub(crate) fn divided_by(&self, divisor: NonZeroU32) -> Self {
        Self(self.0.iter().map(|count| count.divided_by(divisor)).collect())
    }
}
