//! Finds the fastest tactic for a problem by trying each on the real work.
//!
//! One candidate leads. Now and then another takes a node for a short slice of time, and the leader
//! is timed on just what that one got through. Subtrees differ far more than tactics do, so nothing
//! less than the same work is a fair test. A challenger that wins twice running takes the lead.
//!
//! A node that the challenger finishes is kept. One that it only begins is kept if it takes the
//! lead, and otherwise not: its first branches would bind the leader to a worse tree.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::attempt::Attempt;

use super::solver::Solver;
use super::standings::{Bout, Standings};
use crate::driver::tree::job::{Job, Visit};

/// A node that the leader finishes in this part of a slice is too small to tell anything.
const PROBE_DIVISOR: u32 = 4;
/// The leader is stopped after this many slices, since it has lost by then.
const MOST_SLICES: u32 = 3;

/// Shared by the threads of a search, of which one at a time holds a bout.
#[derive(Debug)]
pub(super) struct Trial {
    leader: AtomicUsize,
    standings: Mutex<Standings>,
}

impl Trial {
    pub fn new(leader: usize, standings: Standings) -> Self {
        Self { leader: AtomicUsize::new(leader), standings: Mutex::new(standings) }
    }

    pub fn leader(&self) -> usize {
        self.leader.load(Relaxed)
    }

    /// Holds the bouts that are due at the solver's node. `None` leaves all of the node to the leader.
    pub fn visit(&self, solver: &mut Solver, job: &mut Job<'_>) -> Option<Visit> {
        let mut standings = self.standings.try_lock().ok()?;
        let (clock, mut is_probed) = (&job.signals().clock, false);
        while let Some((challenger, slice)) = standings.next_bout(self.leader(), clock.now()) {
            let (leader, began) = (self.leader(), clock.now());
            if !std::mem::replace(&mut is_probed, true) {
                let probe = Attempt::at_node(solver, leader, slice / PROBE_DIVISOR, job);
                if probe.rest.is_none() {
                    return Some(probe.hand_in(job));
                }
            }
            let mut attempt = Attempt::at_node(solver, challenger, slice, job);
            let replay = match &attempt.rest {
                None => Attempt::at_node(solver, leader, MOST_SLICES * slice, job),
                Some(rest) => {
                    Attempt::at_pieces(solver, leader, rest.others(), MOST_SLICES * slice, job)
                }
            };
            if job.is_cancelled() {
                // This bout is not charged, so the job must pause before another falls due.
                job.poll();
                return None;
            }
            // A coarse clock must not make bouts free, or they would never end.
            let cost = clock.since(began).max(slice / PROBE_DIVISOR);
            let bout = Bout { challenger: attempt.time, leader: replay.time, cost };
            let has_won = standings.record(challenger, bout);
            if has_won {
                self.leader.store(challenger, Relaxed);
            } else {
                // Progress is reckoned in the leader's nodes.
                (attempt.work.nodes, attempt.work.skipped_nodes) =
                    (replay.work.nodes, replay.work.skipped_nodes);
            }
            let may_pause = !job.lists_solutions() || !solver.breaks_order(challenger);
            if attempt.rest.is_none() || (has_won && may_pause) {
                return Some(attempt.hand_in(job));
            }
        }
        None
    }
}
