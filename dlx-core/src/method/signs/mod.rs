//! Counting by a sum over signs, as in Glynn's formula for the permanent and Godfrey's for Langford pairs.
//!
//! Some items, the *pieces*, share out the options between them, and the other items are *cells*. Give
//! each cell a sign, and each option the product of its cells' signs. A *term* is the product, over the
//! pieces, of the sum of their options' signs, times the signs of all cells. In the mean of all terms,
//! a choice of one option for each piece cancels unless it has each cell an odd number of times. If the
//! pieces have no cell to spare, that is exactly once. So the time doubles with each cell, whatever
//! the number of solutions.

mod terms;
mod tree;

use std::sync::{Arc, Mutex};

use num_bigint::BigInt;

use self::terms::Terms;
use self::tree::SignTree;
use super::subject::Subject;
use crate::analysis::pieces::{Pieces, pieces};
use crate::count::Count;
use crate::cpu::Backend;
use crate::effort::budget::{Budget, Ticks};
use crate::model::matrix::Matrix;
use crate::schedule::constants::{LONGEST_TURN, TURN_SHARE};
use crate::tree::method::{Cut, Forecast, Method, Outcome, Outlook, Turn, lock};

const NAME: &str = "sum over signs";

pub(super) fn method(subject: &Subject<'_>) -> Option<Box<dyn Method>> {
    (!subject.task.wants_marginals).then_some(())?;
    subject.by_structure(Ticks::ZERO, |instance, _| {
        Some(Box::new(Signs::new(&instance.at_start()?.0, instance.strategy.backend)?))
    })
}

pub(crate) struct Signs {
    /// `None` if the cells' parities alone rule out a solution.
    terms: Option<Arc<Terms>>,
    backend: Backend,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    handed_out: u64,
    finished: u64,
    sum: BigInt,
}

impl Signs {
    /// `None` unless the problem has pieces that fill few enough cells exactly.
    pub fn new(matrix: &Matrix, backend: Backend) -> Option<Self> {
        let terms = match pieces(matrix)? {
            Pieces::Unfit => None,
            Pieces::Fit { cells, options } => Some(Terms::new(cells, options)?.into()),
        };
        Some(Self { terms, backend, state: Mutex::default() })
    }
}

impl Method for Signs {
    fn name(&self) -> String {
        NAME.to_owned()
    }

    fn outlook(&self) -> Outlook {
        let left = |terms: &Terms| {
            terms.ticks_a_block() * (terms.blocks() - lock(&self.state).finished) as f64
        };
        let forecast = Forecast::Sure(self.terms.as_deref().map_or(Ticks::ZERO, left));
        Outlook { forecast, is_parallel: true, ..Outlook::default() }
    }

    /// Between turns, all blocks that were handed out are finished.
    fn save(&self) -> Option<Vec<u8>> {
        let State { finished, sum, .. } = &*lock(&self.state);
        borsh::to_vec(&(finished, sum.to_signed_bytes_le())).ok()
    }

    fn restore(&self, saved: &[u8], _: &Budget<'_>) -> Option<()> {
        let (finished, sum) = borsh::from_slice::<(u64, Vec<u8>)>(saved).ok()?;
        *lock(&self.state) =
            State { handed_out: finished, finished, sum: BigInt::from_signed_bytes_le(&sum) };
        Some(())
    }

    fn cut(&self, _: &Budget<'_>) -> Cut {
        self.terms
            .clone()
            .map_or(Cut::Whole, |terms| Cut::Tree(Box::new(SignTree::new(terms, self.backend))))
    }

    fn work(&self, turn: &Turn<'_>) -> Outcome {
        let Some(terms) = &self.terms else { return Outcome::Counted(Count::default()) };
        let mut state = lock(&self.state);
        // Blocks cannot pause, so a thread takes a few milliseconds of them at a time.
        let most = (turn.budget.left().min(LONGEST_TURN * TURN_SHARE) / terms.ticks_a_block())
            .max(1.0) as u64;
        let blocks = state.handed_out..terms.blocks().min(state.handed_out + most);
        if !blocks.is_empty() {
            state.handed_out = blocks.end;
            drop(state);
            let sum = terms.sum(self.backend, blocks.clone());
            turn.budget
                .charge((terms.ticks_a_block().0 as u64 * (blocks.end - blocks.start)) as usize);
            state = lock(&self.state);
            state.sum += sum;
            state.finished += blocks.end - blocks.start;
        }
        match (state.finished == terms.blocks(), blocks.is_empty()) {
            (true, _) => Outcome::Counted(Count(state.sum.magnitude() >> terms.bits())),
            (false, true) => Outcome::Idle,
            (false, false) => Outcome::Going,
        }
    }
}
