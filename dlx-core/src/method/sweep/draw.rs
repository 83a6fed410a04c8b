//! Uniform solutions from a sweep.
//!
//! A draw begins at the last layer as a random rank among all solutions. At each step back, the ways into its key
//! share out the ranks by their counts. At a join it goes on as two draws, one in each branch.

use std::collections::BTreeMap;

use foldhash::HashMap;
use num_bigint::BigUint;
use num_integer::Integer;

use super::backward::Backward;
use super::hand::{Play, Tape};
use super::layer::Transition;
use super::limbs::number;
use super::step::Key;
use crate::count::Count;
use crate::tree::dice::Dice;

const TICKS_A_DRAW: usize = 30;

/// They depend on the order of the tapes, so one thread must make those.
pub(super) struct Draws<'d, const W: usize> {
    dice: &'d mut Dice,
    wanted: usize,
    pub solutions: Vec<Vec<u32>>,
    /// The draws at the keys that a round has made, by its number.
    waiting: BTreeMap<usize, HashMap<Key<W>, Queue>>,
}

/// A rank among the ways to reach a key, and the solution that it is for.
type Draw = (BigUint, u32);

/// The draws at one key.
#[derive(Default)]
struct Queue {
    /// The ways into the key that have had their share.
    passed: BigUint,
    /// By falling rank, once any has.
    draws: Vec<Draw>,
}

impl Queue {
    /// Takes the draws that fall to the next so many ways, with their ranks among those.
    fn share_out(&mut self, ways: BigUint) -> Vec<Draw> {
        if self.passed == BigUint::ZERO {
            self.draws.sort_by(|a, b| b.0.cmp(&a.0));
        }
        let end = ways + &self.passed;
        let mut share = match self.draws.partition_point(|(rank, _)| *rank >= end) {
            0 => std::mem::take(&mut self.draws),
            later => self.draws.split_off(later),
        };
        share.iter_mut().for_each(|(rank, _)| *rank -= &self.passed);
        self.passed = end;
        share
    }
}

impl<'d, const W: usize> Draws<'d, W> {
    pub fn new(wanted: usize, dice: &'d mut Dice) -> Self {
        Self { dice, wanted, solutions: Vec::new(), waiting: BTreeMap::new() }
    }

    fn queue(&mut self, round: usize, key: Key<W>) -> &mut Vec<Draw> {
        &mut self.waiting.entry(round).or_default().entry(key).or_default().draws
    }
}

impl<const W: usize> Backward<W> for Draws<'_, W> {
    fn begin(&mut self, round: usize, total: &Count, _: &dyn Fn(usize) -> bool) -> bool {
        self.solutions = vec![Vec::new(); self.wanted];
        let draws = (0..self.wanted as u32).map(|place| (self.dice.below_count(total).0, place));
        *self.queue(round, [0; W]) = draws.collect();
        true
    }

    fn unwind(&mut self, round: usize, play: &Play<'_, W>, tape: &Tape<'_, W>) -> usize {
        let (mut after, mut ticks) = (BTreeMap::<u32, Queue>::new(), 0);
        let waiting = self.waiting.entry(round).or_default();
        for ((key, count), entry) in tape.before(tape.tracks.len()).entries_from(0).zip(0..) {
            let share = waiting.get_mut(&key).map(|queue| queue.share_out(number(count)));
            let draws = share.filter(|draws| !draws.is_empty());
            after.extend(draws.map(|draws| (entry, Queue { draws, ..Queue::default() })));
        }
        for (step, track) in tape.tracks.iter().enumerate().rev() {
            let (counts, mut before) = (tape.before(step), BTreeMap::<u32, Queue>::new());
            let join = play.table.zip(play.round.joined).filter(|_| step == 0);
            let transitions = if after.is_empty() { &[] } else { &track.transitions[..] };
            for &Transition { from, to, by } in transitions {
                let Some(queue) = after.get_mut(&to).filter(|it| !it.draws.is_empty()) else {
                    continue;
                };
                let mut share;
                if let Some(((table, joined), entry)) = join.zip(by) {
                    let ways = number(table.bag.count(entry));
                    share = queue.share_out(number(counts.count(from)) * &ways);
                    for (rank, place) in &mut share {
                        let theirs;
                        (*rank, theirs) = rank.div_rem(&ways);
                        self.queue(joined, table.bag.key(entry)).push((theirs, *place));
                    }
                } else {
                    share = queue.share_out(number(counts.count(from)));
                    share.iter().for_each(|(_, place)| self.solutions[*place as usize].extend(by));
                }
                ticks += TICKS_A_DRAW * share.len();
                if !share.is_empty() {
                    before.entry(from).or_default().draws.append(&mut share);
                }
            }
            after = before;
        }
        for (entry, Queue { draws, .. }) in after {
            play.round
                .source
                .inspect(|&source| self.queue(source, tape.source.key(entry)).extend(draws));
        }
        ticks
    }

    fn end(&mut self, round: usize) {
        self.waiting.remove(&round);
    }

    /// The caller asks for no more draws than it has room for.
    fn bytes(&self) -> usize {
        0
    }
}
