//! The best pick among very many items, kept up in time proportional to the items that change.

use crate::engine::rules::Ranked;

#[derive(Debug)]
pub(super) struct Tournament {
    /// A binary tree with its root at 1. Item `i` is the leaf `items + i`.
    winners: Vec<Ranked>,
    stale: Vec<u32>,
    is_stale: Vec<bool>,
}

impl Tournament {
    pub fn new(items: usize) -> Self {
        let winners = vec![Ranked::NONE; 2 * items.max(1)];
        Self { winners, stale: (0..items as u32).collect(), is_stale: vec![true; items] }
    }

    /// Notes that the rank of `item` may have changed. Secondary items are passed over.
    #[inline]
    pub fn touch(&mut self, item: u32) {
        if let Some(is_stale @ false) = self.is_stale.get_mut(item as usize) {
            *is_stale = true;
            self.stale.push(item);
        }
    }

    pub fn winner(&mut self, ranked_of: impl Fn(u32) -> Ranked) -> Ranked {
        for item in self.stale.drain(..) {
            self.is_stale[item as usize] = false;
            let (mut node, mut winner) = (self.is_stale.len() + item as usize, ranked_of(item));
            while node > 0 && self.winners[node] != winner {
                self.winners[node] = winner;
                winner = winner.min(self.winners[node ^ 1]);
                node /= 2;
            }
        }
        self.winners[1]
    }
}
