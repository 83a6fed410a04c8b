//! One run, as the caller's thread sees it: start the crew, deliver results, report and save.

mod crew;
pub(super) mod goal;
mod outlet;
mod queue;

use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use self::crew::{Crew, Orders, StopOnDrop};
use self::goal::{Goal, open_outlet, signature};
use self::outlet::Outlet;
use self::queue::{Chunk, Queue};
use super::error::SearchError;
use super::progress::meter::Meter;
use super::progress::report::Progress;
use super::settings::Settings;
use super::store::checkpoint::Store;
use super::store::snapshot::Snapshot;
use super::summary::{Part, Status, Summary};
use super::tree::forest::Forest;
use super::tree::job::{Budget, Signals};
use super::tree::piece::{Piece, Ticket};
use super::tree::plan::plan;
use super::tree::walker::Walker;
use super::watcher::Watcher;
use crate::count::Count;

/// The longest job of a run that shows solutions or progress, and of one that shows nothing.
const LONGEST_WATCHED_JOB: Duration = Duration::from_millis(200);
const LONGEST_JOB: Duration = Duration::from_secs(5);
/// The memory for solutions that wait for earlier ones: so much a thread, up to the most.
const ROOM_A_THREAD: usize = 6 << 20;
const MOST_ROOM: usize = 256 << 20;
/// How often the caller's thread looks at the cancel flag and the clock.
const HEARTBEAT: Duration = Duration::from_millis(20);

const REPORT_INTERVAL: Duration = Duration::from_millis(100);

struct Run<'r, 's> {
    forest: &'r dyn Forest,
    settings: Settings<'s>,
    watcher: &'r mut dyn Watcher,
    started: Duration,
    divisor: NonZeroU32,
    outlet: Outlet<'r>,
    store: Option<Store>,
    /// The work delivered so far, with earlier runs'. Its other fields are as they were loaded.
    state: Snapshot,
    pending: Vec<Ticket>,

    consumer_has_stopped: bool,
    meter: Meter<'r>,
}

pub(crate) fn run<'r>(
    forest: &'r dyn Forest,
    settings: Settings<'_>,
    watcher: &'r mut dyn Watcher,
    goal: Goal<'r>,
) -> Result<Summary, SearchError> {
    let (started, signals) = (settings.clock.now(), settings.signals());
    let mut warnings = Vec::new();
    let opened = settings.checkpoint.as_ref().map(|checkpoint| {
        Store::open(checkpoint, signature(forest, &settings, &goal), &mut warnings)
    });
    let (store, saved) = opened.transpose()?.unzip();
    let saved = saved.flatten();
    let (encoder, outlet) = open_outlet(goal, &settings, saved.as_ref(), &mut warnings)?;
    warnings.iter().for_each(|warning| watcher.warning(warning));
    listen(watcher, &signals);
    let (is_new, mut walker) = (saved.is_none(), None);
    let mut state = match (saved, settings.shard) {
        (Some(saved), _) => saved,
        (None, None) => Snapshot { pending: vec![Piece::default()], ..Snapshot::default() },
        (None, Some(shard)) => {
            let walker = walker.insert(Walker::new(forest.cursor()));
            match plan(walker, shard, &signals, || listen(watcher, &signals))? {
                Some(plan) => {
                    Snapshot { pending: plan.pieces, plan: plan.hash, ..Snapshot::default() }
                }
                None => {
                    let seconds = settings.clock.since(started).as_secs_f64();
                    let nothing = Summary::known(Count::default(), stop_status(&signals), seconds);
                    return Ok(Summary { shard: Some(shard), ..nothing });
                }
            }
        }
    };
    let room =
        encoder.map(|_| ROOM_A_THREAD.saturating_mul(settings.thread_count()).min(MOST_ROOM));
    let queue = Queue::new(std::mem::take(&mut state.pending), room);
    let meter = Meter::new(
        forest,
        settings.clock.clone(),
        settings.seed,
        state.work.tree_size(),
        state.fraction,
        settings.shard.is_none(),
    );
    let divisor = NonZeroU32::new(forest.divisor()).unwrap_or(NonZeroU32::MIN);
    let (pending, consumer_has_stopped) = (queue.pending(), false);
    let mut run = Run {
        forest,
        settings,
        watcher,
        started,
        divisor,
        outlet,
        store,
        state,
        pending,
        consumer_has_stopped,
        meter,
    };
    let was_over = !is_new && run.is_over();
    if is_new {
        // A checkpoint that cannot be written should fail now, not after the first hour.
        run.save()?;
    }
    let orders = Orders {
        forest,
        encoder,
        budget: run.job_budget(encoder.is_some()),
        started: signals.clock.now(),
        age_divisor: if run.watcher.wants_progress() { 32 } else { 2 },
    };
    let walker = run.search(&Crew::new(orders, &signals, queue), walker)?;
    run.meter.adopt(walker);
    run.finish(&signals, was_over)
}

