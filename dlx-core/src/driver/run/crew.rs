//! The worker threads. Each takes the earliest piece, searches it for a while, and puts back the rest.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::queue::{Chunk, Queue};
use crate::count::Count;
use crate::driver::error::SearchError;
use crate::driver::progress::contest::{Contest, Upset};
use crate::driver::progress::scout::{Scout, Sighting};
use crate::driver::tree::census::lock;
use crate::driver::tree::forest::Forest;
use crate::driver::tree::job::{Budget, Job, Signals, Sink, Taken, Work};
use crate::driver::tree::piece::{Piece, Ticket};
use crate::driver::tree::sink::{NewEncoder, counting_sink};
use crate::driver::tree::walker::Walker;

/// A job pauses when it has encoded this much: a little under a power of two, as it may overshoot.
const CHUNK_BYTES: usize = 900_000;
const MOST_SPARE_BUFFERS: usize = 8;
/// Jobs start this short, so that an easy problem never starts a thread and first results come soon.
const SHORTEST_JOB: Duration = Duration::from_millis(1);

/// What every job of a run is told.
pub(crate) struct Orders<'a> {
    pub forest: &'a dyn Forest,
    /// `None` for a count.
    pub encoder: Option<&'a NewEncoder<'a>>,
    /// The most that one job may do.
    pub budget: Budget,
    pub started: Duration,
    /// A job is as long as the run so far, divided by this. Each pause costs a little, and progress
    /// lags by up to one job.
    pub age_divisor: u32,
    pub contest: Option<Contest>,
}

pub(crate) struct Shared {
    pub queue: Queue,
    pub failure: Option<SearchError>,
    /// `None` if nobody wants progress, or while a worker is out with it.
    pub scout: Option<Scout>,
    pub sightings: Vec<Sighting>,
    /// What the census has found, if that ended the run.
    counted: Option<Count>,
    /// How many times the run has begun again, and the name of the latest fold until it is collected.
    folds: usize,
    fold_name: Option<String>,
    idle: usize,
    /// Emptied buffers. Fresh ones would cost a page fault for every few dozen solutions.
    spare_buffers: Vec<Vec<u8>>,
}

/// The results that are ready, and the pieces that then hold all other work.
pub(crate) struct News {
    pub chunks: Vec<Chunk>,
    pub pending: Vec<Ticket>,
    /// The count of the census, which takes the place of all results.
    pub counted: Option<Count>,
    /// The name of a fold that has voided all earlier results of this run.
    pub fold_name: Option<String>,
}

pub(crate) struct Crew<'s, 'a> {
    orders: Orders<'a>,
    pub signals: &'s Signals<'s>,
    shared: Mutex<Shared>,
    work_ready: Condvar,
    news: Condvar,
}

