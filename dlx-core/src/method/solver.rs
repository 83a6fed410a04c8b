//! One thread's position, and the search below it under any one tactic.
//!
//! At each node that branches it tries the memo, then the bit engine, and otherwise has the driver go
//! down one more level.

use std::sync::Arc;

use super::candidate::{Candidates, FIXED};
use super::handover::Handover;
use super::memo::MemoSearch;
use crate::driver::tree::forest::Cursor;
use crate::driver::tree::job::{Job, Visit};
use crate::driver::tree::piece::Step;
use crate::engine::bits::BitPosition;
use crate::engine::links::Links;
use crate::engine::position::{Branch, Choice, Position};

/// A subproblem with no more options than this is searched faster than it is looked up.
const TOO_FEW_TO_REMEMBER: usize = 8;

/// The data structure that the top of the tree is walked on.
pub(super) enum Structure {
    Bits(Box<dyn BitPosition>),
    Links(Box<Links>, Option<Handover>),
}

impl Structure {
    fn position(&mut self) -> &mut dyn Position {
        match self {
            Self::Bits(whole) => &mut **whole,
            Self::Links(links, _) => &mut **links,
        }
    }

    /// Searches below the node with the bit engine, if that can and should.
    fn search_bits(&mut self, job: &mut Job<'_>) -> Option<Visit> {
        match self {
            Self::Bits(whole) => Some(whole.search_below(job)),
            Self::Links(links, handover) => handover.as_mut()?.search_below(links, job),
        }
    }
}

pub(super) struct Solver<'f> {
    structure: Structure,
    /// Only the fixed tree is remembered, since its subproblems repeat the most.
    memo: Option<MemoSearch<'f>>,
    candidates: Arc<Candidates>,
    /// The open choices, and how many of them come before the first that rules an option out.
    depth: usize,
    depth_of_without: Option<usize>,
    /// The position's effort that has been accounted for.
    effort: u64,
}

impl<'f> Solver<'f> {
    /// The structure has the tactic of the fixed tree.
    pub fn new(
        structure: Structure,
        memo: Option<MemoSearch<'f>>,
        candidates: Arc<Candidates>,
    ) -> Self {
        Self { structure, memo, candidates, depth: 0, depth_of_without: None, effort: 0 }
    }

    pub fn position(&mut self) -> &mut dyn Position {
        self.structure.position()
    }

    /// Whether a candidate's solutions must be sorted, to be listed in the order of the fixed tree.
    pub fn breaks_order(&self, candidate: usize) -> bool {
        candidate != FIXED && !self.candidates.tactic(FIXED).rule.learns()
    }

    /// Takes up a candidate's tactic, and returns the one that was in use.
    pub fn adopt(&mut self, candidate: usize) -> usize {
        let position = self.structure.position();
        let before = position.tactic().place;
        if before != candidate {
            position.set_tactic(self.candidates.tactic(candidate));
        }
        before
    }

    /// Reports a solution or a dead end, or else says where to branch.
    pub fn settle(&mut self, job: &mut Job<'_>) -> Option<Branch> {
        let effort = self.new_effort();
        job.spend(effort as usize / 4);
        if let Some(memo) = self.memo.as_mut().filter(|_| !job.is_sample()) {
            memo.note_effort(effort);
        }
        let position = self.structure.position();
        let branch = position.pick();
        if branch.is_none() {
            job.found(position.chosen());
        }
        branch.filter(|branch| branch.ways > 0)
    }

    fn new_effort(&mut self) -> u64 {
        let before = self.effort;
        self.effort = self.structure.position().effort();
        self.effort - before
    }

    /// Searches below a node that branches on `item`, unless that is best left to the driver.
    fn search(&mut self, item: u32, job: &mut Job<'_>) -> Visit {
        let position = self.structure.position();
        // The memo's keys know nothing of options that were ruled out.
        let is_fixed = position.tactic().place == FIXED && self.depth_of_without.is_none();
        if let Some(memo) = self.memo.as_mut().filter(|memo| is_fixed && memo.is_worth_trying(job))
        {
            let visit = memo.count(position, job);
            // The memo has paid for its own moves.
            self.new_effort();
            return visit;
        }
        let nodes_before = job.nodes();
        let visit = self.structure.search_bits(job);
        if let Some(memo) = &mut self.memo {
            memo.note_bit_nodes(job.nodes() - nodes_before);
        }
        visit.unwrap_or(Visit::Branch(item))
    }
}

impl Cursor for Solver<'_> {
    fn choice(&mut self) -> Option<u32> {
        self.adopt(FIXED);
        self.position().fixed_pick()
    }

    fn enter(&mut self, choice: u32, moves: &mut Vec<u32>) -> bool {
        self.enter_first(choice, usize::MAX, moves).is_some()
    }

    fn enter_first(&mut self, choice: u32, most: usize, moves: &mut Vec<u32>) -> Option<usize> {
        let width = match (Choice::from_number(choice), &mut self.structure) {
            (Choice::Item(item), structure) => {
                let position = structure.position();
                Some(position.is_open(item).then(|| position.enter(item, most, moves))?)
            }
            (Choice::Without(option), structure) => {
                structure.position().enter_without(option);
                self.depth_of_without.get_or_insert(self.depth);
                None
            }
            (Choice::Pruned, Structure::Bits(whole)) => {
                whole.enter_pruned();
                None
            }
            (Choice::Pruned, Structure::Links(..)) => return None,
        };
        self.depth += 1;
        moves.extend(width.is_none().then_some(Step::PASS));
        width.or(Some(1))
    }

    fn advance(&mut self, step: u32) {
        if step != Step::PASS {
            self.position().advance(step);
        }
    }

    fn retreat(&mut self) {
        self.position().retreat();
    }

    fn leave(&mut self) {
        self.depth -= 1;
        self.depth_of_without.take_if(|&mut depth| depth == self.depth);
        self.position().leave();
    }

    fn size(&self) -> Option<usize> {
        Some(match &self.structure {
            Structure::Bits(whole) => whole.live_count(),
            Structure::Links(links, _) => links.live_count(),
        })
    }

    fn visit(&mut self, job: &mut Job<'_>) -> Visit {
        let mut prunes = false;
        if let Structure::Bits(whole) = &mut self.structure {
            let has_memo = self.memo.as_ref().is_some_and(|memo| memo.is_worth_trying(job));
            let most = if has_memo { TOO_FEW_TO_REMEMBER } else { usize::MAX };
            if !job.is_sample()
                && let Some(visit) = whole.search_if_sparse(most, job)
            {
                return visit;
            }
            prunes = whole.tactic().prunes();
            match whole.forced_count() {
                None if prunes && job.is_sample() => return Visit::Branch(Choice::Pruned.number()),
                forced => job.add_nodes(forced.unwrap_or(0) as u64),
            }
        }
        match self.settle(job) {
            None => Visit::Done,
            Some(Branch { item, .. }) if job.is_sample() => Visit::Branch(item),
            Some(Branch { item, ways: 1 }) if !prunes => Visit::Branch(item),
            Some(Branch { item, .. }) => self.search(item, job),
        }
    }
}
