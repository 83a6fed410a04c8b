//! Remembers the counts of subproblems, as in DXZ and Knuth's DLX6.
//!
//! The memo does not search. It follows the driver's moves, adds up what is found below each node of the
//! path, and stores a node once all its moves are accounted for. The path outlives a pause, and so do
//! those subtotals. A listing uses only the counts that are 0.

mod cache;
mod credit;
mod key;

use std::sync::Arc;

pub(crate) use self::cache::{Cache, Subtotal};
pub(super) use self::credit::BIT_NODE_COST;

use self::credit::{Class, Credit};
use self::key::{Keys, Undo};
use crate::effort::memory::Memory;
use crate::engine::position::{Choice, Position};
use crate::model::givens::Start;
use crate::model::matrix::Matrix;
use crate::tree::job::Job;

/// Whether a search reuses the counts of subproblems that repeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Memo {
    /// Only while it saves more time than it takes.
    #[default]
    Auto,
    /// At every node of a count.
    On,
    /// Never. That rules out the sweep and independent parts too.
    Off,
}

/// A node of the path. It stays until a move leads elsewhere, in case the driver comes back to it.
#[derive(Default)]
struct Node {
    /// The move that led here, and how to take it back while it is in force.
    step: u32,
    undo: Option<Undo>,
    choice: Option<Choice>,
    /// The choice's moves that are not accounted for. They are taken only in ascending order, from
    /// `next` on, so that none counts twice however often it is searched.
    missing: usize,
    next: u32,
    subtotal: Subtotal,
    /// Its own class if it was looked up, and so is worth storing.
    class: Option<Class>,
    /// Whether it lies on the first way down, and so has yet to pay for being stored.
    is_unpaid: bool,
    /// The class that pays for its children.
    payer: Option<Class>,
}

pub(super) struct Ledger {
    cache: Arc<Cache>,
    /// The run's limit, from the first node on.
    memory: Option<Arc<Memory>>,
    keys: Keys,
    credit: Credit,
    nodes: Vec<Node>,
    /// The place of the position's node.
    depth: usize,
    /// Whether the position's node has been looked up in vain.
    has_missed: bool,
    /// Whether no node has been settled yet. Nothing can be recalled so early, and any search goes this
    /// way, so it is free: a deep problem would otherwise use up its credit before the first hit.
    is_first_descent: bool,
    hit: Subtotal,
}

impl Ledger {
    pub fn new(
        memo: Memo,
        cache: &Arc<Cache>,
        matrix: &Arc<Matrix>,
        start: &Start,
    ) -> Option<Self> {
        let stake = 100_000.0 + 2.0 * matrix.cells.len() as f64;
        (memo != Memo::Off).then(|| Self {
            cache: Arc::clone(cache),
            memory: None,
            keys: Keys::new(matrix, start),
            credit: Credit::new(if memo == Memo::On { f64::INFINITY } else { stake }),
            nodes: vec![Node::default()],
            depth: 0,
            has_missed: false,
            is_first_descent: true,
            hit: Subtotal::default(),
        })
    }

    pub fn is_on_trial(&self) -> bool {
        self.credit.is_on_trial
    }

    pub fn enter(&mut self, choice: Choice, width: usize) {
        self.keys.enter(choice);
        let node = &mut self.nodes[self.depth];
        if node.choice.replace(choice) != Some(choice) {
            (node.missing, node.next, node.subtotal) = (width, 0, Subtotal::default());
            self.nodes.truncate(self.depth + 1);
        }
    }

    pub fn advance(&mut self, step: u32) {
        let undo = match self.nodes[self.depth].choice {
            Some(Choice::Item(item)) => Some(self.keys.advance(Some(item), step)),
            Some(Choice::With(_)) => Some(self.keys.advance(None, step)),
            _ => None,
        };
        self.depth += 1;
        if self.nodes.get(self.depth).is_none_or(|node| node.step != step) {
            self.nodes.truncate(self.depth);
            self.nodes.push(Node { step, ..Node::default() });
        }
        self.nodes[self.depth].undo = undo;
    }

    pub fn retreat(&mut self) {
        if let Some(undo) = self.nodes[self.depth].undo {
            self.keys.retreat(undo);
        }
        self.depth -= 1;
    }

    /// The position must have left the choice already.
    pub fn leave(&mut self, position: &dyn Position) {
        let node = &mut self.nodes[self.depth];
        let Some(choice) = node.choice else { return };
        self.keys.leave(choice);
        if matches!(choice, Choice::Item(_)) && node.missing == 0 {
            node.choice = None;
            let subtotal = std::mem::take(&mut node.subtotal);
            self.conclude(position, &subtotal);
        }
    }

