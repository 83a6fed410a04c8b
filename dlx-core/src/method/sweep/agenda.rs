//! Which round a sweep plays next, and the layers that it keeps for that.
//!
//! A count plays each round once, and drops each layer as soon as it is used. Samples and marginals then go back
//! through the rounds, for which they need those layers again. So as many are kept as fit, the more thinly the further
//! back they lie, and the others are made again from those.

use std::collections::BTreeMap;
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::layer::Bag;
use super::rounds::Round;

#[derive(Clone, Copy, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub(super) enum Pass {
    Forward(usize),
    /// Forward once more.
    Again(usize),
    Back(usize),
}

impl Pass {
    pub fn round(self) -> usize {
        let (Self::Forward(round) | Self::Again(round) | Self::Back(round)) = self;
        round
    }
}

/// A layer in buckets, each of which has a bag from each hand.
#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Buckets<const W: usize>(pub Vec<Arc<Vec<Bag<W>>>>);

impl<const W: usize> Buckets<W> {
    /// What a branch begins with.
    pub fn first() -> Self {
        Self(vec![Arc::new(vec![Bag::first()])])
    }

    pub fn bags(&self) -> impl Iterator<Item = &Bag<W>> + Clone {
        self.0.iter().flat_map(|bucket| bucket.iter())
    }

    pub fn keys(&self) -> usize {
        self.bags().map(Bag::len).sum()
    }

    pub fn bytes(&self) -> usize {
        self.bags().map(|bag| 2 * size_of_val(bag) + bag.bytes()).sum()
    }
}

#[derive(BorshSerialize, BorshDeserialize)]
#[borsh(init = measure)]
pub(super) struct Agenda<const W: usize> {
    /// The rounds that have been played, and those that have yet to be gone back through.
    played: usize,
    pub unwound_from: usize,
    /// The rounds to play again before the next step back, the first of them last.
    again: Vec<usize>,
    /// By the round that made them: the layers that a coming round needs, and those that may be dropped.
    due: BTreeMap<usize, Buckets<W>>,
    spare: BTreeMap<usize, Buckets<W>>,
    #[borsh(skip)]
    pub bytes: usize,
}

impl<const W: usize> Agenda<W> {
    pub fn new(rounds: usize, goes_back: bool) -> Self {
        let (played, again, due, spare, bytes) = Default::default();
        Self { played, unwound_from: if goes_back { rounds } else { 0 }, again, due, spare, bytes }
    }

    fn measure(&mut self) {
        self.bytes = self.due.values().chain(self.spare.values()).map(Buckets::bytes).sum();
    }

    pub fn next(&mut self, rounds: &[Round<W>]) -> Option<Pass> {
        if self.played < rounds.len() {
            self.played += 1;
            return Some(Pass::Forward(self.played - 1));
        }
        let back = self.unwound_from.checked_sub(1)?;
        let mut wanting = Vec::from_iter(self.again.is_empty().then_some(back));
        while let Some(round) = wanting.pop() {
            for input in [rounds[round].source, rounds[round].joined].into_iter().flatten() {
                if let Some(layer) = self.spare.remove(&input) {
                    self.due.insert(input, layer);
                } else if !self.due.contains_key(&input) {
                    self.again.push(input);
                    wanting.push(input);
                }
            }
            if wanting.is_empty() {
                self.again.sort_unstable_by(|a, b| b.cmp(a));
            }
        }
        self.unwound_from -= usize::from(self.again.is_empty());
        Some(self.again.pop().map_or(Pass::Back(back), Pass::Again))
    }

    pub fn put(&mut self, round: usize, layer: Buckets<W>) {
        self.bytes += layer.bytes();
        self.due.insert(round, layer);
    }

    /// The layer of a round, for a pass that needs it.
    pub fn take(&mut self, round: usize, pass: Pass) -> Buckets<W> {
        let layer = self.due.remove(&round).expect("a round is played before its layer is needed");
        if self.unwound_from > pass.round() {
            self.spare.insert(round, layer.clone());
        } else {
            self.bytes -= layer.bytes();
        }
        layer
    }

    /// Drops spare layers if all do not `fit`. Those whose numbers are round, for their distance from the latest, stay.
    pub fn thin_out(&mut self, latest: usize, fit: impl Fn(usize) -> bool) {
        if self.spare.is_empty() || fit(self.bytes) {
            return;
        }
        let distance = |round: usize| latest.abs_diff(round) >> (round + 1).trailing_zeros();
        let (mut rounds, enough) = (Vec::from_iter(self.spare.keys().copied()), self.bytes / 8 * 7);
        rounds.sort_by_key(|&round| distance(round));
        while let Some(round) = rounds.pop_if(|_| self.bytes > enough || !fit(self.bytes)) {
            self.bytes -= self.spare.remove(&round).map_or(0, |layer| layer.bytes());
        }
    }
}
