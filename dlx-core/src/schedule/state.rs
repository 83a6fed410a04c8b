//! Where a task stands, and what each turn changes of that.

use std::sync::atomic::Ordering::Relaxed;

use super::constants::*;
use super::finds::Finds;
use super::forecast::Left;
use super::queue::Chunk;
use super::shares::{Grant, Liveness, Shares, WALK};
use super::walk::TreeWalk;
use crate::count::Count;
use crate::effort::budget::Ticks;
use crate::effort::signals::Signals;
use crate::error::SearchError;
use crate::tree::job::{Limits, Work};
use crate::tree::marginals::Marginals;
use crate::tree::method::{Method, Need, Outcome, Task};
use crate::tree::piece::{Piece, Ticket};

pub(super) struct State {
    pub shares: Shares,
    pub walk: TreeWalk,
    pub finds: Option<Finds>,
    /// All that the walk has done. Its solutions count only since it last began again.
    pub walked: Work,
    /// The count of the method that has ended the run, and that method's place.
    pub verdict: Option<(Count, usize)>,
    /// The place of the method that last found a solution.
    pub finder: usize,
    /// Those of the walk's solutions, and the orbits of the fold that it has taken up.
    pub marginals: Marginals,
    pub orbits: Vec<u32>,
    pub fold_name: Option<String>,
    pub has_begun_again: bool,
    pub has_solution: bool,
    pub failure: Option<SearchError>,
    pub idle_threads: usize,
    /// The time of all turns together, which is only for the display.
    pub busy_seconds: f64,
}

impl State {
    pub fn new(shares: Shares, walk: TreeWalk, finds: Option<Finds>) -> Self {
        Self {
            shares,
            walk,
            finds,
            walked: Work::default(),
            verdict: None,
            finder: WALK,
            marginals: Marginals::default(),
            orbits: Vec::new(),
            fold_name: None,
            has_begun_again: false,
            has_solution: false,
            failure: None,
            idle_threads: 0,
            busy_seconds: 0.0,
        }
    }

    /// The task's count, if that is known in another way than by adding up the walk's results.
    pub fn counted(&self, task: &Task) -> Option<Count> {
        let verdict =
            self.verdict.as_ref().filter(|_| matches!(task.need, Need::Count | Need::Few));
        verdict.map(|(count, _)| count.clone()).or_else(|| self.finds.as_ref()?.count())
    }

    pub fn is_over(&self, task: &Task) -> bool {
        let is_at_limit = match &self.finds {
            Some(finds) => finds.are_enough(),
            None => task.limit.is_some_and(|limit| self.walk.queue.solutions_in_order() >= limit),
        };
        is_at_limit || self.walk.queue.is_searched() || self.failure.is_some()
    }

    pub fn has_news(&self, task: &Task) -> bool {
        let has_found = self.finds.as_ref().is_some_and(|finds| !finds.ready.is_empty());
        has_found || self.walk.queue.has_output() || self.is_over(task)
    }

    pub fn note_hunger(&self, signals: &Signals<'_>) {
        signals.hungry.store(self.idle_threads > 0 && !self.walk.queue.has_waiting(), Relaxed);
    }

    pub fn limits(&self, task: &Task, grant: Grant) -> Limits {
        let solutions = match (&self.finds, task.limit) {
            (Some(finds), _) => finds.most_from_the_walk(),
            // Whoever reads a listing may stop at any solution, so each job finds as many as all before it.
            (None, Some(limit)) if task.need == Need::List => {
                self.walk.queue.solutions_in_order().clamp(1, limit.max(1))
            }
            (None, limit) => limit.unwrap_or(u128::MAX),
        };
        Limits {
            ticks: grant.ticks,
            solutions,
            keeps_order: task.need == Need::List,
            wants_marginals: task.wants_marginals,
            ..Limits::NONE
        }
    }

    pub fn end_turn(&mut self, grant: Grant, ticks: Ticks, seconds: f64) {
        self.shares.end(grant, ticks, seconds);
        self.busy_seconds += seconds;
    }

    pub fn note_solution(&mut self) {
        self.has_solution = true;
        self.shares.retire_refuters();
    }

