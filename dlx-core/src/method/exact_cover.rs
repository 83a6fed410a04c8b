//! A problem as a forest, and the settings that belong to exact cover alone.

use std::sync::{Arc, OnceLock};

use super::choose::{Engine, Method};
use super::cover::Cover;
use super::memo::{Cache, Memo};
use super::refuter::Refuter;
use crate::cpu::Backend;
use crate::driver::error::SearchError;
use crate::driver::search::{OwnedSearch, Search};
use crate::driver::summary::Summary;
use crate::driver::tree::forest::{Cursor, Forest, Identity, Listing};
use crate::driver::watcher::Watcher;
use crate::engine::links::Links;
use crate::engine::rules::Branching;
use crate::model::givens::{Givens, Obstacle, Start, add_to};
use crate::model::matrix::Matrix;
use crate::model::problem::Problem;

/// The search tree of a [`Problem`]. Its cursors report a solution as the options chosen, without
/// the required ones, in no particular order.
#[derive(Debug)]
pub struct ExactCover {
    pub(super) matrix: Arc<Matrix>,
    pub(super) givens: Givens,
    pub(super) method: Method,
    cache: Cache,
    start: OnceLock<Result<Start, Obstacle>>,
    refuter: OnceLock<Arc<Refuter>>,
}

impl<I> Problem<I> {
    /// A search for this problem's solutions, to be set up and run.
    pub fn search<'a>(&self) -> Search<'a, ExactCover> {
        Search::new(ExactCover::new(Arc::clone(&self.matrix), Givens::default(), Method::default()))
    }

    /// The same, as a search that can be sent to another thread.
    pub fn owned_search(&self) -> OwnedSearch<ExactCover> {
        self.search().watched_by(())
    }
}

impl<W: Watcher> Search<'_, ExactCover, W> {
    /// Keeps only the solutions that have all of these options. The problem is not rebuilt.
    ///
    /// ```
    /// let problem: dlx_core::Problem = "a b\na\nb\na b".parse()?;
    /// assert_eq!(problem.search().require([0]).count()?.count, 1);
    /// let clash = problem.search().require([0, 2]).obstacle()?.unwrap();
    /// assert_eq!(clash.explain(&problem), "the required options 0 and 2 clash on item `a`");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn require(mut self, options: impl IntoIterator<Item = usize>) -> Self {
        add_to(&mut self.forest.givens.required, options);
        self.forest.forget();
        self
    }

    /// Keeps only the solutions that have none of these options.
    pub fn forbid(mut self, options: impl IntoIterator<Item = usize>) -> Self {
        add_to(&mut self.forest.givens.forbidden, options);
        self.forest.forget();
        self
    }

    /// Sets the rule that picks the item to branch on. With this or an [`engine`](Self::engine), the
    /// search is just that one, and looks for no [proof](Self::proof) on the side.
    pub fn branching(mut self, rule: Branching) -> Self {
        self.forest.method.branching = rule;
        self.forest.method.is_explicit = true;
        self
    }

    /// Sets the data structure.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.forest.method.engine = engine;
        self.forest.method.is_explicit = true;
        self
    }

    /// Sets the instructions that the bit matrices use.
    pub fn backend(mut self, backend: Backend) -> Self {
        self.forest.method.backend = backend;
        self
    }

    /// Sets whether a count reuses the counts of subproblems that repeat.
    pub fn memo(mut self, memo: Memo) -> Self {
        self.forest.method.memo = memo;
        self
    }

    /// Caps the memo's memory, for all threads together. The default is 1 GiB.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.forest.cache = Cache::new(bytes);
        self
    }

    /// A plain reason why there is no solution, if there is one. `None` promises nothing.
    pub fn obstacle(&self) -> Result<Option<Obstacle>, SearchError> {
        self.forest.validate()?;
        Ok(self.forest.start().as_ref().err().cloned())
    }
}

impl ExactCover {
    pub(super) fn new(matrix: Arc<Matrix>, givens: Givens, method: Method) -> Self {
        let (cache, start, refuter) =
            (Cache::new(Cache::DEFAULT_BYTES), OnceLock::new(), OnceLock::new());
        Self { matrix, givens, method, cache, start, refuter }
    }

    fn refuter(&self) -> Option<Arc<Refuter>> {
        let start = self.valid_start().filter(|_| !self.method.is_explicit)?;
        Some(Arc::clone(self.refuter.get_or_init(|| Arc::new(Refuter::new(start.clone())))))
    }

    /// Drops what was worked out under other givens.
    fn forget(&mut self) {
        self.start.take();
        self.refuter.take();
        self.cache.clear();
    }

    fn start(&self) -> &Result<Start, Obstacle> {
        self.start.get_or_init(|| self.givens.apply(&self.matrix))
    }

    /// `None` if there is plainly no solution, or the settings are not valid.
    pub(super) fn valid_start(&self) -> Option<&Start> {
        self.validate().ok().and(self.start().as_ref().ok())
    }

    pub(super) fn links(&self) -> Option<Links> {
        Some(self.method.links(&self.matrix, self.valid_start()?))
    }

    /// A cursor that borrows nothing, since a listing has no use for the memo.
    pub(super) fn listing_cursor(&self) -> Box<dyn Cursor> {
        self.method.cursor(&self.matrix, self.valid_start(), None, self.refuter())
    }
}

impl Forest for ExactCover {
    fn identity(&self) -> Identity {
        let (items, options) = (self.matrix.item_count, self.matrix.option_count());
        let mut problem =
            format!("items={items} options={options} hash={:032x}", self.matrix.fingerprint());
        for (name, list) in [("require", &self.givens.required), ("forbid", &self.givens.forbidden)]
        {
            if !list.is_empty() {
                let list: Vec<String> = list.iter().map(usize::to_string).collect();
                problem += &format!(" {name}={}", list.join(","));
            }
        }
        Identity::new(format!("exact-cover/1 {}", self.method.branching.name()), problem)
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        self.method.cursor(&self.matrix, self.valid_start(), Some(&self.cache), self.refuter())
    }

    fn method(&self) -> &str {
        let is_refuted = self.refuter.get().is_some_and(|refuter| refuter.has_proof());
        if is_refuted { Summary::BY_PROOF } else { "search" }
    }

    fn is_repeatable(&self) -> bool {
        !self.method.branching.learns()
    }

    fn validate(&self) -> Result<(), SearchError> {
        if !self.method.branching.fits(self.matrix.primary_count()) {
            return Err(SearchError::Settings("the preferred items belong to another problem"));
        }
        if self.method.memo == Memo::On && self.matrix.has_multiplicities() {
            return Err(SearchError::Settings("the memo does not work with multiplicities"));
        }
        match self.givens.stray_option(&self.matrix) {
            Some(option) => {
                Err(SearchError::NoSuchOption { option, count: self.matrix.option_count() })
            }
            None => Ok(()),
        }
    }
}

impl Listing for ExactCover {
    type Solution = Cover;

    fn decode(&self, words: &[u32], cover: &mut Cover) {
        cover.fill(&self.givens.required, words);
    }
}
