//! The settings of a search, and the ways to run it.

use std::cell::RefCell;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::progress::estimate::{Estimate, estimate};
use super::progress::report::{Phase, Progress};
use super::run::output::Output;
use super::run::oversight::{HEARTBEAT, listen};
use super::run::samples::run_samples;
use super::run::supervisor::run;
use super::settings::{Settings, cores};
use super::store::checkpoint::Checkpoint;
use super::store::files;
use super::summary::Summary;
use super::watcher::{Callbacks, Watcher};
use crate::effort::budget::Budget;
use crate::effort::signals::{Clock, Signals};
use crate::error::SearchError;
use crate::question::{Goal, Question, Term};
use crate::tree::forest::{Forest, Listing, Preparation};
use crate::tree::shard::Shard;
use crate::tree::sink::{Encoder, for_each_encoded, word_encoder};

const MAX_THREADS: usize = 4096;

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
    #[doc(hidden)]
    pub fn forest(&self) -> &F {
        &self.forest
    }

    /// Gives up the tree, to make it part of another forest.
    #[doc(hidden)]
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

    /// Sets the whole question at once, in place of every earlier part of it. With [`Goal::Count`], the calls
    /// that list solutions only count them.
    pub fn ask(mut self, question: Question) -> Self {
        self.settings.question = question;
        self
    }

    /// Lists any one solution, by whichever method finds it first. On several threads that may vary.
    ///
    /// ```
    /// let problem: dlx_core::Problem = "a b\na\nb\na b".parse()?;
    /// assert_eq!(problem.search().one().write(std::io::sink(), |_, _| {})?.count, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn one(mut self) -> Self {
        self.settings.question.goal = Goal::One;
        self
    }

    /// Stops after exactly this many solutions. A count reports at most this many.
    pub fn limit(mut self, solutions: u64) -> Self {
        self.settings.question.limit = Some(solutions);
        self
    }

    /// Lists this many different solutions, or all if there are fewer, each from a search that the
    /// [seed](Self::seed) shuffles. They are varied and quick to find, but not uniform. It runs on
    /// one thread, and takes no shard or checkpoint.
    ///
    /// ```
    /// let problem: dlx_core::Problem = "a b\na\nb\na b".parse()?;
    /// let summary = problem.search().random(5).seed(7).write(std::io::sink(), |_, _| {})?;
    /// assert_eq!(summary.count, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn random(mut self, solutions: u64) -> Self {
        self.settings.question.goal = Goal::Random(solutions);
        self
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
        self.settings.question.goal = Goal::Sample(draws);
        self
    }

    /// Limits all that grows beyond the problem itself, for all threads together. The default is 1 GiB. Either is
    /// lowered if the process has no room for it. A method that needs more gives way to the others, and a search
    /// that must hold more solutions ends with [`Status::Memory`](crate::Status::Memory).
    pub fn memory(mut self, bytes: usize) -> Self {
        self.settings.memory = Some(bytes);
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

    /// Saves the search as it goes, and resumes it if the checkpoint exists. It works with
    /// [`count`](Self::count), [`marginals`](Self::marginals), [`write_file`](Self::write_file) and [`cheapest`](Search::cheapest).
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
    pub fn count(self) -> Result<Summary, SearchError> {
        self.tally(Term::Count, Goal::Count)
    }

    /// Counts the solutions, and how many of them have each option. That takes a few times as long as a count, and
    /// may be far quicker than a listing.
    ///
    /// ```
    /// let problem: dlx_core::Problem = "a b c\na\nb\na b\nc".parse()?;
    /// let summary = problem.search().marginals()?;
    /// assert_eq!(summary.count, 2);
    /// assert_eq!(summary.marginals.unwrap(), [1, 1, 1, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn marginals(self) -> Result<Summary, SearchError> {
        self.tally(Term::Marginals, Goal::Marginals)
    }

    fn tally(mut self, term: Term, goal: Goal) -> Result<Summary, SearchError> {
        self.check(Some(term))?;
        self.settings.question.goal = goal;
        let signals = self.prepare()?;
        run(&self.forest, &self.settings, &signals, &mut self.watcher, Output::None)
    }

    /// Guesses, in a second or two, what [`count`](Self::count) would find and how long it would take.
    pub fn estimate(mut self) -> Result<Estimate, SearchError> {
        self.check(Some(Term::Estimate))?;
        self.settings.question.goal = Goal::Count;
        let (signals, threads) = (self.prepare()?, self.settings.thread_count().min(cores()));
        estimate(
            self.forest.counter().unwrap_or(&self.forest),
            None,
            self.settings.seed,
            threads,
            &signals,
        )
    }

    /// Refuses settings that make no sense, by themselves or beside the term of the call that runs them.
    pub(crate) fn check(&self, call: Option<Term>) -> Result<(), SearchError> {
        Term::check(&Vec::from_iter(self.settings.terms().into_iter().chain(call)))?;
        let refusal = match self.settings.question.goal {
            Goal::Sample(_) if !self.forest.is_repeatable() => {
                "a rule that learns cannot draw the same samples twice; use another"
            }
            Goal::Cheapest(0) => "a search for the cheapest must be for at least one",
            _ if self.settings.threads > MAX_THREADS => "a search takes at most 4096 threads",
            _ => return self.forest.validate(),
        };
        Err(SearchError::Settings(refusal))
    }

    /// Starts the clock, and makes the forest the tree of the question and of any stored work.
    fn prepare(&mut self) -> Result<Signals<'a>, SearchError> {
        let signals = self.settings.signals();
        self.watcher.phase(Phase::Preparing);
        self.forest.fit_goal(self.settings.question.goal)?;
        let saved = self.settings.checkpoint.as_ref().and_then(Checkpoint::heading);
        if self.settings.shard.is_some() || saved.is_some() {
            self.forest.fit_stored_work(saved.as_ref().map(|saved| &*saved.split));
        }
        let watcher = RefCell::new((&mut self.watcher, signals.began));
        let heartbeat = &|| {
            let (watcher, asked) = &mut *watcher.borrow_mut();
            if signals.clock.since(*asked) >= HEARTBEAT {
                *asked = signals.clock.now();
                listen(*watcher, &signals);
            }
        };
        let (question, budget) = (&self.settings.question, &Budget::endless(&signals));
        let recipe = saved.as_ref().map_or("", |saved| &saved.recipe);
        self.forest.prepare(&Preparation { question, budget, recipe, heartbeat })?;
        Ok(signals)
    }
}