fn listen(watcher: &mut dyn Watcher, signals: &Signals<'_>) {
    signals.is_called_off.fetch_or(watcher.should_stop(), Relaxed);
}

fn stop_status(signals: &Signals<'_>) -> Status {
    if signals.is_interrupted() { Status::Interrupted } else { Status::Timeout }
}

impl<'r> Run<'r, '_> {
    fn job_budget(&self, lists_solutions: bool) -> Budget {
        let is_watched = lists_solutions || self.watcher.wants_progress();
        let longest = if is_watched { LONGEST_WATCHED_JOB } else { LONGEST_JOB };
        let until_save =
            self.settings.checkpoint.as_ref().map(|checkpoint| checkpoint.interval / 2);
        let raw_limit = |limit| u128::from(limit) * u128::from(self.divisor.get());
        Budget {
            time: until_save.map_or(longest, |time| time.min(longest)),
            nodes: self.settings.job_nodes.unwrap_or(u64::MAX),
            solutions: self.settings.limit.map_or(u128::MAX, raw_limit),
            is_sample: false,
        }
    }

    /// Runs the crew until the search ends, and returns one of its walkers.
    fn search(
        &mut self,
        crew: &Crew<'_, 'r>,
        mut walker: Option<Walker<'r>>,
    ) -> Result<Option<Walker<'r>>, SearchError> {
        let first = if self.is_over() || crew.signals.should_stop() {
            None
        } else {
            crew.lock().queue.take()
        };
        if let Some(ticket) = first {
            let walker = walker.get_or_insert_with(|| Walker::new(self.forest.cursor()));
            // Not even a leaf that cannot pause may keep this thread from its watcher for long.
            crew.do_job(walker, &ticket, &crew.signals.for_at_most(HEARTBEAT));
            self.collect(crew)?;
        }
        if self.is_over() || crew.signals.should_stop() {
            return Ok(walker);
        }
        thread::scope(|scope| {
            let _stop = StopOnDrop(crew);
            let mut own_walker = Some(&mut walker);
            for _ in 0..self.settings.thread_count() {
                let given = own_walker.take();
                let work = move || crew.work(given.unwrap_or(&mut None));
                let worker = thread::Builder::new().name("dlx worker".to_owned());
                worker.spawn_scoped(scope, work).map_err(SearchError::Thread)?;
            }
            self.watch(crew)
        })?;
        self.collect(crew)?;
        Ok(walker)
    }

    fn watch(&mut self, crew: &Crew<'_, 'r>) -> Result<(), SearchError> {
        let clock = &crew.signals.clock;
        let (mut reported, mut saved) = (clock.now(), clock.now());
        let save_interval = self.settings.checkpoint.as_ref().map_or(Duration::MAX, |c| c.interval);
        while !self.is_over() && !crew.signals.should_stop() {
            // Early reports come faster, so that even a short run shows movement.
            let report_interval = REPORT_INTERVAL.min(clock.since(self.started) / 2);
            crew.wait_for_news(HEARTBEAT.min(save_interval).min(report_interval));
            listen(self.watcher, crew.signals);
            self.collect(crew)?;
            if self.is_over() {
                break;
            }
            if self.watcher.wants_progress() && clock.since(reported) >= report_interval {
                reported = clock.now();
                self.meter.read(self.state.work.tree_size(), &self.pending, crew.signals);
                self.report(self.meter.seconds_left());
            }
            if clock.since(saved) >= save_interval {
                self.save()?;
                saved = clock.now();
            }
        }
        Ok(())
    }

    fn collect(&mut self, crew: &Crew<'_, 'r>) -> Result<(), SearchError> {
        let (chunks, pending) = crew.collect()?;
        self.pending = pending;
        for mut chunk in chunks {
            self.deliver(&mut chunk)?;
            crew.recycle(chunk.bytes);
        }
        Ok(())
    }

    fn deliver(&mut self, Chunk { work, bytes, ends }: &mut Chunk) -> Result<(), SearchError> {
        if self.is_at_limit() {
            return Ok(());
        }
        let delivered = self.count().to_u64().unwrap_or(u64::MAX);
        let wanted = self.settings.limit.map_or(u64::MAX, |limit| limit - delivered);
        if let Some(&end) = usize::try_from(wanted - 1).ok().and_then(|last| ends.get(last)) {
            bytes.truncate(end);
        }
        if let ControlFlow::Break(used) = self.outlet.deliver(bytes)? {
            *work.tally.slot_mut(0) = used.into();
            self.consumer_has_stopped = true;
        }
        self.state.work.merge(work);
        Ok(())
    }

    fn count(&self) -> Count {
        let count = self.state.work.tally.get(0).divided_by(self.divisor);
        match self.settings.limit {
            Some(limit) => count.min(limit.into()),
            None => count,
        }
    }

    fn is_at_limit(&self) -> bool {
        self.consumer_has_stopped
            || self.settings.limit.is_some_and(|limit| self.count() == u128::from(limit))
    }

    fn is_over(&self) -> bool {
        self.pending.is_empty() || self.is_at_limit()
    }

    fn seconds(&self) -> f64 {
        self.state.seconds + self.settings.clock.since(self.started).as_secs_f64()
    }

    fn report(&mut self, eta: Option<f64>) {
        let (fraction, nodes) = (self.meter.fraction, self.state.work.nodes.into());
        let progress =
            Progress { fraction, count: self.count(), nodes, elapsed: self.seconds(), eta };
        if self.watcher.wants_progress() {
            self.watcher.progress(&progress);
        }
    }

    fn save(&mut self) -> Result<(), SearchError> {
        if self.store.is_none() {
            return Ok(());
        }
        let pending = if self.is_over() { &[] } else { &self.pending[..] };
        let snapshot = Snapshot {
            work: self.state.work.clone(),
            seconds: self.seconds(),
            fraction: self.meter.fraction,
            plan: self.state.plan,
            output: self.outlet.sync()?,
            pending: pending.iter().map(|ticket| Piece::clone(&ticket.piece)).collect(),
        };
        if let Some(store) = &mut self.store
            && let Some(warning) = store.save(&snapshot)?
        {
            self.watcher.warning(&warning);
        }
        Ok(())
    }

    fn finish(mut self, signals: &Signals<'_>, was_over: bool) -> Result<Summary, SearchError> {
        let status = if self.is_at_limit() {
            Status::Limit
        } else if self.pending.is_empty() {
            Status::Complete
        } else {
            stop_status(signals)
        };
        if status == Status::Complete {
            self.meter.fraction = 1.0;
        } else {
            // The run's own signals have been raised, and would stop this at once.
            let unraised = Signals { clock: signals.clock.clone(), ..Signals::default() };
            let briefly = unraised.for_at_most(HEARTBEAT);
            self.meter.read(self.state.work.tree_size(), &self.pending, &briefly);
        }
        if !was_over {
            self.save()?;
        }
        self.report(if self.is_over() { Some(0.0) } else { self.meter.seconds_left() });
        if let Some(store) = self.store.take().filter(|_| self.is_over()) {
            store.remove_lock();
        }
        let raw = &self.state.work.tally;
        Ok(Summary {
            count: self.count(),
            status,
            fraction: self.meter.fraction,
            nodes: self.state.work.nodes.into(),
            seconds: if was_over { self.state.seconds } else { self.seconds() },
            shard: self.settings.shard,
            part: self.settings.shard.map(|_| Part {
                format: Part::FORMAT,
                identity: self.forest.identity(),
                plan: format!("{:016x}", self.state.plan),
                divisor: self.divisor,
                tally: raw.clone(),
            }),
            tally: raw.divided_by(self.divisor),
        })
    }
}
