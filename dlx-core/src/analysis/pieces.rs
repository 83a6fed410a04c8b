//! Finds *pieces*: items that share out the options between them, and fill the other items exactly.

use crate::model::matrix::{Bounds, Matrix};

/// A set of items.
type Set = u128;

/// The search for pieces cannot pause, so it looks at no more options than this.
const MOST_STEPS: usize = 1 << 20;

/// A problem in which a choice of one option for each piece is a solution as soon as it has each of
/// some *cells* an odd number of times.
pub(crate) enum Pieces {
    /// No choice has each item an odd number of times.
    Unfit,
    Fit {
        cells: u32,
        /// The cells of each option, piece by piece.
        options: Vec<Vec<u64>>,
    },
}

/// `None` if it finds none, or the problem has any item that is not to be covered exactly once.
pub(crate) fn pieces(matrix: &Matrix) -> Option<Pieces> {
    let fits = (1..=Set::BITS as usize).contains(&matrix.item_count);
    if !fits || matrix.bounds != vec![Bounds::ONCE; matrix.item_count] {
        return None;
    }
    let set_of = |option| matrix.option(option).iter().map(|cell| 1 << cell.item).sum::<Set>();
    let options = Vec::from_iter((0..matrix.option_count() as u32).map(set_of));
    let mut steps = MOST_STEPS;
    let pieces = share_out(&options, 0, 0, &mut steps)?;
    let of_piece =
        |piece| Vec::from_iter(options.iter().copied().filter(|set| set >> piece & 1 == 1));
    let options = Vec::from_iter(members(pieces).map(of_piece));
    let longest = |options: &Vec<Set>| options.iter().map(|set| set.count_ones()).max();
    if options.iter().filter_map(longest).sum::<u32>() as usize > matrix.item_count {
        return None;
    }
    drop_implied_cells(Set::MAX >> (Set::BITS as usize - matrix.item_count), &options)
}

/// Adds items that are not `barred` to `pieces`, until each of the `options` that are left has
/// exactly one of them.
fn share_out(options: &[Set], pieces: Set, mut barred: Set, steps: &mut usize) -> Option<Set> {
    let choices = options.iter().map(|option| option & !barred);
    let Some(choices) = choices.min_by_key(|set| set.count_ones()) else {
        return Some(pieces);
    };
    members(choices).find_map(|item| {
        *steps = steps.checked_sub(options.len())?;
        barred |= 1 << item;
        let (own, rest): (Vec<Set>, _) = options.iter().partition(|&set| set >> item & 1 == 1);
        share_out(&rest, pieces | 1 << item, own.iter().fold(barred, |all, set| all | set), steps)
    })
}

/// Modulo 2, two choices differ by a sum of differences between options of one piece. So the leading
/// items of a basis of those differences settle the parities of all the others.
fn drop_implied_cells(items: Set, options: &[Vec<Set>]) -> Option<Pieces> {
    let mut basis: Vec<Set> = Vec::new();
    let reduce = |basis: &[Set], set: Set| basis.iter().fold(set, |set, row| set.min(set ^ row));
    for difference in options.iter().flat_map(|sets| sets.iter().map(|set| set ^ sets[0])) {
        let row = reduce(&basis, difference);
        basis.extend((row != 0).then_some(row));
    }
    if reduce(&basis, options.iter().fold(items, |rest, sets| rest ^ sets[0])) != 0 {
        return Some(Pieces::Unfit);
    }
    let cells = Some(basis.len() as u32).filter(|&cells| cells < u64::BITS)?;
    let cells_of =
        |set: &Set| basis.iter().fold(0, |cells, row| cells << 1 | (set >> row.ilog2()) as u64 & 1);
    let options = options.iter().map(|sets| sets.iter().map(cells_of).collect()).collect();
    Some(Pieces::Fit { cells, options })
}

/// The members of a set, ascending.
#[inline(always)]
pub(crate) fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}
