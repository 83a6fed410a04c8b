//! Walks the pieces of any forest.

use super::forest::Cursor;
use super::job::{Job, Signals, Visit};
use super::piece::Piece;
use super::stack::{Ending, Stack, Walk};
use crate::driver::error::SearchError;

/// A cursor and its path. The path outlives a piece, since the next piece mostly shares it.
pub(crate) type Walker<'f> = Stack<Box<dyn Cursor + 'f>>;

/// A cursor adds its results to the job, so its subtrees need no value.
impl Walk for Box<dyn Cursor + '_> {
    type Value = ();

    fn enter(&mut self, choice: u32, most: usize, moves: &mut Vec<u32>) -> Option<usize> {
        (**self).enter_first(choice, most, moves)
    }

    fn advance(&mut self, step: u32) {
        (**self).advance(step);
    }

    fn retreat(&mut self) {
        (**self).retreat();
    }

    fn leave(&mut self) {
        (**self).leave();
    }

    fn visit(&mut self, job: &mut Job<'_>, _: &mut ()) -> Visit {
        (**self).visit(job)
    }
}

impl Walker<'_> {
    /// Searches `piece` until it is done or the job pauses, and returns what is left of it.
    pub fn search(
        &mut self,
        piece: &Piece,
        job: &mut Job<'_>,
    ) -> Result<Option<Piece>, SearchError> {
        self.seek(piece)?;
        job.restart_clock(self.depth());
        let ending = match piece.steps.len().checked_sub(1) {
            None => self.search_below(job),
            Some(last) => self.finish_levels(piece.forks().next().unwrap_or(last), job),
        };
        Ok((ending == Ending::Paused).then(|| self.rest(job)))
    }

    /// Goes down from where [`seek`](Self::seek) stops, as `skip` chooses among each number of
    /// moves. Returns false if it meets a choice with no move before a leaf, or is stopped.
    pub fn walk_to_leaf(
        &mut self,
        signals: &Signals<'_>,
        mut skip: impl FnMut(usize) -> usize,
    ) -> bool {
        while !signals.should_stop() {
            match self.list_open_moves().len() {
                _ if self.depth() == 0 => {}
                0 => return false,
                moves => _ = self.go_down(skip(moves)),
            }
            let Some(choice) = self.walk.choice() else { return true };
            if !self.open(choice) {
                return false;
            }
        }
        false
    }
}