/// Stops the crew when it is dropped, so that an error or a panic on one thread strands no other.
pub(crate) struct StopOnDrop<'c, 'a>(pub &'c Crew<'c, 'a>);

impl Drop for StopOnDrop<'_, '_> {
    fn drop(&mut self) {
        let _no_missed_wake_up = self.0.lock();
        self.0.signals.stop.store(true, Relaxed);
        self.0.work_ready.notify_all();
        self.0.news.notify_all();
    }
}

impl<'s, 'a> Crew<'s, 'a> {
    pub fn new(orders: Orders<'a>, signals: &'s Signals<'s>, queue: Queue) -> Self {
        let shared = Mutex::new(Shared {
            queue,
            failure: None,
            scout: None,
            sightings: Vec::new(),
            counted: None,
            folds: 0,
            fold_name: None,
            idle: 0,
            spare_buffers: Vec::new(),
        });
        Self { orders, signals, shared, work_ready: Condvar::new(), news: Condvar::new() }
    }

    pub fn lock(&self) -> MutexGuard<'_, Shared> {
        lock(&self.shared)
    }

    pub fn contest(&self) -> Option<&Contest> {
        self.orders.contest.as_ref()
    }

    pub fn collect(&self) -> Result<News, SearchError> {
        let mut shared = self.lock();
        if let Some(error) = shared.failure.take() {
            return Err(error);
        }
        let chunks = shared.queue.release();
        if chunks.len() > 1 && shared.idle > 0 {
            self.work_ready.notify_all();
        }
        let (pending, counted) = (shared.queue.pending(), shared.counted.clone());
        Ok(News { chunks, pending, counted, fold_name: shared.fold_name.take() })
    }

    pub fn recycle(&self, mut buffer: Vec<u8>) {
        buffer.clear();
        let mut shared = self.lock();
        if buffer.capacity() >= CHUNK_BYTES && shared.spare_buffers.len() < MOST_SPARE_BUFFERS {
            shared.spare_buffers.push(buffer);
        }
    }

    /// Waits until there is something to collect, the crew has stopped, or `timeout` has passed.
    pub fn wait_for_news(&self, timeout: Duration) {
        let shared = self.lock();
        if !shared.queue.has_output() && !self.signals.stop.load(Relaxed) {
            drop(self.news.wait_timeout(shared, timeout));
        }
    }

    /// A worker thread's whole life.
    pub fn work(&self, walker: &mut Option<Walker<'a>>) {
        let _stop = StopOnDrop(self);
        while let Some(ticket) = self.next_ticket() {
            let walker = walker.get_or_insert_with(|| Walker::new(self.orders.forest.cursor()));
            let method = self.orders.forest.method();
            let work = self.do_job(walker, &ticket, self.signals);
            self.contest_if_due(walker, &work);
            // Otherwise this walker may not have heard of the change.
            if method == self.orders.forest.method() {
                self.scout_if_due(walker, method);
            }
        }
    }

    fn contest_if_due(&self, walker: &mut Walker<'a>, job: &Work) {
        let Some(contest) = self.contest().filter(|_| !self.lock().queue.is_searched()) else {
            return;
        };
        let pending =
            || self.lock().queue.pending().iter().map(|t| Piece::clone(&t.piece)).collect();
        let Some(upset) =
            contest.follow_job(job, self.orders.forest, walker, pending, self.signals)
        else {
            return;
        };
        let mut shared = self.lock();
        match upset {
            Upset::Counted(count) => {
                shared.queue.abandon();
                shared.counted = Some(count);
            }
            // The other threads may have ended the run meanwhile.
            Upset::Folded(_) if shared.queue.is_searched() || self.signals.should_stop() => {}
            Upset::Folded(fold) => {
                (shared.folds, shared.fold_name) = (shared.folds + 1, Some(fold.name()));
                shared.queue.begin_again(fold.pieces);
                self.work_ready.notify_all();
            }
        }
    }

    /// A worker surveys between its jobs, so that the survey sees what the worker has learnt, runs
    /// at its speed, and takes no core of its own.
    fn scout_if_due(&self, walker: &mut Walker<'a>, method: &str) {
        let (age, mut shared) = (self.signals.clock.since(self.orders.started), self.lock());
        let folds = shared.folds;
        let Some(mut scout) = shared.scout.take_if(|scout| scout.is_due(age, method, folds)) else {
            return;
        };
        let (pending, done) = (shared.queue.pending(), shared.queue.done);
        drop(shared);
        let sighting = scout.look(self.orders.forest, walker, &pending, done, age, self.signals);
        let mut shared = self.lock();
        shared.sightings.extend(sighting);
        shared.scout = Some(scout);
    }

    fn next_ticket(&self) -> Option<Ticket> {
        let mut shared = self.lock();
        while !self.signals.should_stop() && !shared.queue.is_searched() {
            if let Some(ticket) = shared.queue.take() {
                self.note_hunger(&shared);
                return Some(ticket);
            }
            shared.idle += 1;
            self.note_hunger(&shared);
            shared = self.work_ready.wait(shared).unwrap_or_else(PoisonError::into_inner);
            shared.idle -= 1;
        }
        None
    }

    fn note_hunger(&self, shared: &Shared) {
        self.signals.hungry.store(shared.idle > 0 && !shared.queue.has_waiting(), Relaxed);
    }

    pub fn do_job(&self, walker: &mut Walker<'a>, ticket: &Ticket, signals: &Signals<'_>) -> Work {
        let outcome = self.search(walker, &ticket.piece, signals);
        let work = outcome.as_ref().map(|(chunk, _)| chunk.work.clone()).unwrap_or_default();
        let mut shared = self.lock();
        match outcome {
            Ok((chunk, rest)) => shared.queue.finish(ticket.id, chunk, rest),
            Err(error) => shared.failure = Some(error),
        }
        self.note_hunger(&shared);
        if shared.idle > 0 {
            self.work_ready.notify_all();
        }
        if shared.queue.has_output() || self.has_limit() {
            self.news.notify_all();
        }
        work
    }

    fn has_limit(&self) -> bool {
        self.orders.budget.solutions != u128::MAX
    }

    fn search(
        &self,
        walker: &mut Walker<'a>,
        piece: &Piece,
        signals: &Signals<'_>,
    ) -> Result<(Chunk, Vec<Piece>), SearchError> {
        let Orders { forest, encoder, mut budget, started, age_divisor, .. } = self.orders;
        let longest = self.contest().map_or(Duration::MAX, Contest::longest_job);
        let time = (signals.clock.since(started) / age_divisor).min(longest);
        budget.time = budget.time.min(time.max(SHORTEST_JOB));
        let (mut bytes, mut ends) =
            (self.lock().spare_buffers.pop().unwrap_or_default(), Vec::new());
        let sink = match encoder {
            None => counting_sink(forest),
            Some(new_encoder) => {
                let (mut encode, is_selective) = (new_encoder(), forest.is_selective());
                let (bytes, ends, marks_ends) = (&mut bytes, &mut ends, self.has_limit());
                Some(Box::new(move |solution: &[u32]| {
                    if is_selective && !forest.keeps(solution) {
                        return Taken::Refused;
                    }
                    encode(solution, bytes);
                    if marks_ends {
                        ends.push(bytes.len());
                    }
                    if bytes.len() < CHUNK_BYTES { Taken::Kept } else { Taken::Full }
                }) as Box<Sink<'_>>)
            }
        };
        let mut job = Job::new(signals, budget, sink);
        let rest = walker.take_turn(piece, &mut job)?;
        let work = job.finish_timed();
        if bytes.len() < bytes.capacity() / 4 {
            // A few solutions may wait long for earlier ones, and must not hold a large buffer.
            let few = bytes.clone();
            self.recycle(std::mem::replace(&mut bytes, few));
        }
        Ok((Chunk { work, bytes, ends }, rest))
    }
}
