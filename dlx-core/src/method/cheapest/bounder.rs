//! Branch and bound, as a census: its nodes, and the threads' turns at them.
//!
//! A thread dives, since that finds solutions and keeps its basis of use. When a dive ends it goes on from the
//! node with the least bound, which is what raises the bound of the whole.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::explorer::{Explorer, Node, Setting};
use crate::analysis::prices::exact::Prices;
use crate::analysis::prices::relaxation::Relaxation;
use crate::analysis::prices::remainder::Remainder;
use crate::count::Count;
use crate::driver::tree::census::{Census, Turn, lock};
use crate::driver::tree::job::Signals;

/// Prices are strong if they leave at most this share of the options.
const STRONG: f64 = 0.25;

pub(in crate::method) struct Bounder {
    pub setting: Setting,
    pub root: Arc<Remainder>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Every node that is not closed, by its bound and then newest first. One that a thread has is `None`.
    nodes: BTreeMap<Key, Option<Node>>,
    dives: Vec<Key>,
    /// Each new thread gets a copy of the root's. `None` if the problem has too many items to be relaxed.
    fresh: Option<Relaxation>,
    idle: Vec<Explorer>,
    /// Those of the first node, so far.
    root_prices: Option<Vec<f64>>,
    is_root_divided: bool,
    explored: u64,
    searched: u64,
    /// The live options of the latest node.
    options: usize,
}

type Key = (i128, std::cmp::Reverse<u64>);

impl Bounder {
    /// No solution costs less than `bound`.
    pub fn new(setting: Setting, root: Remainder, guess: &[f64], bound: i128) -> Self {
        let fresh = Relaxation::new(&setting.matrix, &root, guess, setting.method.backend);
        let (options, root) = (root.live.len(), Arc::new(root));
        let mut state = State { fresh, options, ..State::default() };
        state.add(Node { bound, rest: Arc::clone(&root), cut: None, basis: Arc::new([]) });
        Self { setting, root, state: Mutex::new(state) }
    }

    /// Every solution that costs less has been offered. `None` once all have.
    pub fn bound(&self) -> Option<i128> {
        lock(&self.state).nodes.keys().next().map(|&(bound, _)| bound)
    }

    /// Its own, and those of its searches.
    pub fn nodes(&self) -> u64 {
        let state = lock(&self.state);
        state.explored + state.searched
    }

    /// For the whole problem, if it has begun on them.
    pub fn root_prices(&self) -> Option<Prices> {
        let suggested = lock(&self.state).root_prices.clone()?;
        Some(Prices::new(&self.setting.matrix, &self.root, &suggested))
    }
}

impl State {
    fn add(&mut self, node: Node) -> Key {
        self.explored += 1;
        let key = (node.bound, std::cmp::Reverse(self.explored));
        self.nodes.insert(key, Some(node));
        key
    }

    fn take(&mut self, ceiling: i128) -> Option<(Key, Node)> {
        self.nodes.split_off(&(ceiling + 1, std::cmp::Reverse(u64::MAX)));
        let dive = std::iter::from_fn(|| self.dives.pop())
            .find(|key| self.nodes.get(key).is_some_and(Option::is_some));
        let key = dive
            .or_else(|| self.nodes.iter().find(|(_, node)| node.is_some()).map(|(key, _)| *key))?;
        Some((key, self.nodes.get_mut(&key)?.take()?))
    }

    /// A guess, from the latest node. Siblings share what they hold.
    fn memory(&self, items: usize) -> usize {
        self.nodes.len() * (4 * self.options + 24 * items + 200)
    }
}

impl Census for Arc<Bounder> {
    fn work(&self, time: Duration, signals: &Signals<'_>) -> Turn {
        let (setting, turn) = (&self.setting, signals.for_at_most(time.min(Turn::LONGEST)));
        let mut state = lock(&self.state);
        let Some((key, node)) = state.take(setting.shortlist.ceiling()) else {
            return if state.nodes.is_empty() {
                Turn::Counted(Count::default())
            } else {
                Turn::Idle
            };
        };
        let has_room = state.memory(setting.matrix.item_count) <= setting.method.memory_in_all();
        let explorer = state
            .idle
            .pop()
            .or_else(|| Some(Explorer::new(state.fresh.clone()?, setting.first_search)));
        let Some(mut explorer) = explorer.filter(|_| has_room) else {
            state.nodes.insert(key, Some(node));
            return Turn::GaveUp;
        };
        state.options = node.rest.live.len();
        drop(state);
        let searched = explorer.searched;
        let children = explorer.explore(node, setting, &turn, signals);

        let mut state = lock(&self.state);
        if !state.is_root_divided {
            state.root_prices = Some(explorer.relaxation.prices(setting.matrix.item_count));
            state.is_root_divided = children.len() != 1;
            if children.len() > 1 {
                state.fresh = Some(explorer.relaxation.clone());
            }
        }
        state.nodes.remove(&key);
        state.searched += explorer.searched - searched;
        state.idle.push(explorer);
        let dive = Vec::from_iter(children.into_iter().map(|child| state.add(child))).pop();
        state.dives.extend(dive);
        // Nothing foretells the size of such a tree.
        Turn::Going { seconds_left: 0.0 }
    }

    fn is_favourite(&self) -> bool {
        let state = lock(&self.state);
        let is_only_hope = !state.is_root_divided && self.setting.shortlist.standing().0 == 0;
        is_only_hope || state.options as f64 <= STRONG * self.root.live.len() as f64
    }

    /// Since it makes no forecast, it never takes the lead, and may win when least expected.
    fn odds(&self) -> [f64; 2] {
        [0.1, 32.0]
    }

    fn method(&self) -> &'static str {
        "branch and bound"
    }
}