impl<'a, F: Listing, W: Watcher> Search<'a, F, W> {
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
        let signals = self.prepare_unsaved()?;
        let (new_encoder, mut solution) = (word_encoder, F::Solution::default());
        let mut consume = |bytes: &[u8]| {
            Ok(for_each_encoded(bytes, |words| {
                self.forest.decode(words, &mut solution);
                visit(&solution)
            }))
        };
        list(
            &self.forest,
            &self.settings,
            &signals,
            &mut self.watcher,
            Output::Consume(&new_encoder, &mut consume),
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
        let signals = self.prepare_unsaved()?;
        let mut consume = |bytes: &[u8]| {
            output.write_all(bytes).and_then(|()| output.flush()).map(ControlFlow::Continue)
        };
        let new_encoder = || encoder(&self.forest, &format);
        list(
            &self.forest,
            &self.settings,
            &signals,
            &mut self.watcher,
            Output::Consume(&new_encoder, &mut consume),
        )
    }

    /// Like [`write`](Self::write), to a file that is replaced, or continued from a checkpoint.
    pub fn write_file(
        mut self,
        path: impl AsRef<Path>,
        format: impl Fn(&F::Solution, &mut Vec<u8>) + Sync,
    ) -> Result<Summary, SearchError> {
        self.check(None)?;
        for file in self.settings.checkpoint.iter().flat_map(Checkpoint::files) {
            files::ensure_distinct(&[("the output", path.as_ref()), ("the checkpoint", &file)])?;
        }
        let signals = self.prepare()?;
        let new_encoder = || encoder(&self.forest, &format);
        list(
            &self.forest,
            &self.settings,
            &signals,
            &mut self.watcher,
            Output::WriteFile(&new_encoder, path.as_ref()),
        )
    }

    /// Like [`estimate`](Self::estimate), for listing every solution through `format`.
    pub fn estimate_listing(
        mut self,
        format: impl Fn(&F::Solution, &mut Vec<u8>) + Sync,
    ) -> Result<Estimate, SearchError> {
        if self.settings.question.goal == Goal::Count {
            return self.estimate();
        }
        self.check(Some(Term::Estimate))?;
        let (signals, threads) = (self.prepare()?, self.settings.thread_count().min(cores()));
        estimate(
            &self.forest,
            Some(&|| encoder(&self.forest, &format)),
            self.settings.seed,
            threads,
            &signals,
        )
    }

    fn prepare_unsaved(&mut self) -> Result<Signals<'a>, SearchError> {
        self.check(None)?;
        if self.settings.checkpoint.is_some() && self.settings.question.goal == Goal::List {
            return Err(SearchError::Settings(
                "to be resumed, solutions must be written to a file",
            ));
        }
        self.prepare()
    }
}

fn list<'r>(
    forest: &'r dyn Forest,
    settings: &Settings<'_>,
    signals: &Signals<'_>,
    watcher: &mut dyn Watcher,
    output: Output<'r>,
) -> Result<Summary, SearchError> {
    match settings.question.goal {
        Goal::Count | Goal::Marginals => run(forest, settings, signals, watcher, Output::None),
        Goal::Sample(draws) => run_samples(forest, draws, settings, signals, watcher, output),
        _ => run(forest, settings, signals, watcher, output),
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
