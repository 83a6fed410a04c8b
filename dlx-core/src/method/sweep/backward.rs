//! What goes back through a sweep, from its last round to its first.

use super::hand::{Play, Tape};
use crate::count::Count;

pub(super) trait Backward<const W: usize>: Send {
    /// The last round has been played, and has found so many solutions. Returns false if it would hold more bytes
    /// than `fit`.
    fn begin(&mut self, round: usize, total: &Count, fit: &dyn Fn(usize) -> bool) -> bool;

    /// Goes back along one of a round's tapes, and returns its ticks.
    fn unwind(&mut self, round: usize, play: &Play<'_, W>, tape: &Tape<'_, W>) -> usize;

    /// It has had all the tapes of a round.
    fn end(&mut self, round: usize);

    fn bytes(&self) -> usize;
}
