//! One thread's way through the exact-cover tree.
//!
//! At each node that branches, the [`Solver`] tries the memo, independent parts and the bit engine, and otherwise
//! has the stack go down one more level. The `Chooser` around it sets the tactic.

pub(crate) mod attempt;
pub(crate) mod candidate;
mod chooser;
mod guide;
mod handover;
pub(crate) mod instance;
pub(crate) mod memo;
pub(crate) mod multiplier;
pub(crate) mod observed;
mod order;
mod splitter;
pub(crate) mod standing;
pub(crate) mod strategy;

use std::sync::Arc;

use self::candidate::{Candidates, FIXED};
use self::handover::Handover;
use self::memo::{BIT_NODE_COST, Ledger, Subtotal};
use self::splitter::Splitter;
use crate::engine::bits::BitPosition;
use crate::engine::links::Links;
use crate::engine::position::{Branch, Choice, Position};
use crate::tree::cursor::Cursor;
use crate::tree::job::{Job, Visit};
use crate::tree::piece::Step;

/// The ticks of a visit, beside those of the engine.
const TICKS_A_VISIT: usize = 140;
/// A subproblem with no more options than this is searched faster than it is looked up.
const TOO_FEW_TO_REMEMBER: usize = 8;

/// The data structure that the top of the tree is walked on.
enum Structure {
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

/// Starting the bit engine's kernel costs about as much as so many moves.
const MOVES_A_START: u64 = 6;

pub(crate) struct Solver {
    structure: Structure,
    memo: Option<Ledger>,
    /// `None` if the strategy is explicit. Only then does a listing do without the memo.
    splitter: Option<Splitter>,
    candidates: Arc<Candidates>,
    /// The position's effort that has been accounted for, and that of the latest move.
    effort: u64,
    move_effort: u64,
    /// Spares a search without costs a virtual call at every node.
    has_allowance: bool,
}

impl Solver {
    /// The structure has the tactic of the fixed tree.
    fn new(
        mut structure: Structure,
        memo: Option<Ledger>,
        splitter: Option<Splitter>,
        candidates: Arc<Candidates>,
    ) -> Self {
        let has_allowance = structure.position().choices().allowance.is_some();
        Self { has_allowance, structure, memo, splitter, candidates, effort: 0, move_effort: 0 }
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
        let position = self.structure.position();
        if self.has_allowance {
            job.spend(2 * position.chosen().len());
            if position.choices().is_overspent() {
                return None;
            }
        }
        let branch = position.pick();
        job.spend(position.take_ticks());
        if branch.is_none() {
            job.found(position.chosen());
        }
        branch.filter(|branch| branch.ways > 0)
    }

    /// Accounts for the move that led to this node.
    fn arrive(&mut self, job: &Job<'_>) {
        if let Some(memo) = &mut self.memo {
            memo.arrive(self.move_effort, job);
        }
        if let Some(splitter) = &mut self.splitter {
            splitter.note_work(self.move_effort as f64);
        }
    }

    /// Settles a node that branches without searching it, if the memo or its parts allow that.
    fn skip(&mut self, job: &mut Job<'_>) -> bool {
        let position = self.structure.position();
        let Some(memo) = &mut self.memo else { return false };
        if memo.recall(position, job) {
            return true;
        }
        let Some(product) = self.splitter.as_mut().and_then(|s| s.count(position, job)) else {
            return false;
        };
        job.add_remembered(&product.count, product.nodes);
        memo.note_saving(product.nodes);
        memo.conclude(position, &product);
        true
    }

    /// Lets `search` take the node, and accounts for what it finds.
    fn delegate(
        &mut self,
        job: &mut Job<'_>,
        search: impl FnOnce(&mut Self, &mut Job<'_>) -> Option<Visit>,
    ) -> Option<Visit> {
        let (met, nodes, leaves) = (job.met(), job.nodes(), job.leaves());
        let visit = search(self, job)?;
        let (count, nodes) = (job.met().wrapping_sub(met), job.nodes() - nodes);
        let visited = nodes.saturating_sub(job.leaves() - leaves);
        if let Some(splitter) = &mut self.splitter {
            splitter.note_work(BIT_NODE_COST * visited as f64);
        }
        if let Some(memo) = &mut self.memo {
            let position = self.structure.position();
            if nodes > 0 {
                memo.note_bit_nodes(position, nodes, visited);
            }
            if visit == Visit::Done {
                memo.conclude(position, &Subtotal { count: count.into(), nodes: nodes as f64 });
            }
        }
        Some(visit)
    }

    /// One node for a survey, which leaves no trace in the memo.
    fn sample(&mut self, job: &mut Job<'_>) -> Visit {
        if let Structure::Bits(whole) = &self.structure {
            match whole.forced_count() {
                None if whole.tactic().prunes() => return Visit::Branch(Choice::Pruned.number()),
                forced => job.add_nodes(forced.unwrap_or(0) as u64),
            }
        }
        self.settle(job).map_or(Visit::Done, |branch| Visit::Branch(branch.item))
    }
}

impl Cursor for Solver {
    fn choice(&mut self) -> Option<u32> {
        self.adopt(FIXED);
        self.position().fixed_pick()
    }

