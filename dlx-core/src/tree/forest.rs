//! What the driver needs to know of a search.

use super::cursor::Cursor;
use super::toolkit::Tools;
use crate::count::Count;
use crate::effort::budget::Budget;
use crate::error::SearchError;
use crate::question::{Goal, Question};

/// A search tree that the driver can split, search, sample and save.
///
/// Each inner node has a *choice*, a label for what is being decided there, and ascending *moves*
/// that lead to its children. Checkpoints store paths of those numbers, so they must keep their
/// meaning for as long as the [`Identity`] stays the same, on every CPU.
pub trait Forest: Send + Sync {
    /// Names the tree, so that stored work is never applied to another.
    fn identity(&self) -> Identity;

    /// A new cursor at the root. Each thread gets its own.
    fn cursor(&self) -> Box<dyn Cursor + '_>;

    /// Refuses settings that make no sense. Every run asks first.
    fn validate(&self) -> Result<(), SearchError> {
        Ok(())
    }

    /// Becomes the tree of a question's solutions.
    #[doc(hidden)]
    fn prepare(&mut self, preparation: &Preparation<'_>) -> Result<(), SearchError> {
        let refusal = "only an exact-cover problem has costs, and symmetries to go by";
        if preparation.question.needs_a_problem() {
            Err(SearchError::Settings(refusal))
        } else {
            Ok(())
        }
    }

    /// What a run that resumes this one must be [told](Preparation), in one line, to get the very same tree.
    #[doc(hidden)]
    fn recipe(&self) -> String {
        String::new()
    }

    /// What every slot of the tally is divided by, once, at the end. Slot 0 is the count.
    fn divisor(&self) -> u32 {
        1
    }

    /// A few words for the summary on how the run is done.
    fn method(&self) -> &str {
        "search"
    }

    /// Whether [`Cursor::visit`] always branches as [`Cursor::choice`] does, so that every run
    /// reports the same words in the same order.
    #[doc(hidden)]
    fn is_repeatable(&self) -> bool {
        true
    }

    /// A slot of the tally that is taken from slot 0, before the divisor: the solutions that slot 0
    /// counts and that are not wanted.
    #[doc(hidden)]
    fn excess_slot(&self) -> Option<usize> {
        None
    }

    /// Becomes the tree that suits a goal best, if the forest has several. Every run calls it first.
    #[doc(hidden)]
    fn fit_goal(&mut self, goal: Goal) -> Result<(), SearchError> {
        let refusal = SearchError::Settings("only an exact-cover problem has marginals");
        if goal == Goal::Marginals { Err(refusal) } else { Ok(()) }
    }

    /// The marginals that callers see, from those of its words and the number of all solutions.
    #[doc(hidden)]
    fn marginals(&self, of_words: Vec<Count>, _total: &Count) -> Vec<Count> {
        of_words
    }

    /// Becomes the tree that stored work belongs to, if the forest has several. It is called with
    /// the [`Identity::split`] of a checkpoint that exists, or else with `None` for a shard.
    #[doc(hidden)]
    fn fit_stored_work(&mut self, _saved_split: Option<&str>) {}

    /// What it can do beyond being walked. A forest that wraps another passes that one's on.
    #[doc(hidden)]
    fn tools(&self) -> Tools<'_> {
        Tools::default()
    }

    /// Its independent parts, if there are several. A solution is one of each of theirs.
    #[doc(hidden)]
    fn factors(&self) -> Vec<Factor> {
        Vec::new()
    }

    /// A faster forest with the same count, used when no solution has to be listed.
    fn counter(&self) -> Option<&dyn Forest> {
        None
    }

    /// Whether [`keeps`](Self::keeps) may refuse a solution, so that even a count must list them.
    fn is_selective(&self) -> bool {
        false
    }

    /// Whether a solution passed to [`Job::found`](super::job::Job::found) counts.
    fn keeps(&self, _solution: &[u32]) -> bool {
        true
    }
}

impl<F: Forest + ?Sized> Forest for Box<F> {
    fn identity(&self) -> Identity {
        (**self).identity()
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        (**self).cursor()
    }

    fn validate(&self) -> Result<(), SearchError> {
        (**self).validate()
    }

    fn prepare(&mut self, preparation: &Preparation<'_>) -> Result<(), SearchError> {
        (**self).prepare(preparation)
    }

    fn recipe(&self) -> String {
        (**self).recipe()
    }

    fn divisor(&self) -> u32 {
        (**self).divisor()
    }

    fn method(&self) -> &str {
        (**self).method()
    }

    fn is_repeatable(&self) -> bool {
        (**self).is_repeatable()
    }

    fn excess_slot(&self) -> Option<usize> {
        (**self).excess_slot()
    }

    fn fit_goal(&mut self, goal: Goal) -> Result<(), SearchError> {
        (**self).fit_goal(goal)
    }

    fn marginals(&self, of_words: Vec<Count>, total: &Count) -> Vec<Count> {
        (**self).marginals(of_words, total)
    }

    fn fit_stored_work(&mut self, saved_split: Option<&str>) {
        (**self).fit_stored_work(saved_split);
    }

    fn tools(&self) -> Tools<'_> {
        (**self).tools()
    }

    fn factors(&self) -> Vec<Factor> {
        (**self).factors()
    }

    fn counter(&self) -> Option<&dyn Forest> {
        (**self).counter()
    }

    fn is_selective(&self) -> bool {
        (**self).is_selective()
    }

    fn keeps(&self, solution: &[u32]) -> bool {
        (**self).keeps(solution)
    }
}

/// What [`Forest::prepare`] is told. This type keeps it out of the public interface.
pub struct Preparation<'p> {
    pub(crate) question: &'p Question,
    pub(crate) budget: &'p Budget<'p>,
    /// The [recipe](Forest::recipe) of the run that is resumed, if any.
    pub(crate) recipe: &'p str,
    /// Lets the caller's watcher stop the run. Long work calls it often.
    pub(crate) heartbeat: &'p dyn Fn(),
}

/// A part of a forest, with the whole's name for each of its words.
pub struct Factor {
    pub(crate) part: Box<dyn Forest>,
    pub(crate) names: Vec<u32>,
}

/// A forest whose solutions can be listed.
pub trait Listing: Forest {
    /// A solution as callers see it.
    type Solution: Default;

    /// Reads what a cursor passed to [`Job::found`](super::job::Job::found). It overwrites `solution` to reuse its memory.
    fn decode(&self, words: &[u32], solution: &mut Self::Solution);
}

/// The name of a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Identity {
    /// The way the tree is built, with a version: `exact-cover/1`.
    pub split: String,
    /// The instance: `n=26`.
    pub problem: String,
}

impl Identity {
    /// Names a tree by the way it is built and by its instance.
    pub fn new(split: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { split: split.into(), problem: problem.into() }
    }
}
