//! One stretch of searching on one thread: what it found, and when it should pause.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::clock::Clock;
use super::piece::Step;
use super::tally::Tally;
use crate::count::Count;

/// What [`Cursor::visit`](super::forest::Cursor::visit) did with a node.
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

/// What all threads of a run watch.
#[derive(Debug, Default)]
pub(crate) struct Signals<'a> {
    pub clock: Clock,
    /// The caller's flag.
    pub cancel: Option<&'a AtomicBool>,
    /// The caller's watcher has asked to stop.
    pub is_called_off: AtomicBool,
    pub deadline: Option<Duration>,
    /// The run is ending.
    pub stop: AtomicBool,
    /// A thread has nothing to do, so the others should pause and share out their work.
    pub hungry: AtomicBool,
    /// The signals of the run, if these are for a part of it with a deadline of its own.
    pub outer: Option<&'a Signals<'a>>,
}

impl Signals<'_> {
    pub fn for_at_most(&self, time: Duration) -> Signals<'_> {
        Signals {
            clock: self.clock.clone(),
            deadline: self.clock.now().checked_add(time),
            outer: Some(self),
            ..Signals::default()
        }
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_called_off.load(Relaxed) || self.cancel.is_some_and(|flag| flag.load(Relaxed))
    }

    pub fn time_left(&self) -> Duration {
        let own = self.deadline.map_or(Duration::MAX, |end| end.saturating_sub(self.clock.now()));
        self.outer.map_or(own, |outer| own.min(outer.time_left()))
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| self.clock.now() >= deadline)
    }

    pub fn should_stop(&self) -> bool {
        self.stop.load(Relaxed)
            || self.is_interrupted()
            || self.is_late()
            || self.outer.is_some_and(Self::should_stop)
    }
}

/// When a job pauses of its own accord.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub time: Duration,
    pub nodes: u64,
    pub solutions: u128,
    /// Whether the job only looks at one node, for a survey.
    pub is_sample: bool,
    /// Whether the cursor may try other methods, and take one up.
    pub may_adapt: bool,
}

impl Budget {
    pub const UNLIMITED: Self = Self {
        time: Duration::MAX,
        nodes: u64::MAX,
        solutions: u128::MAX,
        is_sample: false,
        may_adapt: false,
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
    /// The time that it took, summed over threads. Checkpoints do not hold it.
    pub seconds: f64,
}

impl Work {
    pub fn merge(&mut self, other: &Self) {
        self.tally.merge(&other.tally);
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.skipped_nodes += other.skipped_nodes;
        self.seconds += other.seconds;
    }

    /// The size of the tree that this work stands for.
    pub fn tree_size(&self) -> f64 {
        self.nodes as f64 + self.skipped_nodes
    }
}

/// Where a [`Cursor`](super::forest::Cursor) puts its results, and learns when to pause.
pub struct Job<'a> {
    work: Work,
    /// Belongs to slot 0 of the tally, and is cheaper to add to.
    solutions: u128,
    /// All the solutions that it has met, those that the sink refused too. It wraps.
    met: u128,
    sink: Option<Box<Sink<'a>>>,
    signals: &'a Signals<'a>,
    budget: Budget,
    started: Duration,
    /// The job is not asked to share its work sooner than this.
    shortest: Duration,
    effort_until_poll: isize,
    paused: bool,
    /// The path to what is left below the node whose visit was paused.
    rest: Vec<Step>,
}

impl<'a> Job<'a> {
    /// The effort between two looks at the clock: some tens of microseconds.
    const POLL_EFFORT: isize = 1024;
    /// Sharing out work costs about a tenth of this, and of this again for each level of the stack.
    const SHORTEST: Duration = Duration::from_micros(500);
    const SHORTEST_A_LEVEL: Duration = Duration::from_nanos(200);

    pub(crate) fn new(
        signals: &'a Signals<'a>,
        budget: Budget,
        sink: Option<Box<Sink<'a>>>,
    ) -> Self {
        Self {
            work: Work::default(),
            solutions: 0,
            met: 0,
            sink,
            signals,
            budget,
            // Samples are many and brief, and never look at the time.
            started: if budget.is_sample { Duration::ZERO } else { signals.clock.now() },
            shortest: Self::SHORTEST,
            effort_until_poll: Self::POLL_EFFORT,
            paused: false,
            rest: Vec::new(),
        }
    }

