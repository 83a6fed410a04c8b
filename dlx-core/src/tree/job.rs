//! One stretch of searching on one thread: what it found, and when it should pause.

use std::sync::atomic::Ordering::Relaxed;

use super::marginals::{Marginals, Uses};
use super::piece::Step;
use super::tally::Tally;
use crate::count::Count;
use crate::effort::budget::{Budget, Ticks};

/// What [`Cursor::visit`](super::cursor::Cursor::visit) did with a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Visit {
    /// Everything below it is in the job's tally.
    Done,
    /// Nothing: the driver goes through the moves of this choice.
    Branch(u32),
    /// It gave up because the job [is cancelled](Job::is_cancelled), and added nothing. The node is
    /// visited again when the search resumes.
    Unfinished,
}

/// When a job pauses of its own accord. It also pauses when its [`Budget`] is spent, and then gives up even a
/// leaf that cannot pause.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub ticks: Ticks,
    pub nodes: u64,
    pub solutions: u128,
    /// Whether the job only looks at one node, for a survey.
    pub is_sample: bool,
    /// Whether its solutions must come in the order of the tree.
    pub keeps_order: bool,
    /// Whether it also counts how many of its solutions have each word.
    pub wants_marginals: bool,
}

impl Limits {
    pub const NONE: Self = Self {
        ticks: Ticks::ENDLESS,
        nodes: u64::MAX,
        solutions: u128::MAX,
        is_sample: false,
        keeps_order: false,
        wants_marginals: false,
    };
}

/// What a [`Sink`] did with a solution.
pub(crate) enum Taken {
    Refused,
    Kept,
    /// Kept, and there is no room for more.
    Full,
}

pub(crate) type Sink<'a> = dyn FnMut(&[u32]) -> Taken + 'a;

/// What a job got done.
#[derive(Clone, Debug, Default)]
pub(crate) struct Work {
    pub tally: Tally,
    pub nodes: u64,
    /// The nodes of the plain tree that a memo answered for.
    pub skipped_nodes: f64,
    /// Checkpoints do not hold these.
    pub ticks: Ticks,
    /// The scheduler takes these out, so they are never merged.
    pub marginals: Marginals,
}

impl Work {
    pub fn merge(&mut self, other: &Self) {
        self.tally.merge(&other.tally);
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.skipped_nodes += other.skipped_nodes;
        self.ticks += other.ticks;
    }

    /// The size of the tree that this work stands for.
    pub fn tree_size(&self) -> f64 {
        self.nodes as f64 + self.skipped_nodes
    }
}

/// Where a [`Cursor`](super::cursor::Cursor) puts its results, and learns when to pause.
pub struct Job<'a> {
    work: Work,
    /// Belongs to slot 0 of the tally, and is cheaper to add to.
    solutions: u128,
    /// All the solutions that it has met, those that the sink refused too. It wraps.
    met: u128,
    uses: Uses,
    /// The nodes that were counted and not visited.
    leaves: u64,
    sink: Option<Box<Sink<'a>>>,
    budget: &'a Budget<'a>,
    limits: Limits,
    /// What the budget had spent when the job began to search.
    began: Ticks,
    /// The job is not asked to share its work sooner than this.
    shortest: Ticks,
    /// Ticks are passed on to the budget only at a poll. These are the ticks between two, and those still to go.
    interval: isize,
    until_poll: isize,
    paused: bool,
    /// The path to what is left below the node whose visit was paused.
    rest: Vec<Step>,
}

impl<'a> Job<'a> {
    /// The ticks between two looks at the budget and the signals.
    const POLL: Ticks = Ticks(16_384.0);
    /// The least that a node is charged. It is all that is known of a tree that does not count its ticks.
    const TICKS_A_NODE: usize = 8;
    /// Sharing out work costs about a tenth of this, and of this again for each level of the stack.
    const SHORTEST: Ticks = Ticks(500_000.0);
    const SHORTEST_A_LEVEL: Ticks = Ticks(200.0);

