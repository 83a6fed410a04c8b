//! Marginals from a sweep: how many solutions have each option.
//!
//! Going back, each key gets the number of its *completions*: the ways from it to the end. An option is in as many
//! solutions as there are ways to a key before it, times completions of the key after it.

use std::collections::BTreeMap;

use borsh::{BorshDeserialize, BorshSerialize};

use super::backward::Backward;
use super::hand::{Play, Tape};
use super::layer::{Layer, Transition};
use super::limbs::{add, multiply_add, number, significant};
use crate::count::Count;
use crate::tree::marginals::Marginals;

/// For looking up a key's completions, or storing them.
const TICKS_A_KEY: usize = 25;

#[derive(Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Completions<const W: usize> {
    words: usize,
    /// No number here is above the total, so each has as many limbs as that.
    limbs: usize,
    sums: Vec<u64>,
    /// Those of the keys that a round has made, by its number.
    by_round: BTreeMap<usize, Layer<W>>,
    /// Those of the entries before and after a step. They are kept for their memory.
    #[borsh(skip)]
    scratch: [Vec<u64>; 2],
}

impl<const W: usize> Completions<W> {
    /// For the words below this one.
    pub fn new(words: usize) -> Self {
        Self { words, ..Self::default() }
    }

    pub fn marginals(&self) -> Marginals {
        Marginals(self.sums.chunks(self.limbs.max(1)).map(|limbs| Count(number(limbs))).collect())
    }

    /// `L` is the number of limbs, or 0 if there are many.
    fn unwind_in<const L: usize>(
        &mut self,
        round: usize,
        play: &Play<'_, W>,
        tape: &Tape<'_, W>,
    ) -> usize {
        let (limbs, [before, after]) = (if L > 0 { L } else { self.limbs }, &mut self.scratch);
        let at = |entry: u32| entry as usize * limbs..(entry as usize + 1) * limbs;
        let reset = |numbers: &mut Vec<u64>, count: usize| {
            numbers.clear();
            numbers.resize(count * limbs, 0);
        };
        let (last, mut product) = (tape.before(tape.tracks.len()), vec![0; limbs]);
        let mut ticks = TICKS_A_KEY * (last.len() + tape.source.len());
        let Some(known) = self.by_round.get(&round) else { return ticks };
        reset(after, last.len());
        for ((key, _), ways) in last.entries_from(0).zip(after.chunks_exact_mut(limbs)) {
            ways.iter_mut().zip(known.get(key).unwrap_or(&[])).for_each(|(to, from)| *to = *from);
        }
        for (step, track) in tape.tracks.iter().enumerate().rev() {
            let (counts, transitions) = (tape.before(step), &track.transitions);
            reset(before, counts.len());
            ticks += transitions.len() * (1 + limbs * (1 + counts.limbs()) / 2);
            let join = play.table.zip(play.round.joined).filter(|_| step == 0);
            let mut join = join.map(|(table, joined)| {
                (table, self.by_round.entry(joined).or_insert_with(|| Layer::new(0)))
            });
            for &Transition { from, to, by } in transitions {
                let (ways, count) = (&after[at(to)], counts.count(from));
                if ways.iter().all(|&limb| limb == 0) {
                    continue;
                }
                if let Some(((table, joined), entry)) = join.as_mut().zip(by) {
                    multiply_add(&mut before[at(from)], table.bag.count(entry), ways);
                    product.fill(0);
                    multiply_add(&mut product, count, ways);
                    joined.add(table.bag.key(entry), significant(&product));
                    ticks += TICKS_A_KEY + limbs * table.bag.limbs();
                } else {
                    add(&mut before[at(from)], ways);
                    by.inspect(|&word| multiply_add(&mut self.sums[at(word)], count, ways));
                }
            }
            std::mem::swap(before, after);
        }
        if let Some(source) = play.round.source {
            let known = self.by_round.entry(source).or_insert_with(|| Layer::new(0));
            let entries =
                tape.source.entries_from(0).zip(after.chunks_exact(limbs).map(significant));
            for ((key, _), ways) in entries.filter(|(_, ways)| !ways.is_empty()) {
                known.add(key, ways);
            }
        }
        ticks
    }
}

impl<const W: usize> Backward<W> for Completions<W> {
    fn begin(&mut self, round: usize, total: &Count, fit: &dyn Fn(usize) -> bool) -> bool {
        self.limbs = total.0.bits().div_ceil(64) as usize;
        self.by_round.entry(round).or_insert_with(|| Layer::new(1)).add([0; W], &[1]);
        // They are held twice at the end.
        let fits = fit(16 * self.words * self.limbs);
        self.sums.resize(if fits { self.words * self.limbs } else { 0 }, 0);
        fits
    }

    fn unwind(&mut self, round: usize, play: &Play<'_, W>, tape: &Tape<'_, W>) -> usize {
        match self.limbs {
            1 => self.unwind_in::<1>(round, play, tape),
            2 => self.unwind_in::<2>(round, play, tape),
            3 => self.unwind_in::<3>(round, play, tape),
            _ => self.unwind_in::<0>(round, play, tape),
        }
    }

    fn end(&mut self, round: usize) {
        self.by_round.remove(&round);
    }

    fn bytes(&self) -> usize {
        let numbers = self.scratch.iter().chain([&self.sums]).map(|numbers| 8 * numbers.capacity());
        numbers.chain(self.by_round.values().map(Layer::bytes)).sum()
    }
}
