//! One run, as the caller's thread sees it: start the crew, deliver results, report and save.

use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::thread;
use std::time::Duration;

use super::crew::{Crew, News, Orders, StopOnDrop};
use super::goal::{Goal, open_outlet, signature};
use super::outlet::Outlet;
use super::oversight::{REPORT_INTERVAL, listen, stop_status};
use super::queue::{Chunk, Queue};
use crate::count::Count;
use crate::driver::error::SearchError;
use crate::driver::progress::contest::{Contest, Prospect};
use crate::driver::progress::meter::{Meter, Standing};
use crate::driver::progress::pace::Effort;
use crate::driver::progress::report::{Phase, Progress};
use crate::driver::progress::scout::{self, Scout, Sighting};
use crate::driver::progress::survey::survey;
use crate::driver::settings::{Settings, cores};
use crate::driver::store::checkpoint::Store;
use crate::driver::store::snapshot::Snapshot;
use crate::driver::summary::{BY_PROOF, Part, Status, Summary};
use crate::driver::tree::dice::Dice;
use crate::driver::tree::forest::Forest;
use crate::driver::tree::job::{Budget, Signals, Work};
use crate::driver::tree::piece::{Piece, Ticket};
use crate::driver::tree::plan::plan;
use crate::driver::tree::tally::Tally;
use crate::driver::tree::walker::Walker;
use crate::driver::watcher::Watcher;

/// The longest job of a run that shows solutions or progress, and of one that shows nothing.
const LONGEST_WATCHED_JOB: Duration = Duration::from_millis(200);
const LONGEST_JOB: Duration = Duration::from_secs(5);
/// The memory for solutions that wait for earlier ones: so much a thread, up to the most.
const ROOM_A_THREAD: usize = 6 << 20;
const MOST_ROOM: usize = 256 << 20;
/// How often the caller's thread looks at the cancel flag and the clock.
const HEARTBEAT: Duration = Duration::from_millis(20);
/// The most time that an unwatched run spends at its end to learn how far it has got.
const LAST_SURVEYS: Duration = Duration::from_millis(200);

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
    meter: Meter,
    /// When the search itself began, and the work of earlier runs.
    beginning: (Duration, Work),
    /// The solutions of earlier runs that the census does not count.
    beside_census: Count,
    prospect: Prospect,
    counted_by: Option<&'static str>,
    fold_name: String,
}

