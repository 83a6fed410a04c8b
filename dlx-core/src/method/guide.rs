//! Lists in the order of the fixed tree with a tactic that has a tree of its own.
//!
//! The top of the fixed tree is walked as ever. The tactic takes each subtree that it can finish in a
//! moment, and its solutions are sorted. So a listing still streams, and pauses on the fixed tree.
//! An attempt that does not finish is lost, so the guide learns which nodes are small enough.

use std::time::Duration;

use super::attempt::Attempt;
use super::candidate::FIXED;
use super::solver::Solver;
use crate::driver::tree::job::{Job, Visit};

/// An attempt may take the age of the listing over this, within these bounds.
const AGE_DIVISOR: u32 = 8;
const SHORTEST: Duration = Duration::from_millis(2);
const LONGEST: Duration = Duration::from_millis(400);
/// A node that looks too large may be refuted at once, so it gets this small a part of that time.
const GLANCE_DIVISOR: u32 = 32;
/// What a failure does to the largest size, and what a success of full length adds to it. So about
/// four times as much time goes to successes.
const SHRINK: f64 = 0.9;
const GROWTH: f64 = 0.025;

pub(super) struct Guide {
    began: Option<Duration>,
    /// The most live options at a node that gets a full attempt.
    largest: f64,
}

impl Guide {
    pub fn new() -> Self {
        Self { began: None, largest: f64::INFINITY }
    }

    pub fn visit(&mut self, solver: &mut Solver, candidate: usize, job: &mut Job<'_>) -> Visit {
        solver.adopt(FIXED);
        let Some(branch) = solver.settle(job) else { return Visit::Done };
        if branch.ways == 1 {
            return Visit::Branch(branch.item);
        }
        let now = job.signals().clock.now();
        let age = now.saturating_sub(*self.began.get_or_insert(now));
        let full = (age / AGE_DIVISOR).clamp(SHORTEST, LONGEST);
        let size = solver.position().live_count() as f64;
        // Another thread can only share what is on the fixed tree.
        let is_small = size <= self.largest && !job.is_wanted_elsewhere();
        let time = if is_small { full } else { full / GLANCE_DIVISOR };
        let attempt = Attempt::at_node(solver, candidate, time, job);
        if attempt.rest.is_none() {
            self.largest *= 1.0 + GROWTH * attempt.time.div_duration_f64(full);
            return attempt.hand_in(job);
        }
        if is_small {
            self.largest = SHRINK * size;
        }
        job.poll();
        Visit::Branch(branch.item)
    }
}
