//! Looks for a proof that there is no solution, in a small share of a search's time.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::analysis::prover::{Prover, Verdict};
use crate::driver::tree::job::Job;
use crate::model::givens::Start;
use crate::model::matrix::Matrix;

/// The search has this many times as long as the prover.
const SEARCH_TIMES: u32 = 16;
/// A turn reads the clock, so it comes only after so many nodes.
const NODES_A_TURN: u64 = 256;

/// Shared by the threads of a search, of which one at a time works on it.
#[derive(Debug)]
pub(super) struct Refuter {
    start: Start,
    /// `None` once it has given up, or a solution has been found.
    attempt: Mutex<Option<Attempt>>,
    has_proof: AtomicBool,
}

#[derive(Debug, Default)]
struct Attempt {
    prover: Prover,
    /// When it was first asked to work.
    began: Option<Duration>,
    spent: Duration,
}

impl Refuter {
    pub fn new(start: Start) -> Self {
        Self {
            start,
            attempt: Mutex::new(Some(Attempt::default())),
            has_proof: AtomicBool::new(false),
        }
    }

    pub fn has_proof(&self) -> bool {
        self.has_proof.load(Relaxed)
    }

    /// Spends the time that the prover has earned. Returns false if there is no use in asking again.
    fn work(&self, matrix: &Matrix, job: &Job<'_>) -> bool {
        let Ok(mut slot) = self.attempt.try_lock() else { return true };
        slot.take_if(|_| job.has_found_any());
        let Some(Attempt { prover, began, spent }) = &mut *slot else { return false };
        let clock = &job.signals().clock;
        let now = clock.now();
        let earned = now.saturating_sub(*began.get_or_insert(now)) / SEARCH_TIMES;
        while *spent + clock.since(now) < earned && !job.is_cancelled() {
            let verdict = prover.step(matrix, &self.start);
            if !matches!(verdict, Verdict::NotYet) {
                self.has_proof.store(matches!(verdict, Verdict::Proved(_)), Relaxed);
                *slot = None;
                return false;
            }
        }
        if *spent < earned {
            *spent += clock.since(now);
        }
        true
    }
}

/// One thread's dealings with the refuter.
pub(super) struct Proving {
    shared: Arc<Refuter>,
    matrix: Arc<Matrix>,
    /// The job's nodes when this thread last gave it a turn. `None` once it needs no more.
    last_turn: Option<u64>,
}

impl Proving {
    pub fn new(shared: Arc<Refuter>, matrix: &Arc<Matrix>) -> Self {
        Self { shared, matrix: Arc::clone(matrix), last_turn: Some(u64::MAX) }
    }

    /// Whether the problem is known to have no solution. Now and then this works on finding out.
    pub fn is_refuted(&mut self, job: &Job<'_>) -> bool {
        // Each job counts its nodes from 0 and may visit only one, so a new job has a turn too.
        let is_due = |last: u64| job.nodes() <= last || job.nodes() - last >= NODES_A_TURN;
        if self.last_turn.is_some_and(is_due) && !job.is_sample() {
            self.last_turn = self.shared.work(&self.matrix, job).then(|| job.nodes());
        }
        self.shared.has_proof()
    }
}
