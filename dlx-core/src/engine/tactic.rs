//! How an engine picks its branches, and how hard it works to have fewer of them.

use super::rules::Branching;

/// The most options of an item that lookahead goes through. Sizes are not counted any higher.
pub(crate) const WIDEST_LOOKAHEAD: u8 = 254;

/// What is done at a node before it branches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pruning {
    /// Items with at most this many options rule out whatever clashes with all of them.
    pub lookahead: u8,
    /// Whether the item is picked afresh after each option that has been tried.
    pub is_binary: bool,
}

impl Pruning {
    pub const NONE: Self = Self::ahead(0);
    /// Forced options and those beyond an allowance, and no more.
    pub const LEAST: Self = Self::ahead(1);

    pub const fn ahead(lookahead: u8) -> Self {
        Self { lookahead, is_binary: false }
    }
}

/// A rule and a way of pruning.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tactic {
    pub rule: Branching,
    pub pruning: Pruning,
    /// Its place among a search's tactics, so that an engine can keep notes on each.
    pub place: usize,
}

impl Tactic {
    /// Whether the bit engine takes all forced options at once, and looks ahead as far as it is
    /// asked to. A failure rate means little unless a move includes what it forces.
    #[inline]
    pub fn prunes(&self) -> bool {
        self.pruning != Pruning::NONE || matches!(self.rule, Branching::FailureRate)
    }
}
