//! Walks the pieces of any forest.

use std::ops::DerefMut;

use super::forest::Cursor;
use super::job::{Job, Signals, Visit};
use super::piece::{Piece, Step};
use super::stack::{Ending, Stack, Walk};
use crate::driver::error::SearchError;

/// Each move that is ruled out makes the path a step longer.
const MOST_RULED_OUT: usize = 256;

/// A cursor and its path. The path outlives a piece, since the next piece mostly shares it.
pub(crate) type Walker<'f> = Stack<Box<dyn Cursor + 'f>>;

/// A cursor adds its results to the job, so its subtrees need no value.
impl<P: DerefMut<Target: Cursor>> Walk for P {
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

impl<W: Walk<Value = ()>> Stack<W> {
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

    /// Goes to a node whose whole subtree is in `pieces`, and takes that out of them.
    pub fn take_subtree(&mut self, pieces: &mut Vec<Piece>) -> Result<bool, SearchError> {
        while let Some(mut piece) = pieces.pop() {
            for level in Vec::from_iter(piece.forks()) {
                pieces.push(piece.split_off(level));
            }
            self.seek(&piece)?;
            let Some(last) = piece.steps.last_mut() else { return Ok(true) };
            let Some(&step) = self.open_moves().first() else { continue };
            self.go_down(0);
            last.from = step + 1;
            pieces.extend((last.from < last.until).then_some(piece));
            return Ok(true);
        }
        Ok(false)
    }
}

impl Walker<'_> {
    /// Does one job of a run, and returns what is left of its piece, in parts that can be shared out.
    pub fn take_turn(
        &mut self,
        piece: &Piece,
        job: &mut Job<'_>,
    ) -> Result<Vec<Piece>, SearchError> {
        let loosened = if job.lists_solutions() { None } else { self.loosen(piece) };
        let rest = self.search(loosened.as_ref().unwrap_or(piece), job)?;
        Ok(rest.map_or_else(Vec::new, Piece::fan_out))
    }

    /// The same solutions in another order, if the piece is just the later moves of a choice and the
    /// cursor would [rather](Cursor::without) rule out the earlier ones and pick afresh.
    pub fn loosen(&mut self, piece: &Piece) -> Option<Piece> {
        let (&last, above) = piece.steps.split_last().filter(|_| piece.forks().next().is_none())?;
        self.walk.without(last.choice, 0)?;
        let mut steps = [above, &[Step::onward(last.choice, 0)]].concat();
        self.seek(&Piece { steps: steps.clone() }).ok()?;
        let moves = self.list_open_moves().to_vec();
        let (earlier, own) = moves.split_at(moves.partition_point(|&step| step < last.from));
        let runs_to_the_end = own.len() > 1 && own.last() < Some(&last.until);
        if !runs_to_the_end || !(1..=MOST_RULED_OUT).contains(&earlier.len()) {
            return None;
        }
        steps.pop();
        for &step in earlier {
            steps.push(Step::pass(self.walk.without(last.choice, step)?));
        }
        Some(Piece { steps })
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
