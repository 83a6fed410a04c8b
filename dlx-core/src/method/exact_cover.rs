//! A problem as a forest, and the settings that belong to exact cover alone.

use std::sync::{Arc, OnceLock};

use super::choose::{Engine, Method, Shared};
use super::cover::Cover;
use super::memo::Memo;
use crate::cpu::Backend;
use crate::driver::error::SearchError;
use crate::driver::search::{OwnedSearch, Search};

use crate::driver::tree::forest::{Cursor, Forest, Identity, Listing, Shortcuts};
use crate::driver::watcher::Watcher;
use crate::engine::links::Links;
use crate::engine::rules::Branching;
use crate::engine::tactic::{Pruning, WIDEST_LOOKAHEAD};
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
    start: OnceLock<Result<Start, Obstacle>>,
    shared: OnceLock<Arc<Shared>>,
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

    /// Sets the rule that picks the item to branch on.
    ///
    /// A search with no rule, [`engine`](Self::engine), [`lookahead`](Self::lookahead) or
    /// [`binary`](Self::binary) branching finds its own method by trial, and looks for a
    /// [proof](Self::proof) on the side. With any of them it does just what it is told.
    pub fn branching(self, rule: Branching) -> Self {
        self.insist(|method| method.branching = rule)
    }

    /// Sets the data structure.
    pub fn engine(self, engine: Engine) -> Self {
        self.insist(|method| method.engine = engine)
    }

    /// Before each branch, rules out the options that clash with every option of some item, for the
    /// items that have at most `options`. Above 254 makes no difference. The order of a listing
    /// stays the same. It needs the bit engine, and takes the place of the memo.
    ///
    /// ```
    /// // Whichever option `a` gets, `b` cannot have `x`.
    /// let problem: dlx_core::Problem = "a b c | x\na x\na c x\nb x\nb\nc".parse()?;
    /// let summary = problem.search().lookahead(8).count()?;
    /// assert_eq!((summary.count.to_u64(), &*summary.method), (Some(2), "search, lookahead 8"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lookahead(self, options: usize) -> Self {
        self.insist(|method| method.pruning.lookahead = options.min(WIDEST_LOOKAHEAD.into()) as u8)
    }

    /// Picks the item afresh after each option that has been tried. The rest is as for
    /// [`lookahead`](Self::lookahead).
    pub fn binary(self) -> Self {
        self.insist(|method| method.pruning.is_binary = true)
    }

    /// Adds a rule to those that the search tries by itself. If it wins, the summary has its `name`.
    ///
    /// ```
    /// use dlx_core::{Branching, Problem};
    ///
    /// let problem: Problem = "a #b\na\n#b\na #b".parse()?;
    /// let sharp = Branching::prefer(&problem, |name| name.starts_with('#'));
    /// assert_eq!(problem.search().also_try("sharp", sharp).count()?.count, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn also_try(mut self, name: impl Into<String>, rule: Branching) -> Self {
        self.forest.method.rivals.push((name.into(), rule));
        self.forest.shared.take();
        self
    }

    fn insist(mut self, change: impl FnOnce(&mut Method)) -> Self {
        change(&mut self.forest.method);
        self.forest.method.is_explicit = true;
        self.forest.shared.take();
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
        self.forest.shared.take();
        self
    }

    /// Caps the memory of the memo and the sweep, for all threads together. The default is 1 GiB.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.forest.method.memory = Some(bytes);
        self.forest.shared.take();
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
        Self { matrix, givens, method, start: OnceLock::new(), shared: OnceLock::new() }
    }

    /// `None` if there is plainly no solution.
    pub(super) fn begin(&self) -> Option<(&Start, &Arc<Shared>)> {
        let start = self.valid_start()?;
        Some((start, self.shared.get_or_init(|| Arc::new(self.method.share(&self.matrix, start)))))
    }

    /// Drops what was worked out under other givens.
    pub(super) fn forget(&mut self) {
        self.start.take();
        self.shared.take();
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

    pub(super) fn owned_cursor(&self) -> Box<dyn Cursor> {
        self.method.cursor(&self.matrix, self.begin())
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
        self.owned_cursor()
    }

    fn shortcuts(&self) -> Shortcuts<'_> {
        if self.method.uses_structure() && self.valid_start().is_some() {
            Shortcuts { counting: Some(self), structure: Some(self) }
        } else {
            Shortcuts::default()
        }
    }

    fn method(&self) -> &str {
        self.shared.get().map_or("search", |shared| shared.name())
    }

    fn adapts(&self) -> bool {
        !self.method.is_explicit
    }

    fn is_repeatable(&self) -> bool {
        !self.method.branching.learns()
    }

    fn validate(&self) -> Result<(), SearchError> {
        let Method { branching, rivals, pruning, engine, memo, .. } = &self.method;
        if *pruning != Pruning::NONE && (*engine == Engine::Links || *memo == Memo::On) {
            return Err(SearchError::Settings(
                "lookahead and binary branching work neither on the links alone nor with a memo that is always on",
            ));
        }
        let mut rules = rivals.iter().map(|(_, rule)| rule).chain([branching]);
        if !rules.all(|rule| rule.fits(self.matrix.primary_count())) {
            return Err(SearchError::Settings("the preferred items belong to another problem"));
        }

        if let Some(option) = self.givens.stray_option(&self.matrix) {
            return Err(SearchError::NoSuchOption { option, count: self.matrix.option_count() });
        }
        let mut maps = self.method.symmetries.iter().flat_map(|maps| maps.iter());
        Ok(maps.try_for_each(|map| map.keeps(&self.givens))?)
    }
}

impl Listing for ExactCover {
    type Solution = Cover;

    fn decode(&self, words: &[u32], cover: &mut Cover) {
        cover.fill(&self.givens.required, words);
    }
}
