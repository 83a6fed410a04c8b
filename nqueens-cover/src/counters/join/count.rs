//! A join that only counts.

use std::ops::ControlFlow;

use super::Join;
use super::block::{Block, DIGIT, MAX_DIGITS};
use crate::counters::bits::below;
use crate::counters::simd::Simd;

/// The most bits that a count can compare.
pub(in crate::counters) const MAX_WIDTH: u32 = DIGIT * MAX_DIGITS as u32;

/// The number of pairs that are disjoint in their lowest `width` bits, or `None` if the count was
/// cancelled.
pub(in crate::counters) fn count<S: Simd>(
    simd: S,
    join: &mut Join,
    sides: [impl ExactSizeIterator<Item = u64>; 2],
    width: u32,
    is_cancelled: impl Fn() -> bool,
) -> Option<u64> {
    let sides =
        sides.map(|words| join.collect(simd, words.map(move |word| spaced(word & below(width)))));
    let count_in_block = match width.div_ceil(DIGIT) {
        0 => return Some(sides.iter().map(|words| words.len() as u64).product()),
        1 => count_in_block::<S, 1>,
        2 => count_in_block::<S, 2>,
        3 => count_in_block::<S, 3>,
        4 => count_in_block::<S, 4>,
        5 => count_in_block::<S, 5>,
        6 => count_in_block::<S, 6>,
        7 => count_in_block::<S, 7>,
        _ => count_in_block::<S, MAX_DIGITS>,
    };
    let mut count = 0;
    let flow = join.run(simd, sides, spaced(below(width)), |_, block, _, probes| {
        count += count_in_block(simd, block, probes);
        if is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if flow.is_break() {
        // A survey that ran out of time must not charge the next join in this workspace.
        join.take_effort();
    }
    flow.is_continue().then_some(count)
}

/// Moves each digit to the top of a byte, where one load makes it an offset into its table.
#[inline(always)]
fn spaced(word: u64) -> u64 {
    let halves = word & 0xff_ffff | (word & 0xffff_ff00_0000) << 8;
    let quarters = halves & 0x0fff_0000_0fff | (halves & 0x00ff_f000_00ff_f000) << 4;
    (quarters & 0x003f_003f_003f_003f) << 2 | (quarters & 0x0fc0_0fc0_0fc0_0fc0) << 4
}

fn count_in_block<S: Simd, const DIGITS: usize>(simd: S, block: &Block, probes: &[u64]) -> u64 {
    simd.run(
        #[inline(always)]
        || {
            let mut counts = simd.splat(0);
            for probe in probes {
                let keys = block.disjoint_from(simd, DIGITS, |digit| simd.byte(probe, digit));
                counts = simd.add(counts, simd.count_ones(keys));
            }
            simd.words(counts).iter().sum()
        },
    )
}