    /// Notes the effort of reaching the node.
    pub fn arrive(&mut self, effort: u64, job: &Job<'_>) {
        self.memory.get_or_insert_with(|| Arc::clone(&job.budget().signals.memory));
        let payer = self.depth.checked_sub(1).and_then(|parent| self.nodes[parent].payer);
        match payer.filter(|_| !self.is_first_descent) {
            Some(class) => self.credit.pay(class, effort as f64),
            None => self.credit.note_plain_work(effort as f64),
        }
        self.nodes[self.depth].payer = payer;
    }

    /// Settles a node before its items are measured, where a key is so cheap that that is worth a try.
    pub fn recall_at_once(&mut self, position: &dyn Position, job: &mut Job<'_>) -> bool {
        let payer = self.nodes[self.depth].payer.filter(|_| self.keys.are_cheap());
        self.has_missed = payer.is_some();
        payer.is_some_and(|payer| self.look_up(payer, position, job))
    }

    /// Settles a node that branches, if its count is known. If not, it will be remembered.
    pub fn recall(&mut self, position: &dyn Position, job: &mut Job<'_>) -> bool {
        let class = Class::of(position.live_count());
        // A parent that has branched for the memo has paid for the move, in debt or not.
        let payer = self.nodes[self.depth].payer.or(self.credit.allows(class).then_some(class));
        let Some(payer) = payer else { return false };
        let is_known = !self.has_missed && self.look_up(payer, position, job);
        let node = &mut self.nodes[self.depth];
        (node.class, node.is_unpaid) = ((!is_known).then_some(class), self.is_first_descent);
        is_known
    }

    fn look_up(&mut self, payer: Class, position: &dyn Position, job: &mut Job<'_>) -> bool {
        if self.is_first_descent {
            return false;
        }
        self.credit.pay(payer, 2.0 * self.keys.cost() as f64);
        job.spend(self.keys.ticks());
        let is_known = self.cache.get(self.keys.make(position), &mut self.hit);
        if !is_known || (job.lists_solutions() && self.hit.count != 0) {
            return false;
        }
        job.add_remembered(&self.hit.count, self.hit.nodes);
        self.credit.note_saving(payer, self.hit.nodes);
        let hit = std::mem::take(&mut self.hit);
        self.conclude(position, &hit);
        self.hit = hit;
        true
    }

    /// Whether to branch at the node, so that its children can be remembered. If not, leaving it to the bit
    /// engine costs `setup`.
    pub fn branches(&mut self, position: &dyn Position, setup: u64) -> bool {
        let (node, class) = (&mut self.nodes[self.depth], Class::of(position.live_count()));
        let branches = self.credit.allows(class);
        if let Some(payer) = node.payer.filter(|_| !branches) {
            self.credit.pay(payer, setup as f64);
        }
        node.payer = branches.then_some(class);
        branches
    }

    /// Notes that the node was settled with so many nodes fewer than the plain search would take.
    pub fn note_saving(&mut self, nodes: f64) {
        if let Some(payer) = self.nodes[self.depth].payer {
            self.credit.note_saving(payer, nodes);
        }
    }

    /// The bit engine has settled a node's subtree of so many `nodes`, of which it has `visited` so many.
    pub fn note_bit_nodes(&mut self, position: &dyn Position, nodes: u64, visited: u64) {
        self.credit.note_bit_nodes(nodes, visited);
        self.credit.note_subtree(Class::of(position.live_count()), nodes as f64);
    }

    /// Takes the result of the node's whole subtree.
    pub fn conclude(&mut self, position: &dyn Position, subtotal: &Subtotal) {
        self.is_first_descent = false;
        let node = &mut self.nodes[self.depth];
        let step = node.step;
        if let Some(class) = node.class.take() {
            self.credit.note_subtree(class, subtotal.nodes);
            let is_paid = !node.is_unpaid || self.credit.try_pay(class, self.keys.cost() as f64);
            if let Some(memory) = self.memory.as_ref().filter(|_| is_paid) {
                self.cache.insert(self.keys.make(position), subtotal, memory);
            }
        }
        let parent = self.depth.checked_sub(1).map(|parent| &mut self.nodes[parent]);
        if let Some(parent) = parent.filter(|parent| parent.next <= step) {
            (parent.missing, parent.next) = (parent.missing - 1, step + 1);
            parent.subtotal.add(subtotal);
            parent.subtotal.nodes += 1.0;
        }
    }
}
