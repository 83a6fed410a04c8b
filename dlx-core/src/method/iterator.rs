//! A lazy iterator over the solutions.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::task::Poll;
use std::time::{Duration, Instant};

use super::cover::Cover;
use super::exact_cover::ExactCover;
use super::observed::{Event, Observed};
use crate::driver::error::SearchError;
use crate::driver::search::Search;
use crate::driver::tree::forest::{Cursor, Forest, Listing};
use crate::driver::tree::job::{Budget, Job, Signals, Taken};
use crate::driver::tree::piece::Piece;
use crate::driver::tree::walker::Walker;
use crate::driver::watcher::Watcher;
use crate::model::problem::Problem;

/// A batch ends once its solutions hold this many options.
const MOST_AHEAD: usize = 1 << 18;
/// A batch may take as long as all before it did, within these bounds.
const SHORTEST_AHEAD: Duration = Duration::from_micros(200);
const LONGEST_AHEAD: Duration = Duration::from_millis(50);

impl<I> Problem<I> {
    /// The solutions, one at a time.
    ///
    /// ```
    /// let problem: dlx_core::Problem = "a b\na\nb\na b".parse()?;
    /// let covers: Vec<_> = problem.covers().collect();
    /// assert_eq!(covers[0].options(), [0, 1]);
    /// assert_eq!(covers[1].options(), [2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn covers(&self) -> Covers {
        Covers::new(self.search().forest)
    }
}

impl<W: Watcher> Search<'_, ExactCover, W> {
    /// The solutions, one at a time. Of the settings, only the givens, the branching rule, the
    /// engine and the back end change anything. A rule that learns always runs on the links.
    pub fn covers(self) -> Result<Covers, SearchError> {
        self.forest.validate()?;
        Ok(Covers::new(self.forest))
    }
}

/// The solutions of a problem, found on the caller's thread in the same order as by a [`Search`].
///
/// It looks for the first solution alone, and then for ever more at a time.
pub struct Covers {
    forest: ExactCover,
    /// Never locked. A cursor is only `Send`, and this keeps the iterator `Sync`.
    source: Mutex<Source>,
}

enum Source {
    /// Nothing has been asked for yet.
    Fresh,
    Batches(Batches),
    /// Once one step is observed, all are taken one at a time.
    Observed(Box<Observed>),
    Exhausted,
}

impl Covers {
    fn new(forest: ExactCover) -> Self {
        Self { forest, source: Mutex::new(Source::Fresh) }
    }

    /// Like [`next`](Iterator::next), and shows `observe` each step on the way. If it breaks,
    /// this returns `None`, and the next call goes on from there.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use dlx_core::{Event, Problem};
    ///
    /// let problem: Problem = "a b\na\nb".parse()?;
    /// let mut events = Vec::new();
    /// problem.covers().next_observed(|event| ControlFlow::Continue(events.push(event)));
    /// assert_eq!(events, [Event::Choose(0), Event::Choose(1)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn next_observed(
        &mut self,
        observe: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Option<Cover> {
        let source = self.source.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Source::Fresh | Source::Batches(_) = source {
            let after = if let Source::Batches(batches) = source {
                batches.latest().map(<[u32]>::to_vec)
            } else {
                None
            };
            *source = Source::Observed(Box::new(Observed::new(self.forest.links()?, after)));
        }
        let Source::Observed(observed) = source else { return None };
        observed.next(observe).map(|options| cover_of(&self.forest, &options))
    }