    pub fn note_job(
        &mut self,
        ticket: &Ticket,
        epoch: usize,
        mut chunk: Chunk,
        rest: Vec<Piece>,
        kept: Option<Vec<Vec<u32>>>,
    ) {
        if chunk.work.tally.get(0) != 0 {
            self.note_solution();
        }
        let marginals = std::mem::take(&mut chunk.work.marginals);
        if self.walk.queue.holds(ticket.id) {
            self.marginals.merge(&marginals);
            self.walked.merge(&chunk.work);
        }
        if epoch == self.walk.epoch {
            self.walk.forecaster.done.merge(&chunk.work);
        }
        if chunk.bytes.len() < chunk.bytes.capacity() / 4 {
            // A few solutions may wait long for earlier ones, and must not hold a large buffer.
            let few = chunk.bytes.clone();
            self.walk.queue.recycle(std::mem::replace(&mut chunk.bytes, few));
        }
        let Some(finds) = &mut self.finds else {
            return self.walk.queue.finish(ticket.id, chunk, rest);
        };
        let had_enough = finds.are_enough();
        (finds.walked, chunk.work.tally) = (self.walked.tally.get(0), Default::default());
        self.walk.queue.finish(ticket.id, chunk, rest);
        kept.into_iter().flatten().for_each(|solution| finds.offer(solution, true));
        if self.walk.queue.is_searched() {
            finds.draw_from_reserve();
        } else if !finds.has_use_for_the_walk() {
            self.shares.retire(WALK, Liveness::Retired);
        }
        if self.walk.queue.is_searched() || finds.are_enough() != had_enough {
            self.finder = WALK;
        }
    }

    pub fn note_outcome(
        &mut self,
        outcome: Outcome,
        place: usize,
        method: &dyn Method,
        task: &Task,
    ) {
        match outcome {
            Outcome::Going | Outcome::Idle => {}
            Outcome::ShortOfMemory => self.shares.retire(place, Liveness::ShortOfMemory),
            Outcome::GaveUp => self.shares.retire(place, Liveness::Retired),
            Outcome::Counted(count) if count != 0 && task.need == Need::One => {
                self.note_outcome(Outcome::Solvable, place, method, task);
            }
            Outcome::Solvable => {
                self.shares.retire(place, Liveness::Retired);
                self.note_solution();
            }
            Outcome::Counted(count) => {
                self.verdict = Some((count, place));
                self.walk.queue.abandon();
            }
            Outcome::Found(solution) => {
                self.finds
                    .as_mut()
                    .expect("only a task that wants some has finders")
                    .offer(solution, false);
                self.finder = place;
                self.note_solution();
            }
            Outcome::NewTactic => {
                // The top of the tree was branched by the old tactic. While little is done, it pays to do that again.
                let done = self.walk.forecaster.done.ticks;
                let is_early = self
                    .walk
                    .forecaster
                    .left()
                    .is_none_or(|left| done * MARGIN * GROWTH < left.ticks);
                self.change_walk(place, is_early && task.need != Need::List);
            }
            Outcome::Folded { pieces, orbits } => {
                self.orbits = orbits;
                (self.walk.base, self.fold_name) = (pieces, Some(method.name()));
                self.change_walk(place, true);
            }
        }
    }

    fn change_walk(&mut self, cause: usize, begins_again: bool) {
        if begins_again {
            self.walk.queue.begin_again(self.walk.base.clone(), 0);
            self.finds.iter_mut().for_each(|finds| finds.walked = Count::default());
            (self.walked.tally, self.marginals) = Default::default();
            self.has_begun_again = true;
        }
        self.walk.forget_forecast(self.shares.walk_left);
        self.shares.reward(cause);
        self.shares.accounts[WALK].timing = Default::default();
    }

    /// Tells the shares what the walk has left: the rest of its tree, unless it may stop long before that.
    pub fn forecast(&mut self, task: &Task) {
        let walked = self.shares.accounts[WALK].record.spent;
        let found = self.walk.queue.solutions_in_order() as f64;
        let until_it_stops = match (task.need, task.limit) {
            (Need::Count, None) => Ticks::ENDLESS,
            (Need::List, None) if self.has_solution => Ticks::ENDLESS,
            (Need::Count, Some(limit)) if found > 0.0 => walked * (limit as f64 / found),
            _ => walked * UNKNOWN_JOB,
        };
        // Surveys that disagree have usually missed much of the tree. But a walk is not slower for being resumed.
        let earlier = self.walk.inherited.unwrap_or(Ticks::ENDLESS);
        let least = |left: Left| match left.is_reliable {
            true => left.ticks,
            false => left
                .ticks
                .max(walked.min((left.ticks + left.error) * GROWTH))
                .min(earlier.max(walked)),
        };
        let left = self.walk.forecaster.left().filter(|_| self.walk.forecaster.has_surveys());
        self.shares.walk_left =
            left.map(least).or(self.walk.inherited).map(|left| left.min(until_it_stops));
    }
}