    pub(crate) fn new(budget: &'a Budget<'a>, limits: Limits, sink: Option<Box<Sink<'a>>>) -> Self {
        let mut job = Self {
            work: Work::default(),
            solutions: 0,
            met: 0,
            uses: Uses::default(),
            leaves: 0,
            sink,
            budget,
            limits,
            // Samples are many and brief, and nobody asks what one took.
            began: if limits.is_sample { Ticks::ZERO } else { budget.spent() },
            shortest: Self::SHORTEST,
            interval: 0,
            until_poll: 0,
            paused: false,
            rest: Vec::new(),
        };
        job.charge();
        job
    }

    pub(crate) fn take_over(&mut self, work: &Work) {
        self.add_remembered(&work.tally.get(0), work.skipped_nodes);
        self.count_nodes(work.nodes);
    }

    /// Whether each solution must go to [`found`](Self::found). If not, [`add`](Self::add) will do.
    #[inline]
    pub fn lists_solutions(&self) -> bool {
        self.sees_each_solution() || self.wants_marginals()
    }

    /// If not, [`add_below`](Self::add_below) will do.
    #[inline]
    pub(crate) fn sees_each_solution(&self) -> bool {
        self.sink.is_some()
    }

    #[inline]
    pub(crate) fn wants_marginals(&self) -> bool {
        self.limits.wants_marginals
    }

    /// Reports so many solutions that all have these `words`. Their others go to [`add_uses`](Self::add_uses).
    #[inline]
    pub(crate) fn add_below(&mut self, words: &[u32], solutions: u64) {
        if self.wants_marginals() && solutions > 0 {
            words.iter().for_each(|&word| self.uses.add(word, solutions));
        }
        self.add(0, solutions.into());
    }

    #[inline]
    pub(crate) fn add_uses(&mut self, word: u32, solutions: u64) {
        self.uses.add(word, solutions);
    }

    /// Reports one solution, in the form that the forest's [`Listing`](super::forest::Listing) decodes.
    #[inline]
    pub fn found(&mut self, solution: &[u32]) {
        // A long solution may take far longer to judge than its last node took to find.
        self.spend(4 * solution.len());
        match self.sink.as_mut().map_or(Taken::Kept, |sink| sink(solution)) {
            Taken::Refused => return self.met = self.met.wrapping_add(1),
            Taken::Kept => {}
            Taken::Full => self.paused = true,
        }
        self.add_below(solution, 1);
    }

    /// Adds to a slot of the tally. Slot 0 is the count.
    #[inline]
    pub fn add(&mut self, slot: usize, amount: u128) {
        self.met = self.met.wrapping_add(amount);
        match self.solutions.checked_add(amount) {
            Some(sum) if slot == 0 => {
                self.solutions = sum;
                self.paused |= sum >= self.limits.solutions;
            }
            _ => *self.work.tally.slot_mut(slot) += amount,
        }
    }

    /// Records nodes visited. Progress takes them to be about equally slow.
    #[inline]
    pub fn add_nodes(&mut self, nodes: u64) {
        self.count_nodes(nodes);
        self.spend(Self::TICKS_A_NODE * nodes.min(u32::MAX.into()) as usize);
    }

    /// Records nodes that are charged for apart.
    #[inline]
    pub(crate) fn count_nodes(&mut self, nodes: u64) {
        self.work.nodes += nodes;
        self.paused |= self.work.nodes >= self.limits.nodes;
    }

    /// Records nodes of the last level, which took next to no time.
    #[inline]
    pub(crate) fn count_leaves(&mut self, leaves: u64) {
        self.leaves += leaves;
        self.count_nodes(leaves);
    }

    pub(crate) fn leaves(&self) -> u64 {
        self.leaves
    }

    /// Whether the run is ending, so that even a leaf that cannot pause should be given up.
    pub fn is_cancelled(&self) -> bool {
        self.budget.is_spent()
    }

    /// Whether to stop at the next point that a piece can describe. A job always visits a node
    /// first, so that every search ends.
    #[inline]
    pub(crate) fn should_pause(&self) -> bool {
        self.paused && self.work.nodes > 0
    }

    /// Ends a visit that has done only part of its node. `rest` leads from there to what is left.
    pub(crate) fn pause_at(&mut self, rest: Vec<Step>) -> Visit {
        self.rest = rest;
        Visit::Unfinished
    }

    /// If an unfinished visit has left its whole node, the move to that node will be made and counted
    /// again. Without this, the nodes of a run would depend on when it paused.
    pub(crate) fn take_back_move_if_given_up(&mut self) {
        self.work.nodes -= u64::from(self.rest.is_empty());
    }

