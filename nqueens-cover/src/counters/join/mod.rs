//! Finds the pairs of words, one from each of two lists, that have no bit in common.
//!
//! One list is the *keys*, which are cut into blocks and sliced by bit. The words of the other are
//! the *probes*, and each tests a whole block with a few table lookups.

mod block;
mod count;
mod matches;
mod sample;
mod sieve;
#[cfg(test)]
mod tests;
mod transpose;

use std::ops::ControlFlow;

use self::block::{BLOCK, Block};
pub(super) use self::count::{MAX_WIDTH, count};
pub(super) use self::matches::{Matches, TAG_SHIFT};
pub(super) use self::sieve::Sieve;
use super::list::List;
use super::simd::Simd;

/// What it takes to start a join, to list a word and to fill a block, with a probe as the unit.
const JOIN_EFFORT: usize = 3000;
const WORD_EFFORT: usize = 3;
const BLOCK_EFFORT: usize = 500;

/// More keys let the sieve go deeper, but make more blocks to fill. So the longer list is the keys
/// only if the shorter one has this many words.
const MANY_PROBES: usize = 3000;

/// The memory that joins work in.
#[derive(Default)]
pub(super) struct Join {
    sieve: Sieve<BLOCK>,
    block: Block,
    effort: usize,
}

impl Join {
    /// A measure of the time since the last call, which is the same on every CPU.
    pub fn take_effort(&mut self) -> u64 {
        std::mem::take(&mut self.effort) as u64
    }

    fn collect(&mut self, simd: impl Simd, words: impl ExactSizeIterator<Item = u64>) -> List {
        let mut list = self.sieve.list();
        simd.run(
            #[inline(always)]
            || list.extend(words),
        );
        list
    }

    /// Has `meet` see each pair that shares none of `bits` once. It is given the side that holds
    /// the keys, a block, the block's keys and some probes.
    fn run<B>(
        &mut self,
        simd: impl Simd,
        [first, second]: [List; 2],
        bits: u64,
        mut meet: impl FnMut(usize, &Block, &[u64], &[u64]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Self { sieve, block, effort } = self;
        *effort += JOIN_EFFORT + WORD_EFFORT * (first.len() + second.len());
        let wants_more_keys = first.len().min(second.len()) >= MANY_PROBES;
        let side = usize::from((second.len() > first.len()) == wants_more_keys);
        let (keys, probes) = if side == 0 { (first, second) } else { (second, first) };
        sieve.run(simd, keys, probes, bits, &mut |keys, probes| {
            *effort += BLOCK_EFFORT + probes.len();
            block.fill(simd, keys, bits);
            meet(side, block, keys, probes)
        })
    }
}
