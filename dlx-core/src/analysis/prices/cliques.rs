//! Sets of options of which each two clash, though no one item has them all.
//!
//! A solution has at most one option of such a *clique*, so it may become a secondary item of its own. That changes no
//! solution, and raises the bound if the relaxation has more than one option's worth of it.

use std::collections::BTreeSet;

use super::remainder::Remainder;
use crate::model::matrix::NO_COLOUR;

/// A clique is of use if its shares add up to this much.
const LEAST_SUM: f64 = 1.05;
/// At most so many options with shares are looked among, and so many cliques are made at a time.
const MOST_OPTIONS: usize = 2000;
const MOST_CLIQUES: usize = 200;

/// Tells which options clash with one.
struct Clashes<'r> {
    rest: &'r Remainder,
    /// The colour that the one gives each item that has no room for two.
    colours: Vec<Option<u32>>,
    ticks: usize,
}

impl Clashes<'_> {
    /// Keeps those of some `options` that clash with `option`.
    fn narrow(&mut self, option: u32, options: &mut Vec<u32>) {
        let matrix = &self.rest.matrix;
        let narrow = matrix.option(option).iter().filter(|cell| self.rest.room(cell.item) <= 1);
        narrow.clone().for_each(|cell| self.colours[cell.item as usize] = Some(cell.colour));
        self.ticks += 20 + 2 * self.rest.cells_of(options.len());
        options.retain(|&other| {
            let mut cells = matrix.option(other).iter();
            other != option
                && cells.any(|cell| {
                    self.colours[cell.item as usize]
                        .is_some_and(|it| it == NO_COLOUR || it != cell.colour)
                })
        });
        narrow.for_each(|cell| self.colours[cell.item as usize] = None);
    }

    /// Adds to a clique the first of some options, which all clash with all of it, and so on.
    fn grow(&mut self, clique: &mut Vec<u32>, mut options: Vec<u32>) {
        while let Some(&first) = options.first() {
            clique.push(first);
            self.narrow(first, &mut options);
        }
    }
}

/// Cliques that the `shares` overfill, each ascending, and the ticks that it took to find them. Each is grown by the
/// `likely` options, in their order.
pub(crate) fn overfilled(
    rest: &Remainder,
    shares: &[(u32, f64)],
    likely: &[u32],
) -> (Vec<Vec<u32>>, usize) {
    let mut clashes = Clashes { rest, colours: vec![None; rest.matrix.item_count], ticks: 0 };
    let mut partial = Vec::from_iter(shares.iter().copied());
    partial.sort_by(|a, b| b.1.total_cmp(&a.1));
    let partial = Vec::from_iter(partial.iter().map(|it| it.0).take(MOST_OPTIONS));
    let share = |option: &u32| shares[shares.partition_point(|it| it.0 < *option)].1;
    let mut found = BTreeSet::new();
    for &seed in &partial {
        let (mut clique, mut others) = (vec![seed], partial.clone());
        clashes.narrow(seed, &mut others);
        clashes.grow(&mut clique, others);
        clique.sort_unstable();
        let sum: f64 = clique.iter().map(share).sum();
        // The bits of positive floats are in their order.
        found.extend((sum >= LEAST_SUM).then_some((sum.to_bits(), clique)));
    }
    let grown = found.into_iter().rev().take(MOST_CLIQUES).map(|(_, mut clique)| {
        let mut others = likely.to_vec();
        clique.iter().for_each(|&member| clashes.narrow(member, &mut others));
        clashes.grow(&mut clique, others);
        clique.sort_unstable();
        clique
    });
    (BTreeSet::from_iter(grown).into_iter().collect(), clashes.ticks)
}
