//! A search that any threads advance a moment at a time, with no run around it.

use std::sync::Mutex;
use std::time::Duration;

use super::contest::{Contest, Prospect, Upset};
use crate::count::Count;
use crate::driver::tree::census::{Turn, lock};
use crate::driver::tree::forest::{Cursor, Forest};
use crate::driver::tree::job::{Budget, Job, Signals, Sink, Work};
use crate::driver::tree::piece::Piece;
use crate::driver::tree::walker::Walker;

const SHORTEST_JOB: Duration = Duration::from_millis(1);

pub(crate) struct Sliced<'f> {
    state: Mutex<State<'f>>,
    contest: Option<Contest>,
}

#[derive(Default)]
struct State<'f> {
    /// The earliest piece is the last.
    pending: Vec<Piece>,
    running: usize,
    walkers: Vec<Walker<'f>>,
    work: Work,
    counted: Option<Count>,
    /// The pieces that the search began with. A job from before the latest fold is void.
    whole: Vec<Piece>,
    folds: usize,
}

impl<'f> Sliced<'f> {
    pub fn new(forest: &dyn Forest, lists_solutions: bool) -> Self {
        let pending = vec![Piece::default()];
        let contest = Contest::new(forest, pending.clone(), &pending, lists_solutions, false);
        let state = State { whole: pending.clone(), pending, ..State::default() };
        Self { state: Mutex::new(state), contest }
    }

    /// Does one job. The result is slot 0 of the tally, and `cursor` makes one of the forest's.
    pub fn advance(
        &self,
        forest: &dyn Forest,
        cursor: impl FnOnce() -> Box<dyn Cursor + 'f>,
        sink: Option<Box<Sink<'_>>>,
        signals: &Signals<'_>,
    ) -> Turn {
        let mut state = lock(&self.state);
        let Some(piece) = state.pending.pop() else { return state.outcome().unwrap_or(Turn::Idle) };
        state.running += 1;
        let folds = state.folds;
        let (walker, age) = (state.walkers.pop(), Duration::from_secs_f64(state.work.seconds));
        drop(state);
        let mut walker = walker.unwrap_or_else(|| Walker::new(cursor()));
        let time = (age / 8).clamp(SHORTEST_JOB, Turn::LONGEST);
        let budget = Budget { time, may_adapt: true, ..Budget::UNLIMITED };
        let mut job = Job::new(signals, budget, sink.map(|sink| sink as Box<Sink<'_>>));
        let rest = walker.take_turn(&piece, &mut job).expect("a search has made this piece");
        let work = job.finish_timed();

        let mut state = lock(&self.state);
        if state.folds == folds {
            state.pending.extend(rest.into_iter().rev());
            state.running -= 1;
            state.work.merge(&work);
        }
        if let Some(contest) = self.contest.as_ref().filter(|_| state.outcome().is_none()) {
            drop(state);
            let pending = || lock(&self.state).pending.clone();
            let upset = contest.follow_job(&work, forest, &mut walker, pending, signals);
            state = lock(&self.state);
            match upset.filter(|_| state.outcome().is_none()) {
                Some(Upset::Counted(count)) => state.counted = Some(count),
                Some(Upset::Folded(fold)) => state.begin_again(fold.pieces),
                None => {}
            }
        }
        state.walkers.push(walker);
        let seconds_left = self.contest.as_ref().map_or(0.0, Contest::seconds_left);
        state.outcome().unwrap_or(Turn::Going { seconds_left })
    }

    pub fn has_found_any(&self) -> bool {
        lock(&self.state).work.tally.get(0) != 0
    }

    /// How the count was done, once it has been.
    pub fn method<'m>(&self, forest: &'m dyn Forest) -> &'m str {
        let winner = self.contest.as_ref().filter(|_| lock(&self.state).counted.is_some());
        winner.map_or(forest.method(), |contest| contest.method())
    }

    pub fn prospect(&self) -> Prospect {
        self.contest.as_ref().map(Contest::prospect).unwrap_or_default()
    }

    /// The whole tree, or the fold of it that the search has taken up.
    pub fn whole(&self) -> Vec<Piece> {
        lock(&self.state).whole.clone()
    }

    /// What the search has done, and a walker that has learnt from it.
    pub fn finish(self) -> (Work, Option<Walker<'f>>) {
        let mut state = lock(&self.state);
        let mut work = std::mem::take(&mut state.work);
        if let Some(count) = state.counted.take() {
            *work.tally.slot_mut(0) = count;
        }
        (work, state.walkers.pop())
    }
}

impl State<'_> {
    fn begin_again(&mut self, pieces: Vec<Piece>) {
        self.pending = pieces.iter().rev().cloned().collect();
        (self.whole, self.folds, self.running) = (pieces, self.folds + 1, 0);
        self.work.tally = Default::default();
    }

    fn outcome(&self) -> Option<Turn> {
        let is_searched = self.pending.is_empty() && self.running == 0;
        self.counted
            .clone()
            .or_else(|| is_searched.then(|| self.work.tally.get(0)))
            .map(Turn::Counted)
    }
}
