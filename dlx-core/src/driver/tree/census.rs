//! Ways to the solutions that do not walk the tree.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::dice::Dice;
use super::job::Signals;
use crate::count::Count;

/// A count of some pieces that has no result until it has all of it. Any threads may work on it at once.
pub(crate) trait Census: Send + Sync {
    /// Works for a moment, and for no longer than about `time`.
    fn work(&self, time: Duration, signals: &Signals<'_>) -> Turn;

    /// Whether it is likely to beat the search, before either has begun.
    fn is_favourite(&self) -> bool {
        false
    }

    /// The time of one thread that it is known not to exceed, which is worth more than a guess.
    fn most_seconds_left(&self) -> Option<f64> {
        None
    }

    /// How many times as long as the search it has at least, and at most on a promise alone.
    fn odds(&self) -> [f64; 2] {
        [0.0, 4.0]
    }

    /// For the summary.
    fn method(&self) -> &'static str;
}

/// Where a census stands after some work.
#[derive(Clone, Debug)]
pub(crate) enum Turn {
    Counted(Count),
    GaveUp,
    /// This thread could do nothing in that time.
    Idle,
    /// A guess at the time of one thread, which is worth something only once it has settled.
    Going {
        seconds_left: f64,
    },
}

impl Turn {
    /// Nobody hears from a census for this long.
    pub const LONGEST: Duration = Duration::from_millis(20);
}

/// A request for uniform solutions.
pub(crate) struct Order<'a> {
    pub solutions: usize,
    pub dice: &'a mut Dice,
    /// In units of about a nanosecond.
    pub most_effort: f64,
    /// Hears the share that is done, and says whether to go on.
    pub goes_on: &'a mut dyn FnMut(f64) -> bool,
}

/// A panic on another thread is on its way up through the thread scope, so the run only has to end.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
