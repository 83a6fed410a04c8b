//! Cuts a join into blocks, and spares each block the probes that cannot match it.
//!
//! A key and a probe that both have some bit never match. So the keys with that bit meet only the
//! probes without it, and the same is done again on both parts with another bit.

use std::ops::ControlFlow;

use super::sample::{SAMPLE, Sample};
use crate::counters::list::List;
use crate::counters::simd::{Simd, room_at};

/// A bit must spare one in so many meetings.
const WORTH_A_PASS: u32 = 16;

/// The lists that a sieve works in. A block has up to `BLOCK` keys.
#[derive(Default)]
pub(in crate::counters) struct Sieve<const BLOCK: usize> {
    spare: Vec<List>,
}

impl<const BLOCK: usize> Sieve<BLOCK> {
    /// An empty list, whose memory [`run`](Self::run) takes back.
    pub fn list(&mut self) -> List {
        self.spare.pop().unwrap_or_default()
    }

    fn recycle(&mut self, mut list: List) {
        list.clear();
        self.spare.push(list);
    }

    /// Calls `meet` with blocks of keys and some probes for each. A key and a probe that share none
    /// of `bits` meet exactly once. Each level of recursion uses up one bit.
    pub fn run<B>(
        &mut self,
        simd: impl Simd,
        mut keys: List,
        probes: List,
        bits: u64,
        meet: &mut impl FnMut(&[u64], &[u64]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if probes.is_empty() {
            keys.clear();
        }
        let mut sample = None;
        while keys.len() > BLOCK {
            let sample = sample.get_or_insert_with(|| Sample::of(simd, &probes, bits));
            let Some(bit) = best_bit::<BLOCK>(simd, &keys, sample) else { break };
            let (mut with, mut without) = (self.list(), self.list());
            partition::<BLOCK>(simd, &keys, bit, &mut with, &mut without);
            self.recycle(std::mem::replace(&mut keys, without));
            if with.is_empty() {
                self.recycle(with);
                break;
            }
            let mut fitting = self.list();
            simd.run(
                #[inline(always)]
                || fitting.sift(simd, &probes, bit, 0),
            );
            self.run(simd, with, fitting, bits, meet)?;
        }
        keys.chunks(BLOCK).try_for_each(|block| meet(block, &probes))?;
        self.recycle(keys);
        self.recycle(probes);
        ControlFlow::Continue(())
    }
}

/// The keys that would fill up the last block.
fn slack<const BLOCK: usize>(keys: &[u64]) -> usize {
    keys.len().next_multiple_of(BLOCK) - keys.len()
}

/// Moves keys that have `bit` to `with`, and the others to `without`. A block costs the same
/// however full it is, so keys that would make one more block stay with the others.
fn partition<const BLOCK: usize>(
    simd: impl Simd,
    keys: &[u64],
    bit: u64,
    with: &mut List,
    without: &mut List,
) {
    simd.run(
        #[inline(always)]
        || {
            let (runs, rest) = keys.as_chunks();
            let (to_with, to_without) = (with.spare(keys.len()), without.spare(keys.len()));
            let (mut having, mut lacking) = (0, 0);
            for words in runs {
                lacking += simd.filter(words, bit, true, 0, room_at(to_without, lacking));
                having += simd.filter(words, bit, false, 0, room_at(to_with, having));
            }
            let taken = having.min((having + slack::<BLOCK>(keys)) / BLOCK * BLOCK);
            without.commit(lacking);
            without.extend(to_with[taken..having].iter().copied());
            without.extend(rest.iter().copied());
            with.commit(taken);
        },
    );
}

/// The bit that looks like sparing the most meetings of a block and a probe, if it spares enough.
fn best_bit<const BLOCK: usize>(simd: impl Simd, keys: &[u64], probes: &Sample) -> Option<u64> {
    let sample = Sample::of(simd, keys, u64::MAX);
    let (len, slack) = (keys.len() as u32, slack::<BLOCK>(keys) as u32);
    let best = simd.run(
        #[inline(always)]
        || {
            let mut best = 0;
            for bit in 0..u64::BITS {
                // Too few keys for a block would waste the pass, so the guess errs low.
                let having = sample.having(bit).saturating_sub(1) * len / SAMPLE;
                let spared = (having + slack) / BLOCK as u32 * probes.having(bit);
                best = best.max(spared * u64::BITS + bit);
            }
            best
        },
    );
    let (spared, bit) = (best / u64::BITS, best % u64::BITS);
    let meetings = len / BLOCK as u32 * SAMPLE;
    (spared > meetings / WORTH_A_PASS).then_some(1 << bit)
}
