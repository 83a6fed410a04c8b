//! Which nodes are worth remembering.
//!
//! A node here costs far more than in the bit engine's kernel, so the memo lives on credit, in units of
//! effort. Nodes of about one size, a *class*, earn what their children's hits save, and a small share of
//! the work below them. So the top of the tree is always remembered, and the rest as far down as pays.
//! A class that is in debt may draw on a common fund, which is how a trial begins.

use crate::schedule::constants::SPECULATION;

/// What a node of the bit engine is taken to cost.
pub(in crate::solver) const BIT_NODE_COST: f64 = 4.0;
/// The share of a saving that goes to the fund. The class gets twice as much, and the rest is the gain. No account
/// holds more than a stake over this, since savings add up to far more than any search could take.
const FUND_CUT: f64 = 0.25;

/// Groups numbers of live options, four groups to a doubling.
#[derive(Clone, Copy, Debug)]
pub(super) struct Class(u8);

impl Class {
    pub fn of(options: usize) -> Self {
        Self(((options as f32).to_bits() >> 21) as u8)
    }
}

pub(super) struct Credit {
    classes: [f64; 256],
    fund: f64,
    /// What the fund must hold for a trial. It doubles with each failure, so later trials see further.
    stake: f64,
    pub is_on_trial: bool,
    /// The nodes of the bit engine so far, and those that it has visited. It only counts most of the last level.
    bit_nodes: (f64, f64),
}

impl Credit {
    pub fn new(stake: f64) -> Self {
        Self { classes: [0.0; 256], fund: stake, stake, is_on_trial: true, bit_nodes: (1.0, 1.0) }
    }

    pub fn allows(&self, class: Class) -> bool {
        self.is_on_trial || self.classes[usize::from(class.0)] > 0.0
    }

    pub fn pay(&mut self, class: Class, effort: f64) {
        let own = &mut self.classes[usize::from(class.0)];
        *(if *own <= 0.0 && self.is_on_trial { &mut self.fund } else { own }) -= effort;
        if self.is_on_trial && self.fund < 0.0 {
            (self.is_on_trial, self.stake) = (false, 2.0 * self.stake);
        }
    }

    pub fn try_pay(&mut self, class: Class, effort: f64) -> bool {
        let is_allowed = self.allows(class);
        if is_allowed {
            self.pay(class, effort);
        }
        is_allowed
    }

    pub fn note_plain_work(&mut self, effort: f64) {
        self.add_to_fund(SPECULATION * effort);
    }

    pub fn note_bit_nodes(&mut self, nodes: u64, visited: u64) {
        self.bit_nodes = (self.bit_nodes.0 + nodes as f64, self.bit_nodes.1 + visited as f64);
        self.note_plain_work(BIT_NODE_COST * visited as f64);
    }

    fn cost_of(&self, nodes: f64) -> f64 {
        BIT_NODE_COST * self.bit_nodes.1 / self.bit_nodes.0 * nodes
    }

    pub fn note_subtree(&mut self, class: Class, nodes: f64) {
        self.add_to_class(class, SPECULATION * FUND_CUT * self.cost_of(nodes));
    }

    pub fn note_saving(&mut self, class: Class, nodes: f64) {
        self.add_to_fund(FUND_CUT * self.cost_of(nodes));
        self.add_to_class(class, 2.0 * FUND_CUT * self.cost_of(nodes));
    }

    fn add_to_fund(&mut self, effort: f64) {
        self.fund = (self.fund + effort).min(self.stake / FUND_CUT);
        self.is_on_trial |= self.fund >= self.stake;
    }

    fn add_to_class(&mut self, class: Class, effort: f64) {
        let own = &mut self.classes[usize::from(class.0)];
        *own = (*own + effort).min(self.stake / FUND_CUT);
    }
}