    fn enter(&mut self, choice: u32, moves: &mut Vec<u32>) -> bool {
        self.enter_first(choice, usize::MAX, moves).is_some()
    }

    fn enter_first(&mut self, choice: u32, most: usize, moves: &mut Vec<u32>) -> Option<usize> {
        let choice = Choice::from_number(choice);
        let width = match (choice, &mut self.structure) {
            (Choice::Item(item), structure) => {
                let position = structure.position();
                Some(position.is_open(item).then(|| position.enter(item, most, moves))?)
            }
            (Choice::Without(option), structure) => {
                structure.position().enter_without(option);
                None
            }
            (Choice::With(option), structure) => {
                if !structure.position().enter_without(option) {
                    structure.position().leave();
                    return None;
                }
                moves.push(option);
                Some(1)
            }
            (Choice::Pruned, Structure::Bits(whole)) => {
                whole.enter_pruned();
                None
            }
            (Choice::Pruned, Structure::Links(..)) | (Choice::Times(_), _) => return None,
        };
        if let Some(memo) = &mut self.memo {
            memo.enter(choice, width.unwrap_or(1));
        }
        moves.extend(width.is_none().then_some(Step::PASS));
        width.or(Some(1))
    }

    fn advance(&mut self, step: u32) {
        let position = self.structure.position();
        if step != Step::PASS {
            position.advance(step);
        }
        self.move_effort =
            position.effort() - std::mem::replace(&mut self.effort, position.effort());
        if let Some(memo) = &mut self.memo {
            memo.advance(step);
        }
    }

    fn retreat(&mut self) {
        self.position().retreat();
        if let Some(memo) = &mut self.memo {
            memo.retreat();
        }
    }

    fn leave(&mut self) {
        let position = self.structure.position();
        position.leave();
        if let Some(memo) = &mut self.memo {
            memo.leave(position);
        }
    }

    fn take_ticks(&mut self) -> usize {
        self.position().take_ticks()
    }

    fn size(&self) -> Option<usize> {
        Some(match &self.structure {
            Structure::Bits(whole) => whole.live_count(),
            Structure::Links(links, _) => links.live_count(),
        })
    }

    fn visit(&mut self, job: &mut Job<'_>) -> Visit {
        job.spend(TICKS_A_VISIT + self.position().take_ticks());
        if job.is_sample() {
            return self.sample(job);
        }
        self.arrive(job);
        let remembers = self.splitter.is_some() || !job.lists_solutions();
        let memo = self.memo.as_mut().filter(|_| remembers);
        if memo.is_some_and(|memo| memo.recall_at_once(self.structure.position(), job)) {
            return Visit::Done;
        }
        let is_on_trial = remembers && self.memo.as_ref().is_some_and(Ledger::is_on_trial);
        let mut branch = None;
        let settled = self.delegate(job, |this, job| {
            if let Structure::Bits(whole) = &mut this.structure {
                let most = if is_on_trial { TOO_FEW_TO_REMEMBER } else { usize::MAX };
                if let Some(visit) = whole.search_if_sparse(most, job) {
                    return Some(visit);
                }
            }
            branch = this.settle(job);
            branch.is_none().then_some(Visit::Done)
        });
        let Some(Branch { item, ways }) = branch else { return settled.unwrap_or(Visit::Done) };
        let prunes = matches!(&self.structure, Structure::Bits(whole) if whole.tactic().prunes());
        if ways == 1 && !prunes {
            return Visit::Branch(item);
        }
        if remembers && self.skip(job) {
            return Visit::Done;
        }
        // Only the kernel prunes, so a tactic that does is never kept from it.
        let (position, setup) = (self.structure.position(), MOVES_A_START * self.move_effort);
        if remembers
            && !position.tactic().prunes()
            && self.memo.as_mut().is_some_and(|memo| memo.branches(position, setup))
        {
            return Visit::Branch(item);
        }
        self.delegate(job, |this, job| this.structure.search_bits(job))
            .unwrap_or(Visit::Branch(item))
    }
}
