//! What checkpoints and shards rely on.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use dlx_core::driver::{Cursor, Forest};
use dlx_core::{Backend, Search};

use super::{Counters, conflict_tables};
use crate::Symmetry::{Any, Half, Quarter};

fn board(n: usize) -> Counters {
    Counters { n, backend: Backend::Auto, is_first: false }
}

/// Hashes every choice and move on three paths from the root, which take the first, the middle and
/// the last move.
fn fingerprint(cursor: &mut dyn Cursor) -> u32 {
    let mut hash = 0u32;
    for halves in 0..=2 {
        let (mut moves, mut depth) = (Vec::new(), 0);
        while let Some(choice) = cursor.choice() {
            moves.clear();
            assert!(!cursor.enter(choice + 1, &mut moves) && moves.is_empty());
            assert!(cursor.enter(choice, &mut moves));
            let numbers = moves.iter().chain([&choice]);
            hash = numbers.fold(hash, |hash, &number| hash.wrapping_mul(31).wrapping_add(number));
            let Some(last) = moves.len().checked_sub(1) else {
                cursor.leave();
                break;
            };
            cursor.advance(moves[last * halves / 2]);
            depth += 1;
        }
        for _ in 0..depth {
            cursor.retreat();
            cursor.leave();
        }
    }
    hash
}

/// If this fails, stored work no longer fits the tree, and the tree needs a new version.
#[test]
fn a_tree_never_changes_under_its_name() {
    let forests = [
        board(18).solutions(Any),
        board(23).solutions(Any),
        board(26).solutions(Half),
        Counters { is_first: true, ..board(41) }.solutions(Half),
        board(41).solutions(Half),
        board(49).solutions(Half),
        board(52).solutions(Quarter),
        board(69).solutions(Quarter),
        board(22).classes(Half),
        conflict_tables(17, Backend::Auto),
    ];
    let trees = forests.map(|forest| {
        let forest = forest.unwrap();
        format!("{} {:08x}", forest.identity().split, fingerprint(&mut *forest.cursor()))
    });
    assert_eq!(
        trees,
        [
            "all-solutions/1 908458e2",
            "all-solutions/1 935e61e2",
            "half-turn/1 28261795",
            "half-turn/1 74c1ee40",
            "half-turn-parity/1 c7b77923",
            "half-turn-parity/1 328f665b",
            "quarter-turn/1 fd1dd6d6",
            "quarter-turn/1 7ff601c0",
            "burnside/1(half-turn/1) 1612e760",
            "conflict-tables/1 5033dc2d"
        ]
    );
}

/// The tally and the nodes of a count, on a clock that moves by `tick` whenever it is read.
fn outcome(forest: Box<dyn Forest>, tick: Duration) -> impl PartialEq + std::fmt::Debug {
    let readings = AtomicU32::new(0);
    let search = Search::new(forest).clock(move || tick * readings.fetch_add(1, Relaxed));
    let summary = search.count().unwrap();
    (summary.tally().to_owned(), summary.nodes)
}

/// On a slow machine the first job runs out of time in a leaf, which is then visited again.
#[test]
fn a_leaf_that_is_given_up_counts_once() {
    let forests = || {
        [
            board(14).solutions(Any),
            board(22).solutions(Half),
            board(25).solutions(Half),
            board(44).solutions(Quarter),
            conflict_tables(14, Backend::Auto),
        ]
    };
    let outcomes = |tick| forests().map(|forest| outcome(forest.unwrap(), tick));
    let unhurried = outcomes(Duration::ZERO);
    for tick in [Duration::from_micros(100), Duration::from_millis(5)] {
        assert_eq!(outcomes(tick), unhurried, "with a tick of {tick:?}");
    }
}

#[test]
fn boards_beyond_a_counter_are_declined() {
    for (symmetry, n) in
        [(Any, 0), (Any, 33), (Half, 50), (Half, 51), (Quarter, 92), (Any, usize::MAX)]
    {
        assert!(board(n).solutions(symmetry).is_none());
        assert!(board(n).classes(symmetry).is_none());
    }
}
