//! How a sweep is shared out, and kept in the cache.
//!
//! Keys that differ in bits which some steps do not touch can never merge in those steps. So a *round*
//! of steps sorts its keys into buckets by those bits, and each bucket goes through the round alone.
//! Where too few bits are untouched, a round is one step, and each thread merges its buckets' results.

use std::array::from_fn;
use std::ops::Range;

use super::layer::hash;
use super::step::{Key, Step};

const LONGEST_ROUND: usize = 16;
/// The untouched bits of a round must be so many, and this share of all that are in use.
const FEWEST_UNTOUCHED: usize = 7;
const UNTOUCHED_SHARE: f64 = 0.4;
/// Layers of up to this width are too small to be worth dividing.
const NARROW: usize = 6;
/// A bucket's keys times the weight of a step.
const BUCKET_WEIGHT: usize = 10_000;
const MOST_BUCKETS: usize = 1 << 12;

/// Only its first step may begin a branch, or be a join.
pub(super) struct Round<const W: usize> {
    pub steps: Range<usize>,
    /// The round whose layer it goes on from, unless it begins a branch, and the one whose layer it joins to that.
    pub source: Option<usize>,
    pub joined: Option<usize>,
    /// The round that has it as its source.
    pub next: Option<usize>,
    /// The bits that say which bucket a key is in.
    bits: Key<W>,
    pub is_merged: bool,
    weight: usize,
}

pub(super) fn rounds<const W: usize>(steps: &[Step<W>]) -> Vec<Round<W>> {
    // The latest round of each branch that has not been joined.
    let (mut rounds, mut branches, mut first) = (Vec::<Round<W>>::new(), Vec::new(), 0);
    let ones = |bits: Key<W>| bits.iter().map(|word| word.count_ones() as usize).sum::<usize>();
    while let Some(step) = steps.get(first) {
        let joined = step.join.as_ref().and_then(|_| branches.pop());
        let source: Option<usize> = branches.pop_if(|_| !step.begins_branch);
        let kept = source.map_or([0; W], |source| steps[rounds[source].steps.end - 1].kept);
        let later = steps[first + 1..].iter().take_while(|s| !s.begins_branch && s.join.is_none());
        let run = std::iter::once(step).chain(later).take(LONGEST_ROUND);

        let fewest = FEWEST_UNTOUCHED.max((UNTOUCHED_SHARE * ones(kept) as f64) as usize);
        let untouched = run.clone().scan(kept, |bits, step| {
            *bits = from_fn(|w| bits[w] & !step.touched[w]);
            (ones(*bits) >= fewest).then_some(*bits)
        });
        let narrow = run.take_while(|step| step.load.width <= NARROW).count();
        let (length, bits, is_merged) = match (1..).zip(untouched).last() {
            Some((length, bits)) if length > narrow => (length, bits, false),
            _ if narrow > 0 => (narrow, [0; W], false),
            _ => (1, kept, true),
        };
        let (number, weight) = (rounds.len(), step.load.weight_a_key);
        source.inspect(|&source| rounds[source].next = Some(number));
        branches.push(number);
        let steps = first..first + length;
        rounds.push(Round { steps, source, joined, next: None, bits, is_merged, weight });
        first += length;
    }
    rounds
}

/// Where the results of a round go: the buckets of the next.
#[derive(Clone, Copy)]
pub(super) struct Sorting<const W: usize> {
    bits: Key<W>,
    pub buckets: usize,
}

impl<const W: usize> Sorting<W> {
    pub fn new(next: Option<&Round<W>>, keys: usize) -> Self {
        let (bits, weight) = next.map_or(([0; W], 0), |round| (round.bits, round.weight));
        Self { bits, buckets: (keys * weight / BUCKET_WEIGHT).clamp(1, MOST_BUCKETS) }
    }

    pub fn bucket(&self, key: Key<W>) -> usize {
        // Hashed twice, or a bucket's keys would crowd into one end of a layer's index.
        let hash = hash([hash::<W>(from_fn(|w| key[w] & self.bits[w])).rotate_left(29)]);
        ((hash >> 32) as usize * self.buckets) >> 32
    }
}
