//! Follows the steps by which one subtree stands for several like it.

use crate::count::Count;
use crate::engine::position::Choice;
use crate::tree::cursor::Cursor;
use crate::tree::job::{Job, Visit};
use crate::tree::piece::Step;

/// A cursor that also takes [`Choice::Times`]. The one inside never hears of it, so what that one counts
/// and remembers is always the plain truth.
pub(crate) struct Multiplier<C> {
    pub inner: C,
    /// The open choices.
    depth: usize,
    /// Those that repeat, each by its depth, with the product of the factors so far.
    factors: Vec<(usize, Count)>,
}

impl<C: Cursor> Multiplier<C> {
    pub fn new(inner: C) -> Box<Self> {
        Box::new(Self { inner, depth: 0, factors: Vec::new() })
    }

    /// How many times each solution below this node counts, if not once.
    pub fn times(&self) -> Option<&Count> {
        self.factors.last().map(|(_, product)| product)
    }

    /// The cursor inside, unless the deepest choice is not its own.
    fn mover(&mut self) -> Option<&mut C> {
        let is_own = self.factors.last().is_some_and(|&(depth, _)| depth == self.depth);
        (!is_own).then_some(&mut self.inner)
    }
}

impl<C: Cursor> Cursor for Multiplier<C> {
    fn choice(&mut self) -> Option<u32> {
        self.inner.choice()
    }

    fn enter(&mut self, choice: u32, moves: &mut Vec<u32>) -> bool {
        self.enter_first(choice, usize::MAX, moves).is_some()
    }

    fn enter_first(&mut self, choice: u32, most: usize, moves: &mut Vec<u32>) -> Option<usize> {
        let width = if let Choice::Times(factor) = Choice::from_number(choice) {
            let factor = Count::from(u64::from(factor));
            let product = self.times().map_or(factor.clone(), |times| times * &factor);
            self.factors.push((self.depth + 1, product));
            moves.push(Step::PASS);
            1
        } else {
            self.inner.enter_first(choice, most, moves)?
        };
        self.depth += 1;
        Some(width)
    }

    fn advance(&mut self, step: u32) {
        if let Some(inner) = self.mover() {
            inner.advance(step);
        }
    }

    fn retreat(&mut self) {
        if let Some(inner) = self.mover() {
            inner.retreat();
        }
    }

    fn leave(&mut self) {
        match self.mover() {
            Some(inner) => inner.leave(),
            None => _ = self.factors.pop(),
        }
        self.depth -= 1;
    }

    fn take_ticks(&mut self) -> usize {
        self.inner.take_ticks()
    }

    fn size(&self) -> Option<usize> {
        self.inner.size()
    }

    fn visit(&mut self, job: &mut Job<'_>) -> Visit {
        job.repeat(self.factors.last().map(|(_, times)| times), |job| self.inner.visit(job))
    }
}
