//! Conflicts against their definitions, the published tables, and the manual's two theorems.

use std::collections::BTreeSet;

use nqueens_cover::Board;
use nqueens_cover::conflicts::{Conflicts, Measures, Shift, Slope};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn solutions(n: usize) -> Vec<Board> {
    fn extend(n: usize, columns: &mut Vec<usize>, found: &mut Vec<Board>) {
        let row = columns.len();
        if row == n {
            found.push(Board::new(columns.clone()).unwrap());
        }
        for new in 0..n {
            if columns.iter().enumerate().all(|(r, &c)| c != new && c.abs_diff(new) != row - r) {
                columns.push(new);
                extend(n, columns, found);
                columns.pop();
            }
        }
    }
    let mut found = Vec::new();
    extend(n, &mut Vec::new(), &mut found);
    found
}

fn permutations(largest: usize) -> impl Strategy<Value = Board> {
    let shuffled = |n| Just((0..n).collect::<Vec<usize>>()).prop_shuffle();
    (1..=largest).prop_flat_map(shuffled).prop_map(|columns| Board::new(columns).unwrap())
}

fn shifts(n: usize) -> impl Iterator<Item = Shift> {
    (0..n * n).map(move |k| Shift::new(k / n, k % n))
}

fn in_conflict(board: &Board, i: usize, k: usize) -> bool {
    let (n, p) = (board.size(), board.columns());
    i != k && ((p[i] + k) % n == (p[k] + i) % n || (p[i] + i) % n == (p[k] + k) % n)
}

fn check_shifts(board: &Board) {
    let (n, conflicts) = (board.size(), Conflicts::of(board));
    let areas: Vec<_> = conflicts.pairs().map(|pair| pair.separation_area()).collect();
    let solving: Vec<Shift> = shifts(n).filter(|shift| shift.apply(board).is_solution()).collect();
    let in_all: Vec<Shift> =
        shifts(n).filter(|&shift| areas.iter().all(|area| area.contains(shift))).collect();
    assert_eq!(in_all, solving, "{board:?}");
    assert_eq!(conflicts.resolving_shifts().collect::<Vec<_>>(), solving, "{board:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_graph_matches_the_definition(board in permutations(14)) {
        let (n, conflicts) = (board.size(), Conflicts::of(&board));
        let mut expected = Vec::new();
        for row in 0..n {
            let partners: Vec<usize> = (0..n).filter(|&other| in_conflict(&board, row, other)).collect();
            let mut neighbours: Vec<usize> = conflicts.neighbours(row).collect();
            neighbours.sort_unstable();
            prop_assert_eq!(&neighbours, &partners);
            prop_assert_eq!(conflicts.constellation().any(|engaged| engaged == row), !partners.is_empty());
            expected.extend(partners.into_iter().filter(|&other| other > row).map(|other| [row, other]));
        }
        let mut pairs: Vec<_> = conflicts.pairs().map(|pair| pair.queens().map(|queen| queen.row)).collect();
        pairs.sort_unstable();
        prop_assert_eq!(conflicts.measures().conflicts, pairs.len() as u64);
        prop_assert_eq!(pairs, expected);
        prop_assert_eq!(conflicts.neighbours(n).count(), 0);
    }

    #[test]
    fn cycles_are_the_edges_that_a_spanning_forest_leaves_out(board in permutations(14)) {
        let conflicts = Conflicts::of(&board);
        let (mut tree_of, mut left_out) = ((0..board.size()).collect::<Vec<_>>(), 0);
        for pair in conflicts.pairs() {
            let [kept, merged] = pair.queens().map(|queen| tree_of[queen.row]);
            left_out += u64::from(kept == merged);
            tree_of.iter_mut().filter(|tree| **tree == merged).for_each(|tree| *tree = kept);
        }
        let members = |row: usize| (0..board.size()).filter(|&other| tree_of[other] == tree_of[row]).collect();
        let trees: BTreeSet<Vec<usize>> = conflicts.constellation().map(members).collect();
        let measures = conflicts.measures();
        prop_assert_eq!(measures.cycles, left_out);
        prop_assert_eq!(measures.largest, trees.iter().map(Vec::len).max().unwrap_or(0) as u64);
        prop_assert_eq!(conflicts.components(), Vec::from_iter(trees));
    }

    #[test]
    fn the_measures_obey_their_identity(board in permutations(8)) {
        let conflicts = Conflicts::of(&board);
        let has_one_partner_a_line = |slope: Slope| {
            let ends: Vec<_> = conflicts.pairs().filter(|pair| pair.slope() == slope).flat_map(|pair| pair.queens()).collect();
            BTreeSet::from_iter(&ends).len() == ends.len()
        };
        prop_assume!(has_one_partner_a_line(Slope::Diagonal) && has_one_partner_a_line(Slope::Antidiagonal));
        let is_cycle = |rows: &&Vec<usize>| rows.iter().all(|&row| conflicts.neighbours(row).count() == 2);
        let cyclic = conflicts.components().iter().filter(is_cycle).count() as u64;
        let measures = conflicts.measures();
        prop_assert_eq!(measures.engaged + cyclic, measures.conflicts + measures.components);
    }

    #[test]
    fn an_area_holds_the_shifts_that_separate_its_pair(board in permutations(10)) {
        let n = board.size();
        for pair in Conflicts::of(&board).pairs() {
            let (area, [a, b]) = (pair.separation_area(), pair.queens());
            let apart = |x: usize, y: usize, by: usize| ((x + by) % n).abs_diff((y + by) % n);
            for shift in shifts(n) {
                prop_assert_eq!(area.contains(shift), apart(a.row, b.row, shift.down) != apart(a.column, b.column, shift.right));
            }
            prop_assert_eq!(area.size(), shifts(n).filter(|&shift| area.contains(shift)).count() as u64);
            prop_assert_eq!(pair.is_attack(), !area.contains(Shift::new(n, 2 * n)));
        }
    }

    #[test]
    fn a_shift_is_in_every_area_exactly_when_it_gives_a_solution(board in permutations(8)) {
        check_shifts(&board);
    }
}

