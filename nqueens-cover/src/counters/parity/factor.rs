//! Counts the ways to fill the mixed cells, or the pure ones, for many sets of columns at once.

use std::ops::ControlFlow;

use super::block::{Block, KEYS};
use super::side::{MAX_SETS, Shelf, Side, Word};
use crate::counters::join::Sieve;
use crate::counters::simd::Simd;
use crate::counters::tree::Leaf;

/// What it takes to list a matching, to fill a block, to empty its sums for one set of columns, and
/// to meet a probe, in the units of [`Leaf::effort`].
const MATCHING_EFFORT: usize = 50;
const BLOCK_EFFORT: usize = 600;
const SET_EFFORT: usize = 10;
const PROBE_EFFORT: usize = 7;

#[derive(Default)]
pub(super) struct Factor {
    /// The cells in the even columns, and those in the odd ones.
    sides: [Side; 2],
    shelf: Shelf,
    sieve: Sieve<KEYS>,
    block: Box<Block>,
    ways: Vec<[u64; MAX_SETS]>,
}

impl Factor {
    /// The ways to put queens in the first `rows` and one of the first `column_sets`, and in the
    /// second `rows` and one of the second sets. They go by the second set and then the first.
    /// `None` means that it was cancelled midway.
    pub fn ways(
        &mut self,
        simd: impl Simd,
        rows: [u64; 2],
        column_sets: &[Vec<u64>; 2],
        leaf: &mut Leaf<'_>,
    ) -> Option<&[[u64; MAX_SETS]]> {
        let Self { sides, shelf, sieve, block, ways } = self;
        shelf.exchange(&mut sides[1], rows[1], &column_sets[1]);
        let mut words = [sieve.list(), sieve.list()];
        for (index, side) in sides.iter_mut().enumerate() {
            side.list(rows[index], &column_sets[index]);
            for run in side.words() {
                words[index].extend(run.iter().map(|&word| [word, word.crossed()][index].0));
            }
        }
        let ([probe_side, key_side], [probes, keys]) = (&*sides, words);
        ways.clear();
        ways.resize(key_side.sets(), [0; MAX_SETS]);
        let mut effort = MATCHING_EFFORT * (probes.len() + keys.len());
        let flow = sieve.run(simd, keys, probes, Word::DIAGONALS, &mut |keys, probes| {
            effort += BLOCK_EFFORT + SET_EFFORT * probe_side.sets() + PROBE_EFFORT * probes.len();
            block.fill(key_side, keys);
            block.add_ways(simd, keys, (probe_side, probes), ways);
            if (leaf.is_cancelled)() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        leaf.effort += effort as u64;
        flow.is_continue().then_some(ways)
    }
}
