//! When a run surveys the work that is left, and how widely.

use std::time::Duration;

use super::survey::{Survey, survey};
use crate::driver::tree::dice::Dice;
use crate::driver::tree::forest::Forest;
use crate::driver::tree::job::Signals;
use crate::driver::tree::piece::Ticket;
use crate::driver::tree::walker::Walker;

/// The share of the threads' time that goes to surveys, up to half of one thread.
pub(crate) const SHARE: f64 = 0.02;
/// A survey is due when the run, or what is left of it, has changed by about this share.
const SPACING: f64 = 0.2;
const SHORTEST: Duration = Duration::from_micros(300);
/// It takes the place of a job, so it should be no longer than one.
const LONGEST: Duration = Duration::from_millis(200);
/// This bounds its memory.
const WIDEST: usize = 4096;

/// A survey of all that was left of a run at one moment.
#[derive(Clone, Debug)]
pub(crate) struct Sighting {
    /// The run's nodes until then.
    pub done: f64,
    pub left: Survey,
    pub width: usize,
    /// How many times the method had changed. Surveys under different methods are of different trees.
    pub changes: usize,
}

impl Sighting {
    /// Makes this the mean of itself and another.
    pub fn absorb(&mut self, other: &Self) {
        self.width += other.width;
        let share = other.width as f64 / self.width as f64;
        self.done += share * (other.done - self.done);
        self.left.nodes += share * (other.left.nodes - self.left.nodes);
    }
}

pub(crate) struct Scout {
    dice: Dice,
    /// Of the run's age.
    share: f64,
    method: String,
    folds: usize,
    changes: usize,
    /// The run's age when it took up that method. All other ages here count from then.
    origin: Duration,
    width: usize,
    /// The age at which the next survey is due.
    due: Duration,
    spent: Duration,
    /// How long the next is expected to take.
    planned: Duration,
}

impl Scout {
    pub fn new(seed: u64, threads: usize, method: &str) -> Self {
        Self::starting(Dice::new(seed), (SHARE * threads as f64).min(0.5), method)
    }

    fn starting(dice: Dice, share: f64, method: &str) -> Self {
        Self {
            dice,
            share,
            method: method.to_owned(),
            folds: 0,
            changes: 0,
            origin: Duration::ZERO,
            width: 1,
            due: SHORTEST.div_f64(SHARE),
            spent: Duration::ZERO,
            planned: SHORTEST,
        }
    }

    /// A new method or another of its `folds` has a new tree, so the surveys then begin again.
    pub fn is_due(&mut self, age: Duration, method: &str, folds: usize) -> bool {
        if method != self.method || folds != self.folds {
            let afresh = Self::starting(self.dice.clone(), self.share, method);
            *self = Self { origin: age, changes: self.changes + 1, folds, ..afresh };
        }
        age.saturating_sub(self.origin) >= self.due
    }

    /// Surveys the pieces that are left, and plans the next survey. `None` if it took too long.
    pub fn look(
        &mut self,
        forest: &dyn Forest,
        walker: &mut Walker<'_>,
        pending: &[Ticket],
        done: f64,
        age: Duration,
        signals: &Signals<'_>,
    ) -> Option<Sighting> {
        let (began, width) = (signals.clock.now(), self.width);
        let patience = signals.for_at_most(8 * self.planned + Duration::from_millis(5));
        let pieces = pending.iter().map(|ticket| &*ticket.piece);
        let left = survey(forest, walker, pieces, width, &mut self.dice, &patience);
        let taken = signals.clock.since(began).max(Duration::from_micros(1));

        let nearness =
            if left.is_finished { (left.nodes / done.max(1.0)).clamp(0.1, 1.0) } else { 1.0 };
        let age = age.saturating_sub(self.origin);
        let wanted = age.mul_f64(self.share * SPACING * nearness).clamp(SHORTEST, LONGEST);
        let growth = wanted.div_duration_f64(taken).min(3.0);
        self.width = ((width as f64 * growth).round() as usize).clamp(1, WIDEST);
        self.planned = taken.mul_f64(self.width as f64 / width as f64).max(wanted);
        self.spent += taken;
        self.due = (self.spent + self.planned / 2).div_f64(self.share);
        let is_valid = left.is_finished && forest.method() == self.method;
        is_valid.then_some(Sighting { done, left, width, changes: self.changes })
    }
}
