//! A [`Problem`](crate::Problem) as a forest, and all that a [`Search`](crate::Search) can do for one.

mod burnside;
mod classes;
pub(crate) mod costs;
pub(crate) mod cover;
mod decide;
pub(crate) mod explain;
mod invariant;
pub(crate) mod iterator;
mod selection;
mod settings;
mod symmetries;
mod trim;

use std::fmt;
use std::marker::PhantomData;
use std::sync::OnceLock;

use self::burnside::Burnside;
use self::cover::{Class, Cover};
use self::selection::Selection;
use crate::count::Count;
use crate::engine::tactic::Pruning;
use crate::error::SearchError;
use crate::question::Goal;
use crate::solver::instance::Instance;
use crate::solver::memo::Memo;
use crate::solver::strategy::{Engine, Strategy};
use crate::tree::cursor::Cursor;
use crate::tree::forest::{Factor, Forest, Identity, Listing, Preparation};
use crate::tree::toolkit::Tools;

/// The search tree of a [`Problem`](crate::Problem), whose solutions are each a [`Cover`] or a [`Class`]. Its cursors
/// report a solution as the options chosen, without the required ones, in no particular order.
pub struct ExactCover<S = Cover> {
    pub(crate) selection: Selection,
    counter: OnceLock<Option<Burnside>>,
    solution: PhantomData<fn() -> S>,
}

impl<S> ExactCover<S> {
    pub(crate) fn new(whole: Instance) -> Self {
        Self { selection: Selection::all(whole), counter: OnceLock::new(), solution: PhantomData }
    }

    /// The problem as the caller has set it up.
    pub(crate) fn whole(&self) -> &Instance {
        &self.selection.whole
    }
}

impl<S> Forest for ExactCover<S> {
    fn identity(&self) -> Identity {
        self.selection.identity()
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        self.selection.cursor()
    }

    fn validate(&self) -> Result<(), SearchError> {
        let Instance { matrix, givens, strategy, .. } = self.whole();
        let Strategy { branching, rivals, pruning, engine, memo, symmetries, .. } = strategy;
        if *pruning != Pruning::NONE && (*engine == Engine::Links || *memo == Memo::On) {
            return Err(SearchError::Settings(
                "lookahead and binary branching work neither on the links alone nor with a memo that is always on",
            ));
        }
        let mut rules = rivals.iter().map(|(_, rule)| rule).chain([branching]);
        if !rules.all(|rule| rule.fits(matrix.primary_count())) {
            return Err(SearchError::Settings("the preferred items belong to another problem"));
        }
        if let Some(option) = givens.stray_option(matrix) {
            return Err(SearchError::NoSuchOption { option, count: matrix.option_count() });
        }
        Ok(symmetries.iter().flat_map(|maps| maps.iter()).try_for_each(|map| map.keeps(givens))?)
    }

    fn prepare(&mut self, preparation: &Preparation<'_>) -> Result<(), SearchError> {
        self.selection.narrow(preparation)
    }

    fn fit_goal(&mut self, _: Goal) -> Result<(), SearchError> {
        Ok(())
    }

    fn marginals(&self, of_words: Vec<Count>, total: &Count) -> Vec<Count> {
        self.selection.marginals(of_words, total)
    }

    fn recipe(&self) -> String {
        self.selection.recipe()
    }

    fn method(&self) -> &str {
        self.selection.method()
    }

    fn is_repeatable(&self) -> bool {
        self.selection.is_repeatable()
    }

    fn tools(&self) -> Tools<'_> {
        self.selection.tools()
    }

    fn factors(&self) -> Vec<Factor> {
        self.selection.factors()
    }

    fn counter(&self) -> Option<&dyn Forest> {
        Some(self.counter.get_or_init(|| Burnside::new(&self.selection)).as_ref()?)
    }

    fn is_selective(&self) -> bool {
        self.selection.is_selective()
    }

    fn keeps(&self, solution: &[u32]) -> bool {
        self.selection.keeps(solution)
    }
}

impl Listing for ExactCover<Cover> {
    type Solution = Cover;

    fn decode(&self, words: &[u32], cover: &mut Cover) {
        self.selection.decode(words, cover, None);
    }
}

impl Listing for ExactCover<Class> {
    type Solution = Class;

    fn decode(&self, words: &[u32], class: &mut Class) {
        self.selection.decode(words, &mut class.cover, Some(&mut class.size));
    }
}

impl<S> fmt::Debug for ExactCover<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ExactCover").field(self.whole()).finish()
    }
}
