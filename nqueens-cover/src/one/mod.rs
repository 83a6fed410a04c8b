//! One solution, quickly: from a formula where one applies, else by local search.
//!
//! Neither can show that there is none. That takes the exact-cover search.

mod attempt;
mod closed_form;
mod givens;
mod linear;
mod lines;
mod local_search;
#[cfg(test)]
mod tests;

use num_integer::Integer;

pub(crate) use self::attempt::Attempt;
use self::givens::Givens;
use crate::board::{Board, Square, Symmetry};
use crate::rules::Rules;

/// Looks for one solution, with bounded effort. The same rules and seed give the same board.
pub(crate) fn attempt(rules: &Rules, seed: u64, should_stop: &dyn Fn() -> bool) -> Attempt {
    let is_ruled_out = (rules.torus && rules.n.gcd(&6) != 1)
        || (rules.symmetry == Symmetry::Quarter && rules.n % 4 > 1);
    let Some(givens) = Givens::of(rules).filter(|_| !is_ruled_out) else {
        return Attempt::GaveUp;
    };
    let is_barred =
        |board: &Board| rules.barred_turn().is_some_and(|turn| board.symmetry() >= turn);
    let formula = closed_form::find(rules, &givens).or_else(|| linear::find(rules, &givens));
    let attempt = match formula.filter(|board| !is_barred(board)) {
        Some(board) => Attempt::Found(board),
        None => local_search::find(rules, &givens, seed, should_stop),
    };
    match attempt {
        Attempt::Found(board) if is_barred(&board) => Attempt::GaveUp,
        Attempt::Found(board) if !rules.allow(&board) => {
            debug_assert!(false, "{board:?} breaks {rules:?}");
            Attempt::GaveUp
        }
        attempt => attempt,
    }
}

/// A solution for a listing to begin with, if the rules are among those whose search stalls without.
///
/// Its first queens stand as far left as any can, so that it is the least of its class. The order of
/// listings depends on this board, so it must never change.
pub(crate) fn guide(rules: &Rules, is_unique: bool) -> Option<Board> {
    let (stalls_above, placed): (_, &[_]) = match rules.symmetry {
        _ if rules.torus || rules.has_givens() => return None,
        Symmetry::Any => (if is_unique || rules.is_exact { 28 } else { 50 }, &[(0, 0), (1, 2)]),
        Symmetry::Half if rules.is_exact => (50, &[(0, 1)]),
        Symmetry::Half | Symmetry::Quarter => return None,
    };
    if rules.n <= stalls_above {
        return None;
    }
    let placed = placed.iter().map(|&(row, column)| Square::new(row, column)).collect();
    let rules = Rules { placed, ..rules.clone() };
    match local_search::find(&rules, &Givens::of(&rules)?, 0, &|| false) {
        Attempt::Found(board) => Some(board),
        Attempt::GaveUp | Attempt::Stopped => None,
    }
}
