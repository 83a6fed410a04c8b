//! The settings of a search, and the ways to run it.

use std::io::Write;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::error::SearchError;
use super::progress::estimate::{Estimate, estimate};
use super::progress::report::Progress;
use super::run::goal::Goal;
use super::run::ordered::run;
use super::run::random::run_random;
use super::run::samples::run_samples;
use super::settings::{Pick, Settings, cores};
use super::store::checkpoint::Checkpoint;
use super::store::files;
use super::summary::Summary;
use super::tree::clock::Clock;
use super::tree::forest::{Forest, Listing};
use super::tree::shard::Shard;
use super::tree::sink::{Encoder, NewEncoder, for_each_encoded, word_encoder};
use super::watcher::{Callbacks, Watcher};

const MAX_THREADS: usize = 4096;
/// Listing finds this many solutions sooner than a counter may finish its first leaf.
const FEW_SOLUTIONS: u64 = 10_000;

/// A search that is ready to run. [`Problem::search`](crate::Problem::search) makes one.
///
/// It uses all cores unless told otherwise, and gives the same solutions in the same order on any
/// number of them. Callbacks run on the caller's thread, except the `format` of
/// [`write`](Self::write) and [`write_file`](Self::write_file), which runs on the workers. Since
/// a callback need not be `Send`, a search is not; an [`OwnedSearch`] is.
///
/// ```
/// use std::time::Duration;
/// use dlx_core::{Problem, Status};
///
/// let problem: Problem = "a b\na\nb\na b".parse()?;
/// let summary = problem
///     .search()
///     .threads(4)
///     .time_limit(Duration::from_secs(60))
///     .on_progress(|progress| eprintln!("{:.0}%", 100.0 * progress.fraction))
///     .count()?;
/// assert_eq!((summary.status, summary.count.to_u64()), (Status::Complete, Some(2)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a search does nothing until it is run"]
pub struct Search<'a, F, W = Callbacks<'a>> {
    pub(crate) forest: F,
    pub(crate) settings: Settings<'a>,
    pub(crate) watcher: W,
}

/// A search that borrows nothing, so that it can be stored or sent to another thread.
/// [`Problem::owned_search`](crate::Problem::owned_search) makes one. It stays `Send` with any
/// [watcher](Search::watched_by) that is.
///
/// ```
/// use std::sync::{Arc, atomic::AtomicBool};
///
/// let problem: dlx_core::Problem = "a b\na\nb\na b".parse()?;
/// let cancel = Arc::new(AtomicBool::new(false));
/// let search = problem.owned_search().watched_by(Arc::clone(&cancel));
/// drop(problem);
/// let summary = std::thread::spawn(|| search.count()).join().unwrap()?;
/// assert_eq!(summary.count, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type OwnedSearch<F, W = ()> = Search<'static, F, W>;

impl<'a, F: Forest> Search<'a, F> {
    /// A search of any [`Forest`].
    pub fn new(forest: F) -> Self {
        Self { forest, settings: Settings::default(), watcher: Callbacks(None) }
    }

    /// Calls `report` about ten times a second, more often at first, and once at the end.
    pub fn on_progress(mut self, report: impl FnMut(&Progress) + 'a) -> Self {
        self.watcher.0 = Some(Box::new(report));
        self
    }
}

