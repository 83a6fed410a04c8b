//! Boards too wide to count are checked in small parts, against a search that tries the signs.

use dlx_core::{Backend, with_cpu};

use super::columns::Columns;
use super::factor::Factor;
use super::side::{MAX_ROWS, MAX_SETS};
use super::{MAX_N, Parity};
use crate::counters::bits::members;
use crate::counters::testing::{Dice, tally};
use crate::counters::tree::{Leaf, Reduction};

/// The ways to put a pair of queens in each of the rows, in the columns that go with it.
fn signed_ways(rows: [u64; 2], columns: [u64; 2], diagonals: u64, antidiagonals: u64) -> u64 {
    let Some(side) = rows.iter().position(|&rows| rows != 0) else { return 1 };
    let (row, mut ways) = (rows[side].trailing_zeros(), 0);
    for column in members(columns[side] & !(1 << row)) {
        let (mut rows, mut columns) = (rows, columns);
        rows[side] ^= 1 << row;
        columns[side] ^= 1 << column;
        let (difference, sum) = (1 << row.abs_diff(column), 1 << (row + column));
        for (first, second) in [(difference, sum), (sum, difference)] {
            if diagonals & first == 0 && antidiagonals & second == 0 {
                ways += signed_ways(rows, columns, diagonals | first, antidiagonals | second);
            }
        }
    }
    ways
}

/// The table of a factor, on which all instruction sets of this CPU must agree.
fn ways(rows: [u64; 2], column_sets: &[Vec<u64>; 2]) -> Vec<[u64; MAX_SETS]> {
    let [portable, others @ ..] =
        [Backend::Portable, Backend::Avx2, Backend::Auto].map(|backend| {
            let mut leaf = Leaf { tally: Vec::new(), effort: 0, is_cancelled: &|| false };
            let mut factor = Factor::default();
            with_cpu!(backend, |simd| factor.ways(simd, rows, column_sets, &mut leaf))
                .unwrap()
                .to_vec()
        });
    assert!(others.iter().all(|other| *other == portable));
    portable
}

fn some_of(dice: &mut Dice, set: u64, size: u32) -> u64 {
    (0..size).fold(0, |chosen, _| chosen | 1 << dice.pick(set ^ chosen).unwrap())
}

#[test]
fn factors_of_wide_boards_agree_with_backtracking() {
    for n in [33, 41, 43, MAX_N] {
        let (distances, mut dice) = (Parity::new(n).unwrap().distances, Dice::new(n));
        for sizes in [[0, 3], [1, 1], [4, 4], [4, 5], [5, 5], [7, 2], [1, 8]] {
            let mut total = 0;
            for is_mixed in [0, 1] {
                let rows =
                    [0, 1].map(|side| some_of(&mut dice, distances[side ^ is_mixed], sizes[side]));
                let sets = [0, 1].map(|side| {
                    (0..2)
                        .map(|_| some_of(&mut dice, distances[side], sizes[side]))
                        .collect::<Vec<_>>()
                });
                for (ways, &odd) in ways(rows, &sets).iter().zip(&sets[1]) {
                    for (&ways, &even) in ways.iter().zip(&sets[0]) {
                        assert_eq!(ways, signed_ways(rows, [even, odd], 0, 0), "n = {n}");
                        total += ways;
                    }
                }
            }
            assert!(total > 0, "n = {n}, {sizes:?}");
        }
    }
}

/// One key here has more ways with the probes of one set than a sum holds.
#[test]
fn sums_that_saturate_are_done_again_in_parts() {
    let set = |distances: &[u32]| distances.iter().map(|distance| 1 << distance).sum::<u64>();
    let rows = [set(&[1, 5, 9, 11, 15, 17, 21, 23]), set(&[24])];
    let columns = [set(&[2, 6, 10, 12, 16, 18, 22, 24]), set(&[23])];
    let expected = signed_ways(rows, columns, 0, 0);
    assert!(expected > u16::MAX.into());
    assert_eq!(ways(rows, &columns.map(|set| vec![set]))[0][0], expected);
}

#[test]
fn the_tiles_stand_for_every_choice_of_columns_once() {
    let board = Parity::new(MAX_N).unwrap();
    for (size, choices) in [(3, 220), (6, 924), (7, 792)] {
        let (columns, mut dice) = (board.columns[size].as_ref().unwrap(), Dice::new(size));
        let rows = board.distances.map(|all| some_of(&mut dice, all, size as u32));
        let mut total = 0;
        for even in 0..columns.parts(0) {
            for odd in 0..columns.parts(1) {
                let tile = columns.tile([even, odd], rows[0]);
                assert!(tile.mixed.iter().all(|sets| sets.len() <= MAX_SETS));
                total += tile.weights.iter().sum::<u64>() * tile.mixed[1].len() as u64;
            }
        }
        assert_eq!(total, choices * choices);
    }
}

#[test]
fn no_board_has_a_side_or_a_choice_that_is_too_large() {
    for board in (0..=MAX_N).filter_map(Parity::new) {
        let odd = board.distances[1].count_ones() as usize;
        for (size, columns) in board.columns.iter().enumerate() {
            let fits = |columns: &Columns| {
                size.max(odd - size) <= MAX_ROWS && columns.parts(0).max(columns.parts(1)) < 64
            };
            assert!(columns.as_ref().is_none_or(fits), "n = {}", board.n);
        }
    }
}

#[test]
fn every_back_end_has_the_published_count() {
    let board = Parity::new(21).unwrap();
    assert_eq!(tally(&board, &board.root()), [375_664]);
}