    /// Like [`next`](Iterator::next), but `Pending` once about `time` has passed, or a twentieth of a second
    /// more. The next call goes on from there. With no time at all, it gives only what it has found already.
    ///
    /// ```
    /// use std::{task::Poll, time::Duration};
    ///
    /// let mut covers = "a\na".parse::<dlx_core::Problem>()?.covers();
    /// assert_eq!(covers.next_within(Duration::ZERO), Poll::Pending);
    /// assert!(matches!(covers.next_within(Duration::MAX), Poll::Ready(Some(_))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn next_within(&mut self, time: Duration) -> Poll<Option<Cover>> {
        // The clock is read only once there is something to search for.
        let mut began = None;
        let mut is_late =
            || time.is_zero() || began.get_or_insert_with(Instant::now).elapsed() >= time;
        let source = self.source.get_mut().unwrap_or_else(PoisonError::into_inner);
        // The path of a rule that learns cannot be found again, if the caller turns to observing.
        if matches!(source, Source::Fresh) && self.forest.is_repeatable() {
            *source = Source::Batches(Batches::new(self.forest.owned_cursor()));
        }
        let Source::Batches(batches) = source else {
            let mut has_paused = false;
            let cover = self.next_observed(|_| {
                has_paused = time != Duration::MAX && is_late();
                if has_paused { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            return if cover.is_none() && has_paused { Poll::Pending } else { Poll::Ready(cover) };
        };
        let cover =
            std::task::ready!(batches.next(is_late)).map(|options| cover_of(&self.forest, options));
        if cover.is_none() {
            *source = Source::Exhausted;
        }
        Poll::Ready(cover)
    }
}

impl Iterator for Covers {
    type Item = Cover;

    fn next(&mut self) -> Option<Cover> {
        if let Poll::Ready(cover) = self.next_within(Duration::MAX) { cover } else { None }
    }
}

impl fmt::Debug for Covers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Covers").field("forest", &self.forest).finish_non_exhaustive()
    }
}

fn cover_of(forest: &ExactCover, options: &[u32]) -> Cover {
    let mut cover = Cover::default();
    forest.decode(options, &mut cover);
    cover
}

/// A search that is paused whenever it has found enough for now.
struct Batches {
    walker: Walker<'static>,
    rest: Option<Piece>,
    /// The latest batch. Solution `k` is `options[starts[k]..starts[k + 1]]`.
    options: Vec<u32>,
    starts: Vec<usize>,
    /// How many of them the caller has had.
    taken: usize,
    /// The last of the batches before.
    earlier: Option<Vec<u32>>,
    found: u128,
    spent: Duration,
}

impl Batches {
    fn new(cursor: Box<dyn Cursor>) -> Self {
        Self {
            walker: Walker::new(cursor),
            rest: Some(Piece::default()),
            options: Vec::new(),
            starts: vec![0],
            taken: 0,
            earlier: None,
            found: 0,
            spent: Duration::ZERO,
        }
    }

    fn next(&mut self, mut is_late: impl FnMut() -> bool) -> Poll<Option<&[u32]>> {
        while self.taken + 1 == self.starts.len() {
            if self.rest.is_some() && is_late() {
                return Poll::Pending;
            }
            let Some(piece) = self.rest.take() else { return Poll::Ready(None) };
            self.search(&piece);
        }
        self.taken += 1;
        Poll::Ready(self.latest())
    }

    /// The solution that `next` last gave, if any.
    fn latest(&self) -> Option<&[u32]> {
        match self.taken {
            0 => self.earlier.as_deref(),
            taken => Some(&self.options[self.starts[taken - 1]..self.starts[taken]]),
        }
    }

    fn search(&mut self, piece: &Piece) {
        self.earlier = self.latest().map(<[u32]>::to_vec);
        let Self { options, starts, .. } = self;
        options.clear();
        starts.truncate(1);
        let sink = |solution: &[u32]| {
            options.extend_from_slice(solution);
            starts.push(options.len());
            if options.len() < MOST_AHEAD { Taken::Kept } else { Taken::Full }
        };
        let time = self.spent.clamp(SHORTEST_AHEAD, LONGEST_AHEAD);
        let budget =
            Budget { time, solutions: self.found.max(1), may_adapt: true, ..Budget::UNLIMITED };
        let signals = Signals::default();
        let (began, mut job) =
            (signals.clock.now(), Job::new(&signals, budget, Some(Box::new(sink))));
        self.rest = self.walker.search(piece, &mut job).expect("the walker made this piece");
        drop(job);
        self.spent += signals.clock.since(began);
        self.found += self.starts.len() as u128 - 1;
        self.taken = 0;
    }
}