#[test]
fn shifted_solutions_can_be_shifted_back() {
    let wide =
        Board::new((1..70).step_by(2).chain((0..70).step_by(2)).collect::<Vec<_>>()).unwrap();
    for board in (4..=9).flat_map(solutions).chain([wide]) {
        let shifted = Shift::new(2, 3).apply(&board);
        check_shifts(&shifted);
        let back = Shift::new(board.size() - 2, board.size() - 3);
        assert!(Conflicts::of(&shifted).resolving_shifts().any(|shift| shift == back));
    }
}

#[test]
fn no_solution_has_one_conflict_or_a_cycle() {
    for board in (1..=11).flat_map(solutions) {
        let Measures { conflicts, cycles, .. } = Conflicts::of(&board).measures();
        assert!(conflicts != 1 && cycles == 0, "{board:?}");
        assert_eq!(conflicts == 0, board.is_torus_solution());
    }
}

#[test]
fn nine_queens_give_the_published_tables() {
    let mut tables = [[0; 10]; 4];
    for board in solutions(9) {
        let Measures { conflicts, engaged, components, largest, .. } =
            Conflicts::of(&board).measures();
        for (table, value) in tables.iter_mut().zip([conflicts, engaged, components, largest]) {
            table[value as usize] += 1;
        }
    }
    // OEIS A181499 to A181502.
    assert_eq!(tables[0], [0, 0, 232, 0, 96, 24, 0, 0, 0, 0]);
    assert_eq!(tables[1], [0, 0, 0, 0, 232, 8, 32, 48, 32, 0]);
    assert_eq!(tables[2], [0, 8, 272, 56, 16, 0, 0, 0, 0, 0]);
    assert_eq!(tables[3], [0, 0, 248, 80, 16, 8, 0, 0, 0, 0]);
}

#[test]
fn every_queen_is_engaged_only_at_four_and_from_twelve() {
    let all_engaged = |board: &Board| Conflicts::of(board).constellation().count() == board.size();
    let counts: Vec<usize> =
        (4..=12).map(|n| solutions(n).into_iter().filter(all_engaged).count()).collect();
    assert_eq!(counts, [2, 0, 0, 0, 0, 0, 0, 0, 48]);
}

#[test]
fn a_long_diagonal_is_measured_without_listing_its_pairs() {
    let n = 200_000;
    let board = Board::new((0..n).collect::<Vec<usize>>()).unwrap();
    let (conflicts, n) = (Conflicts::of(&board), n as u64);
    let measures = conflicts.measures();
    assert_eq!(
        (measures.conflicts, measures.components, measures.largest),
        (n * (n - 1) / 2, 1, n)
    );
    assert_eq!(conflicts.resolving_shifts().next(), None);
}

#[test]
fn the_default_board_has_nothing_to_resolve() {
    let board = Board::default();
    assert_eq!(Conflicts::of(&board).measures(), Measures::default());
    assert_eq!(Conflicts::of(&board).resolving_shifts().count(), 0);
    assert_eq!(Shift::new(1, 1).apply(&board), board);
}

#[test]
fn tables_are_read_only_from_their_own_summary() {
    use nqueens_cover::{ConflictTables, Queens};
    let own = ConflictTables::search(8, dlx_core::Backend::Auto).unwrap().count().unwrap();
    let plain = Queens::new(8).search().unwrap().count().unwrap();
    assert!(ConflictTables::from_summary(8, &own).is_ok());
    assert!(ConflictTables::from_summary(10, &own).is_err());
    assert!(ConflictTables::from_summary(8, &plain).is_err());
}

/// Engelhardt reports four solutions of 12 queens in which every queen is engaged.
#[test]
fn the_fully_engaged_solutions_of_12_queens_are_four_only_under_shifts() {
    use nqueens_cover::{Equivalence, Queens};

    let fully_engaged = |unique: Option<Equivalence>| {
        let mut found = Vec::new();
        let visit = |board: &Board| {
            found.extend((Conflicts::of(board).measures().engaged == 12).then(|| board.clone()));
            std::ops::ControlFlow::Continue(())
        };
        Queens::new(12).unique(unique).search().unwrap().for_each(visit).unwrap();
        found.len()
    };
    assert_eq!(fully_engaged(Some(Equivalence::Dihedral)), 6);
    assert_eq!(fully_engaged(Some(Equivalence::Congruence)), 4);
}