    pub(crate) fn take_rest(&mut self) -> Vec<Step> {
        std::mem::take(&mut self.rest)
    }

    /// Charges so many ticks.
    #[inline]
    pub(crate) fn spend(&mut self, ticks: usize) {
        self.until_poll -= ticks as isize;
        if self.until_poll <= 0 {
            self.poll();
        }
    }

    /// Adds the count of a subtree that was not walked.
    pub(crate) fn add_remembered(&mut self, count: &Count, skipped_nodes: f64) {
        self.work.skipped_nodes += skipped_nodes;
        self.add_count(0, count);
    }

    /// Like [`add`](Self::add), for an amount of any size.
    pub(crate) fn add_count(&mut self, slot: usize, count: &Count) {
        match count.to_u128() {
            Some(count) => self.add(slot, count),
            None => {
                // Such a count is copied a few times on its way here.
                self.spend(count.0.bits() as usize / 8);
                *self.work.tally.slot_mut(slot) += count;
            }
        }
    }

    /// Counts each solution that `search` finds so many `times`, or else once.
    pub(crate) fn repeat<R>(
        &mut self,
        times: Option<&Count>,
        search: impl FnOnce(&mut Self) -> R,
    ) -> R {
        if self.wants_marginals() {
            self.uses.weigh(times);
        }
        let Some(times) = times else { return search(self) };
        let (earlier, large) = (self.solutions, std::mem::take(self.work.tally.slot_mut(0)));
        let result = search(self);
        let mut found = std::mem::replace(self.work.tally.slot_mut(0), large);
        let few = std::mem::replace(&mut self.solutions, earlier) - earlier;
        match times.to_u128().and_then(|times| times.checked_mul(few)).filter(|_| found == 0) {
            Some(product) => self.add(0, product),
            None => {
                found += few;
                self.add_remembered(&(&found * times), 0.0);
            }
        }
        result
    }

    /// Whether only this one node is wanted, for an estimate.
    pub fn is_sample(&self) -> bool {
        self.limits.is_sample
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits
    }

    pub(crate) fn budget(&self) -> &'a Budget<'a> {
        self.budget
    }

    /// Whether another thread is waiting for a share of the work.
    pub(crate) fn is_wanted_elsewhere(&self) -> bool {
        self.budget.signals.hungry.load(Relaxed)
    }

    pub(crate) fn met(&self) -> u128 {
        self.met
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.work.nodes
    }

    /// Notes how deep the job's piece lies, since a deep one takes longer to share out.
    pub(crate) fn note_depth(&mut self, depth: usize) {
        self.shortest = Self::SHORTEST + Self::SHORTEST_A_LEVEL * depth as f64;
    }

    /// Charges for the way to the job's piece, which must not use up the ticks for searching it.
    pub(crate) fn spend_on_arrival(&mut self, ticks: usize) {
        let before = self.budget.spent();
        self.budget.charge(ticks);
        self.limits.ticks += (self.budget.spent() - before) * 4.0;
    }

    pub(crate) fn finish(mut self) -> Work {
        self.charge();
        if !self.is_sample() {
            self.work.ticks = self.budget.spent() - self.began;
        }
        *self.work.tally.slot_mut(0) += self.solutions;
        Work { marginals: self.uses.finish(), ..std::mem::take(&mut self.work) }
    }

    /// Passes the latest ticks on to the budget.
    fn charge(&mut self) {
        self.budget.charge((self.interval - self.until_poll) as usize);
        let interval = Self::POLL / self.budget.signals.inflation.factor();
        // A node of a tree that goes by the clock may take any time at all.
        let interval = if self.budget.goes_by_the_clock() { interval / 2.0 } else { interval };
        (self.interval, self.until_poll) = (interval.0 as isize, interval.0 as isize);
    }

    /// Looks at the budget and the signals.
    #[cold]
    pub(crate) fn poll(&mut self) {
        self.charge();
        let taken = self.budget.spent() - self.began;
        let should_share = taken >= self.shortest && self.is_wanted_elsewhere();
        self.paused |= taken >= self.limits.ticks || should_share || self.budget.is_spent();
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.charge();
    }
}