pub(crate) fn run<'r>(
    forest: &'r dyn Forest,
    settings: Settings<'_>,
    watcher: &'r mut dyn Watcher,
    goal: Goal<'r>,
) -> Result<Summary, SearchError> {
    let (started, signals) = (settings.clock.now(), settings.signals());
    watcher.phase(Phase::Preparing);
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
        (None, None) => {
            let pending = settings.pieces.clone().unwrap_or_else(|| vec![Piece::default()]);
            Snapshot { pending, ..Snapshot::default() }
        }
        (None, Some(shard)) => {
            let probing =
                forest.shortcuts().structure.and_then(|structure| structure.probing_cursor());
            let walker = match probing {
                Some(cursor) => &mut Walker::new(cursor),
                None => walker.insert(Walker::new(forest.cursor())),
            };
            watcher.phase(Phase::Splitting);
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
    // One census of the whole tree is far quicker than one of each piece that an earlier run left.
    let (census_of, beside_census) = if settings.shard.is_none() && settings.pieces.is_none() {
        (vec![Piece::default()], Count::default())
    } else {
        (state.pending.clone(), state.work.tally.get(0))
    };
    let is_eager = settings.job_nodes.is_some();
    let contest = Contest::new(forest, census_of, &state.pending, encoder.is_some(), is_eager);
    let room =
        encoder.map(|_| ROOM_A_THREAD.saturating_mul(settings.thread_count()).min(MOST_ROOM));
    let queue = Queue::new(std::mem::take(&mut state.pending), room);
    let (meter, beginning) = (Meter::default(), (started, state.work.clone()));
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
        beginning,
        beside_census,
        prospect: Prospect::default(),
        counted_by: None,
        fold_name: String::new(),
    };
    let was_over = !is_new && run.is_over();
    if is_new {
        // A checkpoint that cannot be written should fail now, not after the first hour.
        run.save()?;
    }
    if !run.is_over() && !signals.should_stop() {
        walker.get_or_insert_with(|| Walker::new(forest.cursor()));
    }
    run.watcher.phase(Phase::Searching);
    run.beginning.0 = signals.clock.now();
    let orders = Orders {
        forest,
        encoder,
        budget: run.job_budget(encoder.is_some()),
        started: run.beginning.0,
        age_divisor: if run.watcher.wants_progress() { 32 } else { 2 },
        contest,
    };
    let walker = run.search(&Crew::new(orders, &signals, queue), walker)?;
    run.finish(walker, &signals, was_over)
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
            may_adapt: true,
        }
    }

    /// Runs the crew until the search ends, and returns one of its walkers.
    fn search(
        &mut self,
        crew: &Crew<'_, 'r>,
        mut walker: Option<Walker<'r>>,
    ) -> Result<Option<Walker<'r>>, SearchError> {
        let (seed, threads) = (self.settings.seed, self.settings.thread_count());
        crew.lock().scout =
            self.watcher.wants_progress().then(|| Scout::new(seed, threads, self.forest.method()));
        let first = walker
            .as_mut()
            .filter(|_| !self.is_over())
            .and_then(|w| Some((w, crew.lock().queue.take()?)));
        if let Some((walker, ticket)) = first {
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
                let standing = self.standing();
                self.meter.pace.reach(&self.pending[0].piece, standing.done);
                self.meter.read(&standing);
                self.report(self.meter.of_job, self.meter.seconds_left);
            }
            if clock.since(saved) >= save_interval {
                self.save()?;
                saved = clock.now();
            }
        }
        Ok(())
    }

    fn collect(&mut self, crew: &Crew<'_, 'r>) -> Result<(), SearchError> {
        let News { chunks, pending, counted, fold_name } = crew.collect()?;
        if let Some(name) = fold_name.filter(|_| !self.is_at_limit()) {
            (self.state.work.tally, self.fold_name) = (self.beginning.1.tally.clone(), name);
        }
        self.pending = pending;
        let sightings = std::mem::take(&mut crew.lock().sightings);
        for sighting in sightings {
            self.meter.note_changes(sighting.changes, self.standing());
            self.meter.add(sighting);
        }
        for mut chunk in chunks {
            self.deliver(&mut chunk)?;
            crew.recycle(chunk.bytes);
        }
        let contest = crew.contest();
        if let Some(mut count) = counted {
            count += &self.beside_census;
            *self.state.work.tally.slot_mut(0) = count;
            self.counted_by = contest.map(Contest::method);
        }
        let threads = self.settings.thread_count().min(cores());
        self.prospect =
            contest.map(|contest| contest.prospect().on_threads(threads)).unwrap_or_default();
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

    fn settled(&self, tally: &Tally) -> Tally {
        tally.settled(self.forest.excess_slot(), self.divisor)
    }

    fn count(&self) -> Count {
        let count = self.settled(&self.state.work.tally).get(0);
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

    fn method(&self) -> String {
        match (self.counted_by, self.forest.method()) {
            (Some(census), _) => census.to_owned(),
            (None, BY_PROOF) => BY_PROOF.to_owned(),
            (None, search) => format!("{search}{}", self.fold_name),
        }
    }

    fn seconds(&self) -> f64 {
        self.state.seconds + self.settings.clock.since(self.started).as_secs_f64()
    }

    fn standing(&self) -> Standing {
        let (clock, (began, earlier), work) =
            (&self.settings.clock, &self.beginning, &self.state.work);
        let count = self.count().to_f64();
        Standing {
            earlier_seconds: self.state.seconds,
            seconds: clock.since(self.started).as_secs_f64(),
            searching_seconds: clock.since(*began).as_secs_f64(),
            done: Effort { nodes: work.tree_size() - earlier.tree_size(), seconds: work.seconds },
            remembered_nodes: work.skipped_nodes - earlier.skipped_nodes,
            solutions: count - self.settled(&earlier.tally).get(0).to_f64(),
            wanted: self.settings.limit.map(|limit| limit as f64 - count),
            prospect: self.prospect,
        }
    }

    /// Gives a run that was not watched a share for its summary, if a moment is enough for that.
    fn survey_briefly(&mut self, walker: &mut Walker<'_>) {
        // The run's own signals have been raised, and would stop this at once.
        let unraised = Signals { clock: self.settings.clock.clone(), ..Signals::default() };
        let Standing { seconds, done: Effort { nodes: done, .. }, .. } = self.standing();
        let earned = if self.meter.has_enough_sightings() { 0.0 } else { scout::SHARE * seconds };
        let earned = Duration::from_secs_f64(earned).min(LAST_SURVEYS);
        let (briefly, began) = (unraised.for_at_most(earned.max(HEARTBEAT)), unraised.clock.now());
        let mut dice = Dice::new(self.settings.seed);
        for width in [16, 64, 256].into_iter().flat_map(|width| [width; 4]) {
            if self.meter.has_enough_sightings() && unraised.clock.since(began) >= earned {
                break;
            }
            let pieces = self.pending.iter().map(|ticket| &*ticket.piece);
            let left = survey(self.forest, walker, pieces, width, &mut dice, &briefly);
            if !left.is_finished {
                break;
            }
            self.meter.add(Sighting { done, left, width, changes: 0 });
        }
    }

    fn report(&mut self, fraction: f64, eta: Option<f64>) {
        let nodes = self.state.work.nodes.into();
        let progress = Progress {
            fraction,
            count: self.count(),
            nodes,
            elapsed: self.seconds(),
            eta,
            costs: None,
        };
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
            fraction: self.meter.of_search,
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

    fn finish(
        mut self,
        walker: Option<Walker<'_>>,
        signals: &Signals<'_>,
        was_over: bool,
    ) -> Result<Summary, SearchError> {
        let status = if self.is_at_limit() {
            Status::Limit
        } else if self.pending.is_empty() {
            Status::Complete
        } else {
            stop_status(signals)
        };
        if status == Status::Complete {
            self.meter.of_search = 1.0;
        } else if was_over {
            // It ended at its limit, and has no pieces left to go by.
            self.meter.of_search = self.state.fraction;
        } else if let Some(mut walker) = walker {
            self.survey_briefly(&mut walker);
            self.meter.read(&self.standing());
        }
        if !was_over {
            self.save()?;
        }
        if self.is_over() {
            self.report(1.0, Some(0.0));
        } else {
            self.report(self.meter.of_job, self.meter.seconds_left);
        }
        if let Some(store) = self.store.take().filter(|_| self.is_over()) {
            store.remove_lock();
        }
        let raw = &self.state.work.tally;
        Ok(Summary {
            count: self.count(),
            status,
            fraction: self.meter.of_search,
            nodes: self.state.work.nodes.into(),
            seconds: if was_over { self.state.seconds } else { self.seconds() },
            method: self.method(),
            costs: None,
            shard: self.settings.shard,
            part: self.settings.shard.map(|_| Part {
                format: Part::format_for(self.forest.excess_slot()),
                excess_slot: self.forest.excess_slot(),
                identity: self.forest.identity(),
                plan: format!("{:016x}", self.state.plan),
                divisor: self.divisor,
                tally: raw.clone(),
            }),
            tally: self.settled(raw),
        })
    }
}
