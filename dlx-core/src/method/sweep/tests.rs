//! Sweeps along trees, with and without relays, against the plain links. The planner would find a path good enough
//! for problems this small, so these tests pick the tree.

use std::task::Poll;

use proptest::prelude::*;

use super::planner::Model;
use super::{Outline, in_words, sweep};
use crate::effort::budget::{Budget, Ticks};
use crate::effort::memory::Memory;
use crate::effort::signals::Signals;
use crate::tests::families::{dominoes, independent_sets, matchings, partial_tree};
use crate::tests::puzzles::{Puzzle, narrow, small, treelike};
use crate::tests::seeded;
use crate::tests::setups::*;
use crate::tree::dice::Dice;
use crate::tree::method::{Method, Outcome, SampleRequest};
use crate::verify::Verifier;
use crate::{Count, Problem};

fn along_a_tree(puzzle: &Puzzle, has_relays: bool, seed: u64) -> Option<Box<dyn Method>> {
    let (matrix, words) = Setup::plain().search(puzzle, Rule::Fewest).forest.whole().at_start()?;
    let plain = Model::new(matrix, words.into_iter().map(Some).collect());
    let model = has_relays.then(|| plain.with_relays()).flatten().unwrap_or(plain);
    let signals = Signals::default();
    let Poll::Ready(tree) = model.elimination(seed)?.go_on(&Budget::endless(&signals)) else {
        unreachable!("the budget is endless");
    };
    let outline = Outline::new(&model.matrix, &model.fields, &tree?)?;
    [in_words::<1>, in_words::<2>, in_words::<4>][seed as usize % 3](&model, &outline, true, 1)
}

fn draw(method: &dyn Method, solutions: usize, memory: usize) -> Option<Vec<Vec<usize>>> {
    let signals = Signals { memory: Memory::new(Some(memory)).into(), ..Signals::default() };
    let request = &mut SampleRequest { solutions, dice: &mut Dice::new(1), goes_on: &mut |_| true };
    let drawn = method.draw(request, &Budget::endless(&signals))?;
    Some(drawn.iter().map(|words| sorted(words.iter().map(|&it| it as usize).collect())).collect())
}

fn planned(problem: &Problem<usize>, wants_marginals: bool) -> Box<dyn Method> {
    let words = (0..problem.option_count() as u32).collect();
    sweep((*problem.matrix).clone(), words, wants_marginals, 1)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn counts_marginals_and_samples_are_those_of_the_links(
        puzzle in prop_oneof![6 => treelike(), 1 => narrow(), 1 => small()],
        (has_relays, seed, threads) in (any::<bool>(), 0..9_u64, 1..3_usize),
    ) {
        let puzzle = Puzzle { required: Vec::new(), ..puzzle };
        let (solutions, _) = list(Setup::plain().search(&puzzle, Rule::Fewest).limit(20_000));
        let make = || along_a_tree(&puzzle, has_relays, seed);
        let Some(mut method) = make().filter(|_| solutions.len() < 20_000) else { return Ok(()) };
        // It is saved and taken up again after each of its first turns.
        for _ in 0..seed * seed {
            take_turn(&*method, Ticks::ZERO, &Signals::default());
            let (saved, again) = (method.save().unwrap(), make().unwrap());
            again.restore(&saved, &Budget::endless(&Signals::default())).unwrap();
            method = again;
        }
        assert_eq!(finish(&*method, threads, PLENTY), Outcome::Counted((solutions.len() as u64).into()));
        let mut marginals = method.marginals().0;
        marginals.resize(puzzle.options.len(), Count::default());
        assert_eq!(marginals, uses(&solutions, puzzle.options.len()));
        if solutions.len() < 300 {
            let draws = draw(&*method, 30 * solutions.len().max(1), PLENTY).unwrap();
            assert_eq!(draws.len(), 30 * solutions.len());
            assert_uniform(draws, &solutions);
        }
    }
}

#[test]
fn a_shuffled_board_is_swept_exactly_on_any_threads_or_not_at_all() {
    // OEIS A004003.
    let (board, expected) = (dominoes(16, 16), "2444888770250892795802079170816".parse().unwrap());
    let expected = Outcome::Counted(expected);
    for threads in [1, 3] {
        assert_eq!(finish(&*planned(&board, false), threads, PLENTY), expected);
    }
    assert_eq!(finish(&*planned(&board, false), 2, 100_000), Outcome::ShortOfMemory);
}

#[test]
fn going_back_gives_the_same_however_many_layers_are_kept() {
    for problem in [dominoes(12, 30), matchings(&partial_tree(400, 6))] {
        let marginals = |threads, memory| {
            let method = planned(&problem, true);
            assert!(matches!(finish(&*method, threads, memory), Outcome::Counted(_)));
            method.marginals().0
        };
        assert_eq!(marginals(3, 1_500_000), marginals(1, PLENTY));
        let drawn = |memory| draw(&*planned(&problem, false), 20, memory);
        assert_eq!(drawn(PLENTY).unwrap().len(), 20);
        assert_eq!(drawn(1_500_000), drawn(PLENTY));
        assert_eq!(drawn(1000), None);
    }
}

#[test]
fn the_planner_finds_a_tree_where_no_path_is_narrow() {
    let edges = partial_tree(600, 3);
    for problem in [matchings(&edges), independent_sets(&edges)] {
        let search = || problem.search().watched_by(at_most(1 << 26));
        let summary = search().marginals().unwrap();
        assert_eq!(summary.method, "sweep");
        // The last vertex has its own two options in one problem, and the last edge is an option in the other.
        let last = problem.option_count() - 1;
        let [with, without] = [search().require([last]), search().forbid([last])];
        let [with, without] = [with, without].map(|search| search.count().unwrap().count);
        assert_eq!(summary.marginals.unwrap()[last], with);
        assert_eq!(summary.count, [with, without].iter().sum::<Count>());
        let (draws, _) = list(search().sample(5));
        assert!(
            draws.len() == 5 && draws.iter().all(|it| Verifier::new(&problem).check(it).is_ok())
        );
    }
}
