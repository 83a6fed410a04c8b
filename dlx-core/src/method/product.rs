//! A census of independent parts: each is counted as a problem of its own, and the counts are multiplied.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::exact_cover::ExactCover;
use crate::count::Count;
use crate::driver::progress::sliced::Sliced;
use crate::driver::tree::census::{Census, Turn, lock};
use crate::driver::tree::job::Signals;

/// So many parts take turns, so that one with no solution is not kept waiting behind a hard one.
pub(super) const MOST_AT_ONCE: usize = 4;

pub(super) struct Product(Mutex<State>);

struct State {
    /// The smallest come first.
    waiting: Box<dyn ExactSizeIterator<Item = ExactCover> + Send>,
    /// Each with its time left.
    active: Vec<(Arc<Part>, f64)>,
    turns: usize,
    product: Count,
}

struct Part {
    forest: ExactCover,
    search: Sliced<'static>,
}

impl Product {
    pub fn new(parts: impl ExactSizeIterator<Item = ExactCover> + Send + 'static) -> Self {
        Self(Mutex::new(State {
            waiting: Box::new(parts),
            active: Vec::new(),
            turns: 0,
            product: 1_u64.into(),
        }))
    }
}

impl State {
    /// `None` once the product is known.
    fn next_part(&mut self) -> Option<Arc<Part>> {
        if self.active.len() < MOST_AT_ONCE
            && let Some(forest) = self.waiting.next()
        {
            self.active.push((Arc::new(Part { search: Sliced::new(&forest, false), forest }), 0.0));
        }
        self.turns += 1;
        let place = self.turns.checked_rem(self.active.len()).filter(|_| self.product != 0)?;
        Some(Arc::clone(&self.active[place].0))
    }
}

impl Census for Product {
    fn work(&self, _: Duration, signals: &Signals<'_>) -> Turn {
        let mut state = lock(&self.0);
        let Some(part) = state.next_part() else { return Turn::Counted(state.product.clone()) };
        drop(state);
        let turn = part.search.advance(&part.forest, || part.forest.owned_cursor(), None, signals);
        let mut state = lock(&self.0);
        match (turn, state.active.iter().position(|(other, _)| Arc::ptr_eq(other, &part))) {
            (Turn::Counted(count), Some(place)) => {
                state.active.remove(place);
                state.product *= &count;
            }
            (Turn::Going { seconds_left }, Some(place)) => state.active[place].1 = seconds_left,
            _ => return Turn::Idle,
        }
        let active: f64 = state.active.iter().map(|&(_, seconds)| seconds).sum();
        Turn::Going {
            seconds_left: active * (1.0 + state.waiting.len() as f64 / MOST_AT_ONCE as f64),
        }
    }

    fn method(&self) -> &'static str {
        "independent parts"
    }
}