    /// A job with the same budget of nodes, whose results this one may [take over](Self::take_over).
    pub(crate) fn aside<'b>(
        &self,
        signals: &'b Signals<'b>,
        sink: Option<Box<Sink<'b>>>,
    ) -> Job<'b> {
        Job::new(signals, Budget { nodes: self.budget.nodes, ..Budget::UNLIMITED }, sink)
    }

    pub(crate) fn take_over(&mut self, work: &Work) {
        self.add_remembered(&work.tally.get(0), work.skipped_nodes);
        self.add_nodes(work.nodes);
    }

    /// Whether each solution must go to [`found`](Self::found). If not, [`add`](Self::add) will do.
    #[inline]
    pub fn lists_solutions(&self) -> bool {
        self.sink.is_some()
    }

    /// Reports one solution, in the form that the forest's [`Listing`](super::forest::Listing) decodes.
    #[inline]
    pub fn found(&mut self, solution: &[u32]) {
        // A long solution may take far longer to judge than its last node took to find.
        self.spend(solution.len());
        match self.sink.as_mut().map_or(Taken::Kept, |sink| sink(solution)) {
            Taken::Refused => return self.met = self.met.wrapping_add(1),
            Taken::Kept => {}
            Taken::Full => self.paused = true,
        }
        self.add(0, 1);
    }

    /// Adds to a slot of the tally. Slot 0 is the count.
    #[inline]
    pub fn add(&mut self, slot: usize, amount: u128) {
        self.met = self.met.wrapping_add(amount);
        match self.solutions.checked_add(amount) {
            Some(sum) if slot == 0 => {
                self.solutions = sum;
                self.paused |= sum >= self.budget.solutions;
            }
            _ => *self.work.tally.slot_mut(slot) += amount,
        }
    }

    /// Records nodes visited. Progress takes them to be about equally slow.
    #[inline]
    pub fn add_nodes(&mut self, nodes: u64) {
        self.work.nodes += nodes;
        self.paused |= self.work.nodes >= self.budget.nodes;
        self.spend(nodes.min(Self::POLL_EFFORT as u64) as usize);
    }

    /// Whether the run is ending, so that even a leaf that cannot pause should be given up.
    pub fn is_cancelled(&self) -> bool {
        self.signals.should_stop()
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

    /// Records work that is not a node. One unit is about as long as a cheap node.
    #[inline]
    pub(crate) fn spend(&mut self, effort: usize) {
        self.effort_until_poll -= effort as isize;
        if self.effort_until_poll <= 0 {
            self.poll();
        }
    }

    /// Adds the count of a subtree that was not walked.
    pub(crate) fn add_remembered(&mut self, count: &Count, skipped_nodes: f64) {
        self.work.skipped_nodes += skipped_nodes;
        match count.to_u128() {
            Some(count) => self.add(0, count),
            None => *self.work.tally.slot_mut(0) += count,
        }
    }

    /// Counts each solution that `search` finds so many `times`.
    pub(crate) fn repeat<R>(&mut self, times: &Count, search: impl FnOnce(&mut Self) -> R) -> R {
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
        self.budget.is_sample
    }

    pub(crate) fn may_adapt(&self) -> bool {
        self.budget.may_adapt
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.budget.time != Duration::MAX
    }

    /// Whether another thread is waiting for a share of the work.
    pub(crate) fn is_wanted_elsewhere(&self) -> bool {
        self.signals.hungry.load(Relaxed)
    }

    /// The time since the clock was last started.
    pub(crate) fn elapsed(&self) -> Duration {
        self.signals.clock.since(self.started)
    }

    pub(crate) fn met(&self) -> u128 {
        self.met
    }

    pub(crate) fn has_found_any(&self) -> bool {
        self.solutions > 0
    }

    pub(crate) fn signals(&self) -> &'a Signals<'a> {
        self.signals
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.work.nodes
    }

    /// Starts the budget's clock again, so that reaching a piece never uses up the time for it.
    pub(crate) fn restart_clock(&mut self, depth: usize) {
        self.started = self.signals.clock.now();
        self.shortest = Self::SHORTEST + Self::SHORTEST_A_LEVEL * depth as u32;
    }

    pub(crate) fn finish(mut self) -> Work {
        *self.work.tally.slot_mut(0) += self.solutions;
        self.work
    }

    /// The same, with the time since the clock was last started.
    pub(crate) fn finish_timed(mut self) -> Work {
        self.work.seconds = self.elapsed().as_secs_f64();
        self.finish()
    }

    /// Looks at the clock and the signals.
    #[cold]
    pub(crate) fn poll(&mut self) {
        self.effort_until_poll = Self::POLL_EFFORT;
        let elapsed = self.elapsed();
        let should_share = elapsed >= self.shortest && self.is_wanted_elsewhere();
        self.paused |= elapsed >= self.budget.time || should_share || self.signals.should_stop();
    }
}
