//! What the driver needs to know of a search.

use super::census::{Census, Order};
use super::folds::Folds;
use super::job::{Job, Signals, Visit};
use super::piece::Piece;
use crate::driver::error::SearchError;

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

    /// Why it takes no checkpoint or shard, if its tree may differ from one release to the next.
    #[doc(hidden)]
    fn refusal_to_store(&self) -> Option<&'static str> {
        None
    }

    /// What every slot of the tally is divided by, once, at the end. Slot 0 is the count.
    fn divisor(&self) -> u32 {
        1
    }

    /// A few words for the summary on how the run is done. Whenever they change, so may the tree and
    /// its pace, and the time left is worked out afresh.
    fn method(&self) -> &str {
        "search"
    }

    /// Whether it finds its method as it runs, so that an estimate should first run it for a moment.
    #[doc(hidden)]
    fn adapts(&self) -> bool {
        false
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

    /// Becomes the tree that stored work belongs to, if the forest has several. It is called with
    /// the [`Identity::split`] of a checkpoint that exists, or else with `None` for a shard.
    #[doc(hidden)]
    fn fit_stored_work(&mut self, _saved_split: Option<&str>) {}

    #[doc(hidden)]
    fn shortcuts(&self) -> Shortcuts<'_> {
        Shortcuts::default()
    }

    /// A faster forest with the same count, used when no solution has to be listed.
    fn counter(&self) -> Option<&dyn Forest> {
        None
    }

    /// Whether [`keeps`](Self::keeps) may refuse a solution, so that even a count must list them.
    fn is_selective(&self) -> bool {
        false
    }

    /// Whether a solution passed to [`Job::found`] counts.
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

    fn refusal_to_store(&self) -> Option<&'static str> {
        (**self).refusal_to_store()
    }

    fn divisor(&self) -> u32 {
        (**self).divisor()
    }

    fn method(&self) -> &str {
        (**self).method()
    }

    fn adapts(&self) -> bool {
        (**self).adapts()
    }

    fn is_repeatable(&self) -> bool {
        (**self).is_repeatable()
    }

    fn excess_slot(&self) -> Option<usize> {
        (**self).excess_slot()
    }

    fn fit_stored_work(&mut self, saved_split: Option<&str>) {
        (**self).fit_stored_work(saved_split);
    }

    fn shortcuts(&self) -> Shortcuts<'_> {
        (**self).shortcuts()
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

/// What a forest can do without walking its tree. This type keeps it out of the public interface.
#[derive(Default)]
pub struct Shortcuts<'f> {
    pub(crate) counting: Option<&'f dyn Counting>,
    pub(crate) structure: Option<&'f dyn Structure>,
}

/// Quicker ways to count the solutions in some pieces.
pub(crate) trait Counting {
    fn census(&self, pieces: Vec<Piece>) -> Box<dyn Census>;

    /// It takes about the time that the signals have left, at most.
    fn folds(&self, pieces: &[Piece], signals: &Signals<'_>) -> Folds;
}

/// What samples and shards can make use of.
pub(crate) trait Structure {
    /// Its independent parts, if there are several. A solution is one of each of theirs.
    fn factors(&self) -> Option<Vec<Factor>>;

    /// The same problem, sharing nothing that a search learns or remembers.
    fn twin(&self) -> Box<dyn Forest>;

    /// A cursor whose tree is the same in every run.
    fn fixed_cursor(&self) -> Box<dyn Cursor>;

    /// A cursor for the same choices that is quicker on a single way down, if there is one.
    fn probing_cursor(&self) -> Option<Box<dyn Cursor>>;

    /// Uniform solutions, or none if there are none. Whether it can must not depend on time or luck.
    fn draw(&self, order: &mut Order<'_>) -> Option<Vec<Vec<u32>>>;
}

/// A part of a forest, with the whole's name for each of its words.
pub(crate) type Factor = (Box<dyn Forest>, Vec<u32>);

/// A forest whose solutions can be listed.
pub trait Listing: Forest {
    /// A solution as callers see it.
    type Solution: Default;

    /// Reads what a cursor passed to [`Job::found`]. It overwrites `solution` to reuse its memory.
    fn decode(&self, words: &[u32], solution: &mut Self::Solution);
}

/// One thread's position in a [`Forest`].
///
/// To go through a node's children the driver calls [`enter`](Self::enter), then pairs of
/// [`advance`](Self::advance) and [`retreat`](Self::retreat) for some of the moves in ascending
/// order, then [`leave`](Self::leave).
pub trait Cursor: Send {
    /// The choice at this node, or `None` at a leaf. Shards are cut along these choices, so the
    /// answer must depend on the node alone.
    fn choice(&mut self) -> Option<u32>;

    /// Opens `choice` and appends its moves, ascending and below `u32::MAX`. Returns false, and
    /// changes nothing, if this node has no such choice.
    fn enter(&mut self, choice: u32, moves: &mut Vec<u32>) -> bool;

    /// Like [`enter`](Self::enter), but it may stop after `most` moves, and returns how many there
    /// are in all. The driver enters again if it needs more. A tree that is both deep and wide
    /// should stop, or its stack holds every move of every level.
    fn enter_first(&mut self, choice: u32, _most: usize, moves: &mut Vec<u32>) -> Option<usize> {
        let before = moves.len();
        self.enter(choice, moves).then(|| moves.len() - before)
    }

    /// Goes down by one of the open choice's moves.
    fn advance(&mut self, step: u32);

    /// Undoes the latest [`advance`](Self::advance).
    fn retreat(&mut self);

    /// Undoes the latest [`enter`](Self::enter).
    fn leave(&mut self);

    /// If the cursor would rather pick afresh than go on with the later moves of `choice`: a choice
    /// that rules out the earlier move `step`, and has no move but `u32::MAX - 2`. Only a count asks.
    #[doc(hidden)]
    fn without(&self, _choice: u32, _step: u32) -> Option<u32> {
        None
    }

    /// A number that shrinks with the subtree below this node, such as that of the live options. It
    /// makes estimates far better on an uneven tree. A cursor that has one must settle each leaf
    /// quickly, and leave every other node to the driver when the job [is a sample](Job::is_sample).
    fn size(&self) -> Option<usize> {
        None
    }

    /// Searches below this node, or leaves that to the driver. It ends where it began.
    fn visit(&mut self, job: &mut Job<'_>) -> Visit;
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
