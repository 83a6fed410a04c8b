//! The settings of a search, and the ways to run it.

use std::io::Write;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::checkpoint::Checkpoint;
use super::crew::{Encoder, NewEncoder};
use super::error::{SearchError, Warning};
use super::estimate::{Estimate, estimate};
use super::files;
use super::forest::{Forest, Listing};
use super::goal::Goal;
use super::job::Signals;
use super::progress::Progress;
use super::run::run;
use super::shard::Shard;
use super::summary::Summary;

const MAX_THREADS: usize = 4096;
/// Listing finds this many solutions sooner than a counter may finish its first leaf.
const FEW_SOLUTIONS: u64 = 10_000;

type OnProgress<'a> = Box<dyn FnMut(&Progress) + 'a>;

pub(crate) struct Settings<'a> {
    /// 0 for all cores.
    threads: usize,
    time_limit: Option<Duration>,
    cancel: Option<&'a AtomicBool>,
    pub limit: Option<u64>,
    pub on_progress: Option<OnProgress<'a>>,
    pub on_warning: Box<dyn FnMut(&Warning) + 'a>,
    pub progress_interval: Duration,
    pub checkpoint: Option<Checkpoint>,
    pub shard: Option<Shard>,
    pub seed: u64,
    /// The most nodes in one job. Tests make it tiny, so that every pause and split is exercised.
    pub job_nodes: u64,
}

impl<'a> Settings<'a> {
    pub fn thread_count(&self) -> usize {
        if self.threads == 0 { cores() } else { self.threads }
    }

    /// Starts the time limit's clock.
    pub(super) fn signals(&self) -> Signals<'a> {
        let deadline = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Signals { cancel: self.cancel, deadline, ..Signals::default() }
    }
}

fn cores() -> usize {
    // Asking reads several files, which would be most of the time of a small search.
    static CORES: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get))
}

/// A search that is ready to run. [`Problem::search`](crate::Problem::search) makes one.
///
/// It uses all cores unless told otherwise, and gives the same solutions in the same order on any
/// number of them. Callbacks run on the caller's thread, except the `format` of
/// [`write`](Self::write) and [`write_file`](Self::write_file), which runs on the workers. Since
/// a callback need not be `Send`, a search is not: make it on the thread that will run it.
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
pub struct Search<'a, F> {
    pub(crate) forest: F,
    pub(crate) settings: Settings<'a>,
}

impl<'a, F: Forest> Search<'a, F> {
    /// A search of any [`Forest`].
    pub fn new(forest: F) -> Self {
        let settings = Settings {
            threads: 0,
            time_limit: None,
            cancel: None,
            limit: None,
            on_progress: None,
            on_warning: Box::new(|_| {}),
            progress_interval: Duration::from_millis(100),
            checkpoint: None,
            shard: None,
            seed: 0,
            job_nodes: u64::MAX,
        };
        Self { forest, settings }
    }

    /// The tree that will be searched.
    pub fn forest(&self) -> &F {
        &self.forest
    }

    /// Gives up the tree, to make it part of another forest.
    pub fn into_forest(self) -> F {
        self.forest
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

    /// Calls `report` about ten times a second, more often at first, and once at the end.
    pub fn on_progress(mut self, report: impl FnMut(&Progress) + 'a) -> Self {
        self.settings.on_progress = Some(Box::new(report));
        self
    }

    /// Calls `warn` when the run has to do without a safeguard.
    pub fn on_warning(mut self, warn: impl FnMut(&Warning) + 'a) -> Self {
        self.settings.on_warning = Box::new(warn);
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

    /// Seeds the probes behind estimates and progress. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Counts the solutions.
    pub fn count(self) -> Result<Summary, SearchError> {
        self.validate()?;
        // A checkpoint names its forest, which therefore must not depend on tuning.
        let wants_few = self.settings.limit.is_some_and(|limit| limit <= FEW_SOLUTIONS)
            && self.settings.checkpoint.is_none();
        let counter = self.forest.counter().filter(|_| !wants_few);
        run(counter.unwrap_or(&self.forest), self.settings, Goal::Count)
    }

    /// Guesses, in a second or two, what [`count`](Self::count) would find and how long it would take.
    pub fn estimate(self) -> Result<Estimate, SearchError> {
        self.sample(self.forest.counter().unwrap_or(&self.forest), None)
    }

    fn sample(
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

    fn validate(&self) -> Result<(), SearchError> {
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

impl<F: Listing> Search<'_, F> {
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
        self,
        mut visit: impl FnMut(&F::Solution) -> ControlFlow<()>,
    ) -> Result<Summary, SearchError> {
        self.validate_unsaved()?;
        let new_encoder = || -> Encoder<'_> {
            Box::new(|words, bytes| {
                bytes.extend((words.len() as u32).to_ne_bytes());
                bytes.extend(words.iter().flat_map(|word| word.to_ne_bytes()));
            })
        };
        let (mut solution, mut words) = (F::Solution::default(), Vec::new());
        let mut consume = |bytes: &[u8]| {
            let mut stream = bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word));
            let mut used = 0;
            while let Some(length) = stream.next() {
                words.clear();
                words.extend(stream.by_ref().take(length as usize));
                self.forest.decode(&words, &mut solution);
                used += 1;
                if visit(&solution).is_break() {
                    return Ok(ControlFlow::Break(used));
                }
            }
            Ok(ControlFlow::Continue(()))
        };
        run(&self.forest, self.settings, Goal::Consume(&new_encoder, &mut consume))
    }

    /// Writes the solutions to `output`, in order. `format` appends one to a buffer.
    ///
    /// Writes are large and end on a whole solution, so `output` needs no buffer of its own.
    pub fn write(
        self,
        mut output: impl Write,
        format: impl Fn(&F::Solution, &mut Vec<u8>) + Sync,
    ) -> Result<Summary, SearchError> {
        self.validate_unsaved()?;
        let mut consume = |bytes: &[u8]| {
            output.write_all(bytes).and_then(|()| output.flush()).map(ControlFlow::Continue)
        };
        let new_encoder = || encoder(&self.forest, &format);
        run(&self.forest, self.settings, Goal::Consume(&new_encoder, &mut consume))
    }

    /// Like [`write`](Self::write), to a file that is replaced, or continued from a checkpoint.
    pub fn write_file(
        self,
        path: impl AsRef<Path>,
        format: impl Fn(&F::Solution, &mut Vec<u8>) + Sync,
    ) -> Result<Summary, SearchError> {
        self.validate()?;
        for file in self.settings.checkpoint.iter().flat_map(Checkpoint::files) {
            files::ensure_distinct(&[("the output", path.as_ref()), ("the checkpoint", &file)])?;
        }
        let new_encoder = || encoder(&self.forest, &format);
        run(&self.forest, self.settings, Goal::WriteFile(&new_encoder, path.as_ref()))
    }

    /// Like [`estimate`](Self::estimate), for listing every solution through `format`.
    pub fn estimate_listing(
        self,
        format: impl Fn(&F::Solution, &mut Vec<u8>) + Sync,
    ) -> Result<Estimate, SearchError> {
        self.sample(&self.forest, Some(&|| encoder(&self.forest, &format)))
    }

    fn validate_unsaved(&self) -> Result<(), SearchError> {
        if self.settings.checkpoint.is_some() {
            return Err(SearchError::Settings(
                "to be resumed, solutions must be written to a file",
            ));
        }
        self.validate()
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