impl<'a, F: Forest, W: Watcher> Search<'a, F, W> {
    /// Reports to `watcher`, in place of any earlier one and of [`on_progress`](Search::on_progress).
    pub fn watched_by<V: Watcher>(self, watcher: V) -> Search<'a, F, V> {
        Search { forest: self.forest, settings: self.settings, watcher }
    }

    /// The tree that will be searched.
    pub fn forest(&self) -> &F {
        &self.forest
    }

    /// Gives up the tree, to make it part of another forest.
    pub fn into_forest(self) -> F {
        self.forest
    }

    /// The same settings and watcher, for another tree.
    pub(crate) fn map_forest<G>(self, other: impl FnOnce(F) -> G) -> Search<'a, G, W> {
        Search { forest: other(self.forest), settings: self.settings, watcher: self.watcher }
    }

    /// Sets the number of searching threads, up to 4096. The default, 0, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Stops after exactly this many solutions. A count reports at most this many.
    pub fn limit(mut self, solutions: u64) -> Self {
        self.settings.limit = Some(solutions);
        self
    }

    /// Lists this many different solutions, or all if there are fewer, each from a search that the
    /// [seed](Self::seed) shuffles. They are varied and quick to find, but not uniform. It runs on
    /// the caller's thread, and takes no shard or checkpoint.
    ///
    /// ```
    /// let problem: dlx_core::Problem = "a b\na\nb\na b".parse()?;
    /// let summary = problem.search().random(5).seed(7).write(std::io::sink(), |_, _| {})?;
    /// assert_eq!(summary.count, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn random(mut self, solutions: u64) -> Self {
        self.settings.pick = Pick::Shuffled;
        self.limit(solutions)
    }

    /// Lists this many independent, exactly uniform draws from the solutions, so with repeats. They depend
    /// on the [seed](Self::seed) and not on the threads. It takes about as long as two counts, and no shard
    /// or checkpoint.
    ///
    /// ```
    /// let problem: dlx_core::Problem = "a b\na\nb\na b".parse()?;
    /// let summary = problem.search().sample(5).seed(7).write(std::io::sink(), |_, _| {})?;
    /// assert_eq!(summary.count, 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sample(mut self, draws: u64) -> Self {
        self.settings.pick = Pick::Uniform;
        self.limit(draws)
    }

    /// Stops after this long.
    pub fn time_limit(mut self, time: Duration) -> Self {
        self.settings.time_limit = Some(time);
        self
    }

    /// Stops soon after `flag` becomes true, as a signal handler or another thread may make it.
    pub fn cancel_on(mut self, flag: &'a AtomicBool) -> Self {
        self.settings.cancel = Some(flag);
        self
    }

    /// Saves the search as it goes, and resumes it if the checkpoint exists. It works with
    /// [`count`](Self::count) and [`write_file`](Self::write_file).
    pub fn checkpoint(mut self, checkpoint: Checkpoint) -> Self {
        self.settings.checkpoint = Some(checkpoint);
        self
    }

    /// Searches one part of the tree. [`merge`](crate::merge) adds up the parts' summaries.
    pub fn shard(mut self, shard: Shard) -> Self {
        self.settings.shard = Some(shard);
        self
    }

    /// Seeds random solutions, and the samples behind estimates and progress. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Sets the clock behind time limits, progress and the time between saves, so that a test need
    /// not wait for them. `now` gives the time since any fixed moment, and is called on every thread.
    pub fn clock(mut self, now: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        self.settings.clock = Clock::new(now);
        self
    }

    /// Counts the solutions.
    pub fn count(mut self) -> Result<Summary, SearchError> {
        if self.settings.pick != Pick::First {
            return Err(SearchError::Settings("random solutions are listed, not counted"));
        }
        self.prepare()?;
        // A checkpoint names its forest, which therefore must not depend on tuning.
        let wants_few = self.settings.limit.is_some_and(|limit| limit <= FEW_SOLUTIONS)
            && self.settings.checkpoint.is_none();
        // Until a counter has taken off its excess, it may seem to be at a limit that it never reaches.
        let may_overshoot =
            |counter: &dyn Forest| counter.excess_slot().is_some() && self.settings.limit.is_some();
        let counter =
            self.forest.counter().filter(|&counter| !wants_few && !may_overshoot(counter));
        run(counter.unwrap_or(&self.forest), self.settings, &mut self.watcher, Goal::Count)
    }

    /// Guesses, in a second or two, what [`count`](Self::count) would find and how long it would take.
    pub fn estimate(self) -> Result<Estimate, SearchError> {
        self.estimate_of(self.forest.counter().unwrap_or(&self.forest), None)
    }

    fn estimate_of(
        &self,
        forest: &dyn Forest,
        encoder: Option<&NewEncoder<'_>>,
    ) -> Result<Estimate, SearchError> {
        self.validate()?;
        let Settings { limit, shard, ref checkpoint, seed, .. } = self.settings;
        if limit.is_some() || shard.is_some() || checkpoint.is_some() {
            return Err(SearchError::Settings("an estimate takes no limit, shard or checkpoint"));
        }
        let threads = self.settings.thread_count().min(cores());
        estimate(forest, encoder, seed, threads, &self.settings.signals())
    }

    /// Checks the settings, and keeps to the tree that any stored work belongs to.
    fn prepare(&mut self) -> Result<(), SearchError> {
        self.validate()?;
        let saved = self.settings.checkpoint.as_ref().and_then(Checkpoint::saved_split);
        if self.settings.shard.is_some() || saved.is_some() {
            self.forest.fit_stored_work(saved.as_deref());
        }
        Ok(())
    }

    pub(crate) fn validate(&self) -> Result<(), SearchError> {
        let is_stored = self.settings.checkpoint.is_some() || self.settings.shard.is_some();
        if let Some(refusal) = self.forest.refusal_to_store().filter(|_| is_stored) {
            return Err(SearchError::Settings(refusal));
        }
        if self.settings.pick == Pick::Uniform && !self.forest.is_repeatable() {
            return Err(SearchError::Settings(
                "a rule that learns cannot draw the same samples twice; use another",
            ));
        }
        if self.settings.pick != Pick::First && self.settings.checkpoint.is_some() {
            return Err(SearchError::Settings("random solutions take no checkpoint"));
        }
        if self.settings.limit.is_some() && self.settings.shard.is_some() {
            return Err(SearchError::Settings(
                "a shard takes no limit, since its parts would not add up",
            ));
        }
        if self.settings.threads > MAX_THREADS {
            return Err(SearchError::Settings("a search takes at most 4096 threads"));
        }
        self.forest.validate()
    }
}

