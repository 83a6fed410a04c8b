//! Counting that remembers subproblems, as in DXZ and Knuth's DLX6.
//!
//! A node here costs far more than in the bit engine's kernels. Under [`Memo::Auto`] the memo
//! therefore lives on a credit, in units of effort: hits earn what they save, the plain search pays in
//! a small share of its time, and the memo stops when the credit is spent.

mod cache;
mod key;

use std::sync::Arc;

pub(super) use self::cache::Cache;

use self::cache::Subtotal;
use self::key::Keys;
use crate::driver::tree::job::{Job, Visit};
use crate::driver::tree::stack::{Ending, Stack, Walk};
use crate::engine::position::{Branch, Position};
use crate::model::matrix::Matrix;

/// Whether a count reuses the counts of subproblems that repeat. Listing never does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Memo {
    /// Only while it saves more time than it takes, and never with multiplicities.
    #[default]
    Auto,
    /// Always. With multiplicities this is an error.
    On,
    /// Never.
    Off,
}

/// What a node of the bit engine is taken to cost, in units of effort.
const BIT_NODE_COST: f64 = 4.0;
/// The share of the plain search's time that goes to trying the memo again.
const SHARE: f64 = 1.0 / 64.0;

pub(super) struct MemoSearch<'f> {
    cache: &'f Cache,
    keys: Keys,
    hit: Subtotal,
    credit: f64,
    /// The credit that a trial starts with. It doubles with each failure, so later trials see further.
    stake: f64,
    is_on_trial: bool,
}

impl<'f> MemoSearch<'f> {
    pub fn new(memo: Memo, cache: &'f Cache, matrix: &Arc<Matrix>) -> Option<Self> {
        let stake = 100_000.0 + 2.0 * matrix.cells.len() as f64;
        (memo != Memo::Off && !matrix.has_multiplicities()).then(|| Self {
            cache,
            keys: Keys::new(Arc::clone(matrix)),
            hit: Subtotal::default(),
            credit: if memo == Memo::On { f64::INFINITY } else { stake },
            stake,
            is_on_trial: true,
        })
    }

    pub fn note_effort(&mut self, effort: u64) {
        self.credit += effort as f64 * SHARE;
    }

    pub fn note_bit_nodes(&mut self, nodes: u64) {
        self.credit += nodes as f64 * BIT_NODE_COST * SHARE;
    }

    pub fn is_worth_trying(&self, job: &Job<'_>) -> bool {
        let has_credit = self.is_on_trial || self.credit >= self.stake;
        has_credit && !job.lists_solutions()
    }

    /// Counts the solutions below the position.
    pub fn count(&mut self, position: &mut dyn Position, job: &mut Job<'_>) -> Visit {
        self.is_on_trial = true;
        self.keys.reset(position);
        let effort = position.effort();
        let walk = MemoWalk { memo: self, position, path: Vec::new(), is_recalled: false, effort };
        let mut stack = Stack::new(walk);
        if stack.search_below(job) == Ending::Finished {
            return Visit::Done;
        }
        let rest = stack.rest(job);
        stack.close_to(0);
        if self.credit < 0.0 {
            (self.is_on_trial, self.stake) = (false, 2.0 * self.stake);
        }
        job.pause_at(rest.steps)
    }
}

/// What a node has gathered from its children.
#[derive(Default)]
struct ChildrenSum {
    subtotal: Subtotal,
    children: usize,
}

/// A walk that looks each node up before it searches it, and stores it afterwards.
struct MemoWalk<'w, 'f> {
    memo: &'w mut MemoSearch<'f>,
    position: &'w mut dyn Position,
    /// The moves in force.
    path: Vec<u32>,
    /// Whether the latest move led to a known subproblem, so that the position never made it.
    is_recalled: bool,
    /// The position's effort that has been paid for.
    effort: u64,
}

impl MemoWalk<'_, '_> {
    /// Looks the node up, into `memo.hit`.
    fn recall(&mut self) -> bool {
        self.memo.cache.get(self.memo.keys.make(self.position), &mut self.memo.hit)
    }

    fn pay_for_move(&mut self, job: &mut Job<'_>) {
        let cost = self.position.effort() - self.effort + self.memo.keys.cost();
        self.effort = self.position.effort();
        self.memo.credit -= cost as f64;
        job.spend(cost as usize / 4);
    }
}

impl Walk for MemoWalk<'_, '_> {
    type Value = ChildrenSum;

    fn enter(&mut self, item: u32, most: usize, moves: &mut Vec<u32>) -> Option<usize> {
        Some(self.position.enter(item, most, moves))
    }

    fn advance(&mut self, option: u32) {
        self.path.push(option);
        self.memo.keys.toggle(option);
        self.is_recalled = self.memo.keys.are_known_ahead() && self.recall();
        if !self.is_recalled {
            self.position.advance(option);
        }
    }

    fn retreat(&mut self) {
        if !std::mem::take(&mut self.is_recalled) {
            self.position.retreat();
        }
        if let Some(option) = self.path.pop() {
            self.memo.keys.toggle(option);
        }
    }

    fn leave(&mut self) {
        self.position.leave();
    }

    fn visit(&mut self, job: &mut Job<'_>, parent: &mut ChildrenSum) -> Visit {
        parent.children += 1;
        parent.subtotal.nodes += 1.0;
        self.pay_for_move(job);
        if !self.is_recalled {
            let Some(Branch { item, ways }) = self.position.pick() else {
                job.add(0, 1);
                parent.subtotal.count += 1;
                return Visit::Done;
            };
            if ways == 0 {
                return Visit::Done;
            }
            let was_looked_up = self.memo.keys.are_known_ahead() && !self.path.is_empty();
            let is_known = ways > 1 && !was_looked_up && self.recall();
            if !is_known {
                return Visit::Branch(item);
            }
        }
        let MemoSearch { hit, credit, .. } = &mut *self.memo;
        job.add_remembered(&hit.count, hit.nodes);
        *credit += hit.nodes * BIT_NODE_COST;
        parent.subtotal.add(hit);
        Visit::Done
    }

    fn conclude(
        &mut self,
        ChildrenSum { subtotal, children }: ChildrenSum,
        parent: &mut ChildrenSum,
    ) {
        // A forced node is not worth remembering.
        if children > 1 {
            self.memo.cache.insert(self.memo.keys.make(self.position), &subtotal);
            self.memo.credit -= self.memo.keys.cost() as f64;
        }
        parent.subtotal.add(&subtotal);
    }

    fn wants_to_pause(&self) -> bool {
        self.memo.credit < 0.0
    }
}
