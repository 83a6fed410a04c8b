//! Solutions made by rounding the relaxation.

use super::shortlist::Shortlist;
use crate::analysis::prices::exact::Prices;
use crate::analysis::prices::remainder::Remainder;

/// Offers the options that the relaxation has more than half of, if they make a solution.
pub(super) fn offer_if_whole(rest: &Remainder, shares: &[(u32, f64)], shortlist: &Shortlist) {
    let mut whole = rest.bare();
    for &(option, _) in shares.iter().filter(|&&(_, share)| share > 0.5) {
        if whole.fits(option) {
            whole.choose(option);
        }
    }
    if whole.is_solved() {
        shortlist.offer(whole.chosen.into_iter());
    }
}

/// The live options, from the likeliest: those with the largest shares, and then the least surpluses.
pub(super) fn by_promise(
    rest: &Remainder,
    shares: &[(u32, f64)],
    prices: &Prices,
    most: usize,
) -> Vec<u32> {
    let mut shared = shares.to_vec();
    shared.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut shares = shares.iter().map(|it| it.0).peekable();
    let others = prices.surpluses.iter().copied().zip(rest.live.iter().copied());
    let mut others = Vec::from_iter(others.filter(|it| shares.next_if_eq(&it.1).is_none()));
    if most < others.len() {
        others.select_nth_unstable(most);
        others.truncate(most);
    }
    others.sort_unstable();
    shared.into_iter().map(|it| it.0).chain(others.into_iter().map(|it| it.1)).collect()
}

/// Takes each of some options that fits and helps, and then leaves out those that are not needed, the dearest first.
/// That always makes a solution of a covering problem, and seldom one of a partitioning.
pub(super) fn offer_greedily(
    rest: &Remainder,
    options: impl Iterator<Item = u32>,
    shortlist: &Shortlist,
) {
    let (matrix, mut whole) = (&rest.matrix, rest.bare());
    for option in options {
        let helps = matrix.costs.of(option) < 0
            || matrix.option(option).iter().any(|cell| whole.need(cell.item) > 0);
        if helps && whole.fits(option) {
            whole.choose(option);
        }
    }
    if whole.is_solved() {
        shortlist.offer(whole.into_needed().into_iter());
    }
}
