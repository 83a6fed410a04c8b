use super::{Join, MANY_PROBES, MAX_WIDTH, Matches, TAG_SHIFT, count};
use dlx_core::cpu::Portable;
use dlx_core::{Backend, with_cpu};

use crate::counters::bits::below;
use crate::counters::simd::Simd;
use crate::counters::testing::Dice;

/// Words with a quarter of their bits set, so that a join has both matches and work for the sieve.
fn words(len: usize) -> Vec<u64> {
    let mut dice = Dice::new(len);
    (0..len).map(|_| dice.word() & dice.word()).collect()
}

fn disjoint_pairs([first, second]: &[Vec<u64>; 2], width: u32) -> Vec<(u32, u32)> {
    let mut pairs = Vec::new();
    for (a, i) in first.iter().zip(0..) {
        let fitting = second.iter().zip(0..).filter(|&(b, _)| a & b & below(width) == 0);
        pairs.extend(fitting.map(|(_, j)| (i, j)));
    }
    pairs
}

fn check(simd: impl Simd, sides: &[Vec<u64>; 2], width: u32, expected: &[(u32, u32)]) {
    let mut join = Join::default();
    let keys = sides.each_ref().map(|words| words.iter().copied());
    assert_eq!(count(simd, &mut join, keys, width, || false), Some(expected.len() as u64));
    if width <= TAG_SHIFT {
        let tag = |(index, word): (usize, &u64)| word & below(width) | (index as u64) << TAG_SHIFT;
        let tagged = sides.each_ref().map(|words| words.iter().enumerate().map(tag));
        let mut matches = Matches::default();
        let [first, second] = matches.find(simd, &mut join, tagged);
        let mut found: Vec<_> = first.iter().copied().zip(second.iter().copied()).collect();
        found.sort_unstable();
        assert!(found == expected, "the matches differ at width {width}");
    }
}

fn check_every_instruction_set(lengths: [usize; 2], width: u32) {
    let sides = lengths.map(words);
    let expected = disjoint_pairs(&sides, width);
    for backend in [Backend::Portable, Backend::Avx2, Backend::Auto] {
        with_cpu!(backend, |simd| check(simd, &sides, width, &expected));
    }
}

#[test]
fn every_width_agrees_with_a_double_loop() {
    for width in 0..=MAX_WIDTH {
        check_every_instruction_set([30, 70], width);
    }
}

#[test]
fn lists_of_any_length_agree_with_a_double_loop() {
    for lengths in [[0, 5], [5, 0], [1, 2], [255, 256], [257, 256], [513, 700], [1500, 1027]] {
        check_every_instruction_set(lengths, TAG_SHIFT);
    }
    check_every_instruction_set([MANY_PROBES, MANY_PROBES + 1], MAX_WIDTH);
}

#[test]
fn a_cancelled_count_has_no_result() {
    let sides = [600, 700].map(|len| words(len).into_iter());
    assert_eq!(count(Portable, &mut Join::default(), sides, MAX_WIDTH, || true), None);
}

#[test]
fn a_cancelled_join_leaves_no_effort_for_the_next() {
    let (sides, mut join) = ([30, 70].map(words), Join::default());
    let keys = sides.each_ref().map(|words| words.iter().copied());
    assert_eq!(count(Portable, &mut join, keys, 8, || true), None);
    assert_eq!(join.take_effort(), 0);
}
