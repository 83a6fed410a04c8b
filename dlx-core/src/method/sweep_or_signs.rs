//! A census of a problem that both the sweep and the sum over signs can count.
//!
//! The time of the sum is known beforehand, and that of the sweep is not. So the sweep goes first, for
//! a share of that time.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::signs::Signs;
use crate::driver::tree::census::{Census, Turn, lock};
use crate::driver::tree::job::Signals;

/// The sweep's share if it expects to be the slower, and otherwise.
const SHARES: [f64; 2] = [0.01, 0.5];

pub(super) struct SweepOrSigns {
    /// With the seconds that it has had.
    sweep: Mutex<Option<(Arc<dyn Census>, f64)>>,
    signs: Signs,
}

impl SweepOrSigns {
    pub fn new(sweep: Option<Box<dyn Census>>, signs: Signs) -> Self {
        Self { sweep: Mutex::new(sweep.map(|sweep| (sweep.into(), 0.0))), signs }
    }

    fn sweep(&self) -> Option<Arc<dyn Census>> {
        lock(&self.sweep).as_ref().map(|(sweep, _)| Arc::clone(sweep))
    }
}

impl Census for SweepOrSigns {
    fn work(&self, time: Duration, signals: &Signals<'_>) -> Turn {
        let Some(sweep) = self.sweep() else { return self.signs.work(time, signals) };
        let (began, by_signs) = (signals.clock.now(), self.signs.seconds_left());
        let by_sweep = match sweep.work(time, signals) {
            Turn::Going { seconds_left } => Some(seconds_left),
            Turn::GaveUp => None,
            turn => return turn,
        };
        let dropped = lock(&self.sweep).take_if(|(_, seconds)| {
            *seconds += signals.clock.since(began).as_secs_f64();
            by_sweep.is_none_or(|left| *seconds >= SHARES[usize::from(left < by_signs)] * by_signs)
        });
        let by_sweep = by_sweep.filter(|_| dropped.is_none());
        Turn::Going { seconds_left: by_sweep.map_or(by_signs, |left| left.min(by_signs)) }
    }

    fn most_seconds_left(&self) -> Option<f64> {
        Some(self.signs.seconds_left())
    }

    fn method(&self) -> &'static str {
        self.sweep().map_or(self.signs.method(), |sweep| sweep.method())
    }
}
