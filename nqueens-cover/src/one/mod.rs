//! Any one solution: by formula or local search, and failing those by the complete search,
//! which alone can show that there is none.

mod attempt;
mod closed_form;
mod givens;
mod linear;
mod lines;
mod local_search;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use dlx_core::{Status, Watcher};
use num_integer::Integer;

use self::attempt::Attempt;
use self::givens::Givens;
use crate::board::{Board, Symmetry};
use crate::error::{MAX_ENCODED, QueensError};
use crate::obstacle::Obstacle;
use crate::queens::Queens;
use crate::rules::Rules;

/// The outcome of [`Queens::one`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum One {
    /// A solution.
    Found(Board),
    /// There is none, for this plain reason or because a complete search found none.
    Impossible(Option<Obstacle>),
    /// The caller stopped the search.
    Stopped,
}

impl Queens {
    /// Some solution, as fast as possible, on a board of up to [`MAX_SIZE`](crate::MAX_SIZE) rows.
    /// The same seed gives the same solution, and where a formula applies every seed does. It need
    /// not be the least of its class.
    ///
    /// ```
    /// use nqueens_cover::{One, Queens, Symmetry};
    ///
    /// let one = Queens::new(100).symmetry(Symmetry::Quarter).one(0, || false)?;
    /// assert!(matches!(one, One::Found(board) if board.symmetry() == Symmetry::Quarter));
    /// assert_eq!(Queens::new(3).one(0, || false)?, One::Impossible(None));
    /// # Ok::<(), nqueens_cover::QueensError>(())
    /// ```
    pub fn one(&self, seed: u64, should_stop: impl Fn() -> bool) -> Result<One, QueensError> {
        if let Some(obstacle) = self.obstacle()? {
            return Ok(One::Impossible(Some(obstacle)));
        }
        if should_stop() {
            return Ok(One::Stopped);
        }
        match attempt(&self.rules, seed, &should_stop) {
            Attempt::Found(board) => return Ok(One::Found(board)),
            Attempt::Stopped => return Ok(One::Stopped),
            Attempt::GaveUp if self.rules.n > MAX_ENCODED => return Err(QueensError::GaveUp),
            Attempt::GaveUp => {}
        }
        let search = self.clone().unique(None).search()?;
        let mut outcome = One::Impossible(search.forest().obstacle());
        let summary = search.limit(1).watched_by(StopWhen(should_stop)).for_each(|board| {
            outcome = One::Found(board.clone());
            ControlFlow::Break(())
        })?;
        Ok(if summary.status == Status::Interrupted { One::Stopped } else { outcome })
    }
}

struct StopWhen<F>(F);

impl<F: Fn() -> bool> Watcher for StopWhen<F> {
    fn wants_progress(&self) -> bool {
        false
    }

    fn should_stop(&mut self) -> bool {
        (self.0)()
    }
}

/// Looks for one solution, with bounded effort. The same rules and seed give the same board.
fn attempt(rules: &Rules, seed: u64, should_stop: &dyn Fn() -> bool) -> Attempt {
    let is_ruled_out = (rules.torus && rules.n.gcd(&6) != 1)
        || (rules.symmetry == Symmetry::Quarter && rules.n % 4 > 1);
    let Some(givens) = Givens::of(rules).filter(|_| !is_ruled_out) else {
        return Attempt::GaveUp;
    };
    let formula = closed_form::find(rules, &givens).or_else(|| linear::find(rules, &givens));
    let attempt = match formula {
        Some(board) => Attempt::Found(board),
        None => local_search::find(rules, &givens, seed, should_stop),
    };
    match attempt {
        Attempt::Found(board) if !rules.allow(&board) => {
            debug_assert!(false, "{board:?} breaks {rules:?}");
            Attempt::GaveUp
        }
        attempt => attempt,
    }
}
