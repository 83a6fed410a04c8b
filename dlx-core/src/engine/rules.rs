//! Which item to branch on. Both engines rank items here, which is why they walk the same tree.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::model::problem::Problem;

/// The rule that picks the item to branch on. Ties go to the item that was declared first.
///
/// It changes the size of the tree and the order of the solutions, never their set.
///
/// ```
/// use dlx_core::{Branching, Problem};
///
/// let problem: Problem = "a #b\na\n#b\na #b".parse()?;
/// let rule = Branching::prefer(&problem, |name| name.starts_with('#'));
/// assert_eq!(problem.search().branching(rule).count()?.count, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Branching {
    /// The item with the fewest ways to go on.
    #[default]
    Fewest,
    /// The first item that is still to be covered, with no look ahead.
    First,
    /// The fewest ways for its weight, which grows each time the item is a dead end. What it learns
    /// depends on timing, so the order of the solutions varies from run to run.
    Weighted,
    /// The fewest ways among some items; see [`Branching::prefer`].
    Prefer(Preference),
    /// The first item, unless another is forced or impossible. Without multiplicities the solutions
    /// come in the order of [`First`](Self::First), from a smaller tree.
    InOrder,
}

/// A set of primary items of one problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preference(Arc<[u8]>);

impl Branching {
    /// Branches on the items that `is_preferred` accepts before any other, unless another is forced
    /// or impossible. Knuth's *sharp* rule prefers names that begin with `#`, *nonsharp* the rest.
    pub fn prefer<I>(problem: &Problem<I>, is_preferred: impl FnMut(&I) -> bool) -> Self {
        let flags = problem.primary_items().iter().map(is_preferred).map(u8::from);
        Self::Prefer(Preference(flags.collect()))
    }

    /// Whether its picks depend on more than the node, so that shards cannot be cut along them.
    #[inline]
    pub(crate) fn learns(&self) -> bool {
        match self {
            Self::Weighted => true,
            Self::Fewest | Self::First | Self::Prefer(_) | Self::InOrder => false,
        }
    }

    pub(crate) fn fits(&self, primary_count: usize) -> bool {
        match self {
            Self::Prefer(Preference(flags)) => flags.len() == primary_count,
            Self::Fewest | Self::First | Self::Weighted | Self::InOrder => true,
        }
    }

    /// The rule's name in a checkpoint.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Fewest => "fewest".to_owned(),
            Self::First => "first".to_owned(),
            Self::InOrder => "in-order".to_owned(),
            Self::Weighted => "weighted".to_owned(),
            Self::Prefer(Preference(flags)) => format!("prefer-{:016x}", xxh3_64(flags)),
        }
    }
}

/// An item and its rank. The least is branched on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ranked(u64);

impl Ranked {
    /// No item has anything left to decide, so the chosen options are a solution.
    pub const NONE: Self = Self(u64::MAX);

    #[inline]
    fn new(rank: u32, item: u32) -> Self {
        Self(u64::from(rank) << 32 | u64::from(item))
    }

    #[inline]
    pub fn item(self) -> Option<u32> {
        (self != Self::NONE).then_some(self.0 as u32)
    }

    /// Whether no other item could be a better pick: this one is a dead end, or the rule is `First`.
    #[inline]
    pub fn is_unbeatable(self) -> bool {
        self.0 >> 32 == 0
    }
}

/// The move that gives an item no more options. It sorts after every option.
pub(crate) const ENOUGH: u32 = u32::MAX - 1;

/// The ways to branch on an item with `size` live options that needs `need` more of them: any
/// option that leaves enough later ones, or, if it needs none, [`ENOUGH`].
#[inline]
pub(crate) fn ways(size: u32, need: u32) -> u32 {
    (size + 1).saturating_sub(need)
}

/// A rule, and what it has learnt on one thread.
#[derive(Debug, Default)]
pub(crate) struct Ranker {
    rule: Branching,
    /// One for each primary item under `Weighted`, and otherwise empty.
    weights: Vec<f32>,
}

impl Ranker {
    /// Above any number of options, and below `SATISFIED`.
    const PUT_OFF: u32 = 1 << 30;
    /// An item that needs nothing more prunes nothing, so it comes last.
    const SATISFIED: u32 = 1 << 31;

    pub fn new(rule: Branching, primary_count: usize) -> Self {
        let weights = vec![1.0; if rule.learns() { primary_count } else { 0 }];
        Self { rule, weights }
    }

    #[inline]
    pub fn learns(&self) -> bool {
        self.rule.learns()
    }

    /// The ranker of the fixed tree, along which shards are cut: this one, unless it learns.
    pub fn fixed(&self) -> &Self {
        static FEWEST: Ranker = Ranker { rule: Branching::Fewest, weights: Vec::new() };
        if self.learns() { &FEWEST } else { self }
    }

    /// The shortcut that vector code takes. It finds the smallest of the items with no multiplicity,
    /// and if that size is below this bound, none of those items can have a lower rank.
    #[inline]
    pub fn smallest_wins_below(&self) -> u32 {
        match self.rule {
            Branching::Fewest => u32::MAX,
            Branching::Weighted | Branching::Prefer(_) | Branching::InOrder => 2,
            Branching::First => 0,
        }
    }

    /// Whether that shortcut holds at every size.
    #[inline]
    pub fn smallest_always_wins(&self) -> bool {
        self.smallest_wins_below() == u32::MAX
    }

    /// Ranks an item that has `size` live options. `place` is the caller's number for it, which
    /// breaks ties.
    #[inline]
    pub fn ranked(&self, item: u32, place: u32, size: u32, need: u32) -> Ranked {
        self.rank(item, size, need).map_or(Ranked::NONE, |rank| Ranked::new(rank, place))
    }

    /// The least rank is branched on. `None` if the item has nothing to decide.
    ///
    /// A rank of 0 ends the scan for a better item, and any other is below `SATISFIED`. The links
    /// rank an item again only once its size or its need has changed.
    #[inline]
    fn rank(&self, item: u32, size: u32, need: u32) -> Option<u32> {
        if need == 0 {
            return (size > 0).then_some(Self::SATISFIED + size);
        }
        let ways = ways(size, need);
        Some(match &self.rule {
            Branching::First => 0,
            Branching::Fewest => ways,
            Branching::InOrder => ways.min(2),
            Branching::Weighted | Branching::Prefer(_) if ways <= 1 => ways,
            // Positive floats sort as their bits do.
            Branching::Weighted => (ways as f32 / self.weights[item as usize]).to_bits(),
            Branching::Prefer(Preference(flags)) if flags[item as usize] == 1 => ways,
            Branching::Prefer(_) => Self::PUT_OFF + ways,
        })
    }

    /// Notes that `item` was a dead end. A weight stops growing at 2^24, where the sum rounds back.
    #[inline]
    pub fn blame(&mut self, item: u32) {
        if let Some(weight) = self.weights.get_mut(item as usize) {
            *weight += 1.0;
        }
    }
}
