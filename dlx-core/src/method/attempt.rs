//! A brief search below a node, whose results are held back until they are known to be wanted.

use std::time::Duration;

use super::candidate::FIXED;
use super::order::sort_as_listed;
use super::solver::Solver;
use crate::driver::tree::job::{Job, Sink, Taken, Visit, Work};
use crate::driver::tree::piece::Piece;
use crate::driver::tree::stack::Stack;

/// An attempt is cut short once its solutions hold this many options.
const MOST_HELD: usize = 1 << 20;

pub(super) struct Attempt {
    pub work: Work,
    /// In the order of the listing. Empty for a count.
    solutions: Vec<Vec<u32>>,
    /// What is left of the piece at which it was cut short.
    pub rest: Option<Piece>,
    /// Without the time that it took to reach each piece.
    pub time: Duration,
}

impl Attempt {
    /// Searches below the solver's node as a candidate would, for at most `time`.
    pub fn at_node(solver: &mut Solver, candidate: usize, time: Duration, job: &Job<'_>) -> Self {
        Self::at_pieces(solver, candidate, [Piece::default()].into_iter(), time, job)
    }

    /// The same for some pieces, whose paths begin at the node.
    pub fn at_pieces(
        solver: &mut Solver,
        candidate: usize,
        mut pieces: impl Iterator<Item = Piece>,
        time: Duration,
        job: &Job<'_>,
    ) -> Self {
        let (before, signals) = (solver.adopt(candidate), job.signals().for_at_most(time));
        let (mut solutions, mut held, mut time) = (Vec::new(), 0, Duration::ZERO);
        let hold = |solution: &[u32]| {
            solutions.push(solution.to_vec());
            held += solution.len() + 1;
            if held < MOST_HELD { Taken::Kept } else { Taken::Full }
        };
        let sink = job.lists_solutions().then(|| Box::new(hold) as Box<Sink<'_>>);
        let (mut aside, mut stack) = (job.aside(&signals, sink), Stack::new(&mut *solver));
        let mut rest = pieces.next();
        while let Some(piece) = rest.take_if(|_| !aside.should_pause()) {
            let left = stack.search(&piece, &mut aside).expect("a search has made this piece");
            time += aside.elapsed();
            rest = left.or_else(|| pieces.next());
            // Beside a deep path lie many pieces that are slow to reach and hold no node to pause at.
            if signals.should_stop() {
                break;
            }
        }
        stack.close_to(0);
        let work = aside.finish();
        if solutions.len() > 1 && solver.breaks_order(candidate) {
            let began = signals.clock.now();
            solver.adopt(FIXED);
            solutions = sort_as_listed(solver.position(), solutions);
            time += signals.clock.since(began);
        }
        solver.adopt(before);
        Self { work, solutions, rest, time }
    }

    /// Makes an attempt [at a node](Self::at_node) the job's visit of that node.
    pub fn hand_in(mut self, job: &mut Job<'_>) -> Visit {
        if job.lists_solutions() {
            self.solutions.iter().for_each(|solution| job.found(solution));
            self.work.tally = Default::default();
        }
        job.take_over(&self.work);
        self.rest.map_or(Visit::Done, |rest| job.pause_at(rest.steps))
    }
}