impl<F: Listing, W: Watcher> Search<'_, F, W> {
    /// Shows each solution to `visit`, in order, until it breaks.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let problem: dlx_core::Problem = "a b\na\nb\na b".parse()?;
    /// let mut sizes = Vec::new();
    /// problem.search().for_each(|cover| {
    ///     sizes.push(cover.options().len());
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(sizes, [2, 1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn for_each(
        mut self,
        mut visit: impl FnMut(&F::Solution) -> ControlFlow<()>,
    ) -> Result<Summary, SearchError> {
        self.prepare_unsaved()?;
        let (new_encoder, mut solution) = (word_encoder, F::Solution::default());
        let mut consume = |bytes: &[u8]| {
            Ok(for_each_encoded(bytes, |words| {
                self.forest.decode(words, &mut solution);
                visit(&solution)
            }))
        };
        list(
            &self.forest,
            self.settings,
            &mut self.watcher,
            Goal::Consume(&new_encoder, &mut consume),
        )
    }

    /// Writes the solutions to `output`, in order. `format` appends one to a buffer.
    ///
    /// Writes are large and end on a whole solution, so `output` needs no buffer of its own.
    pub fn write(
        mut self,
        mut output: impl Write,
        format: impl Fn(&F::Solution, &mut Vec<u8>) + Sync,
    ) -> Result<Summary, SearchError> {
        self.prepare_unsaved()?;
        let mut consume = |bytes: &[u8]| {
            output.write_all(bytes).and_then(|()| output.flush()).map(ControlFlow::Continue)
        };
        let new_encoder = || encoder(&self.forest, &format);
        list(
            &self.forest,
            self.settings,
            &mut self.watcher,
            Goal::Consume(&new_encoder, &mut consume),
        )
    }

    /// Like [`write`](Self::write), to a file that is replaced, or continued from a checkpoint.
    pub fn write_file(
        mut self,
        path: impl AsRef<Path>,
        format: impl Fn(&F::Solution, &mut Vec<u8>) + Sync,
    ) -> Result<Summary, SearchError> {
        self.prepare()?;
        for file in self.settings.checkpoint.iter().flat_map(Checkpoint::files) {
            files::ensure_distinct(&[("the output", path.as_ref()), ("the checkpoint", &file)])?;
        }
        let new_encoder = || encoder(&self.forest, &format);
        list(
            &self.forest,
            self.settings,
            &mut self.watcher,
            Goal::WriteFile(&new_encoder, path.as_ref()),
        )
    }

    /// Like [`estimate`](Self::estimate), for listing every solution through `format`.
    pub fn estimate_listing(
        self,
        format: impl Fn(&F::Solution, &mut Vec<u8>) + Sync,
    ) -> Result<Estimate, SearchError> {
        self.estimate_of(&self.forest, Some(&|| encoder(&self.forest, &format)))
    }

    fn prepare_unsaved(&mut self) -> Result<(), SearchError> {
        if self.settings.checkpoint.is_some() {
            return Err(SearchError::Settings(
                "to be resumed, solutions must be written to a file",
            ));
        }
        self.prepare()
    }
}

fn list<'r>(
    forest: &'r dyn Forest,
    settings: Settings<'_>,
    watcher: &'r mut dyn Watcher,
    goal: Goal<'r>,
) -> Result<Summary, SearchError> {
    match settings.pick {
        Pick::First => run(forest, settings, watcher, goal),
        Pick::Shuffled => run_random(forest, settings, watcher, goal),
        Pick::Uniform => run_samples(forest, settings, watcher, goal),
    }
}

fn encoder<'e, F: Listing>(
    forest: &'e F,
    format: &'e impl Fn(&F::Solution, &mut Vec<u8>),
) -> Encoder<'e> {
    let mut solution = F::Solution::default();
    Box::new(move |words, bytes| {
        forest.decode(words, &mut solution);
        format(&solution, bytes);
    })
}
