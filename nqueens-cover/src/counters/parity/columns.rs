//! The choices of the mixed columns, in tiles that one join takes.

use std::ops::Range;

use super::side::{MAX_MATCHINGS, MAX_SETS};
use crate::counters::bits::members;

/// The choices of as many even as odd columns. Pairs hold the even and then the odd.
pub(super) struct Columns {
    distances: [u64; 2],
    /// All sets of that size, ascending.
    sets: [Vec<u64>; 2],
    /// The most sets of one parity in a tile.
    tile_size: usize,
}

/// Each of some sets of even columns with each of some sets of odd ones.
pub(super) struct Tile {
    pub mixed: [Vec<u64>; 2],
    /// The columns that each set leaves.
    pub pure: [Vec<u64>; 2],
    /// The choices that each even set stands for.
    pub weights: Vec<u64>,
}

impl Columns {
    /// `None` if no solution has `size` mixed cells in the rows of each parity.
    pub fn new(distances: [u64; 2], size: u32) -> Option<Self> {
        let sets = distances.map(|all| {
            let next = |&set: &u64| (set != all).then(|| set.wrapping_sub(all) & all);
            let subsets = std::iter::successors(Some(0), next);
            subsets.filter(|set| set.count_ones() == size).collect::<Vec<_>>()
        });
        let most_rows = u64::from(size.max(distances[1].count_ones() - size));
        let matchings = (1..=most_rows).product::<u64>() as usize;
        let (innermost, outermost) = (sets[0][0] | sets[1][0], sets[0].last()? | sets[1].last()?);
        let pure = innermost ^ distances[0] ^ distances[1];
        (has_room(Cells::Mixed, outermost, outermost) && has_room(Cells::Pure, pure, pure))
            .then(|| Self { distances, sets, tile_size: MAX_SETS.min(MAX_MATCHINGS / matchings) })
    }

    /// Transposing the board exchanges the rows with the columns. So with the even sets in a ring,
    /// the columns need go only half way round from the rows, and count twice on the way.
    fn choices(&self, parity: usize) -> usize {
        [self.sets[0].len() / 2 + 1, self.sets[1].len()][parity]
    }

    /// The parts that the sets of a parity are cut into.
    pub fn parts(&self, parity: usize) -> usize {
        self.choices(parity).div_ceil(self.tile_size)
    }

    fn part(&self, parity: usize, index: usize) -> Range<usize> {
        let start = |index| index * self.choices(parity) / self.parts(parity);
        start(index)..start(index + 1)
    }

    /// One part of each parity, for the even rows that have mixed cells.
    pub fn tile(&self, parts: [usize; 2], even_rows: u64) -> Tile {
        let ring = &self.sets[0];
        let start = ring.partition_point(|&set| set < even_rows);
        let weighted = |step: usize| {
            let is_its_own_image = (2 * step).is_multiple_of(ring.len());
            (ring[(start + step) % ring.len()], if is_its_own_image { 1 } else { 2 })
        };
        let (even, weights) = self.part(0, parts[0]).map(weighted).unzip();
        let mixed: [Vec<u64>; 2] = [even, self.sets[1][self.part(1, parts[1])].to_vec()];
        let pure = [0, 1]
            .map(|parity| mixed[parity].iter().map(|set| set ^ self.distances[parity]).collect());
        Tile { mixed, pure, weights }
    }
}

/// The kinds of cell, each as its innermost diagonal.
#[derive(Clone, Copy)]
enum Cells {
    Mixed = 1,
    Pure = 2,
}

/// A cell has (r - c)² + (r + c)² = 2r² + 2c², so the rows and the columns fix the sum of the squares
/// of the diagonals. It cannot be less than with two edges at each of the innermost ones.
fn has_room(cells: Cells, rows: u64, columns: u64) -> bool {
    let squares = |set| members(set).map(|distance| distance.pow(2)).sum::<u32>();
    let innermost = (cells as u32..).step_by(2).take(rows.count_ones() as usize);
    squares(rows) + squares(columns) >= innermost.map(|line| line.pow(2)).sum()
}
