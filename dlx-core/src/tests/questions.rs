//! Every goal under every mix of filters, against a plain listing.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use proptest::prelude::*;

use super::puzzles::*;
use super::seeded;
use super::setups::*;
use super::symmetries::{Planted, closure, image, larger};
use crate::{Cost, Goal, Memo, Question, SearchError, Status, Term};

/// A solution, with its cost and the size of its class.
type Answer = (Cost, Vec<usize>, u64);

fn expected(planted: &Planted, question: &Question) -> Vec<Answer> {
    let (maps, problem) = (planted.on_options(), planted.puzzle.problem());
    let is_selected = |solution: &Vec<usize>| {
        question.max_cost.is_none_or(|most| problem.cost_of(solution) <= most)
            && (question.invariant_under.is_none()
                || image(solution, &maps[maps.len() - 1]) == *solution)
    };
    let answer = |solution: Vec<usize>| {
        let images = |member: &Vec<_>| {
            maps.iter().filter(|_| question.unique).map(|map| image(member, map)).collect()
        };
        let class =
            BTreeSet::from_iter(closure(solution.clone(), images).into_iter().filter(is_selected));
        (class.first() == Some(&solution))
            .then(|| (problem.cost_of(&solution), solution, class.len() as u64))
    };
    sorted(planted.solutions().into_iter().filter_map(answer).collect())
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn goals_and_filters_combine(
        mut planted in larger(),
        setup in setup(),
        prices in 0..4_usize,
        (unique, is_invariant, max_cost) in (any::<bool>(), any::<bool>(), prop::option::of(0..9_i32)),
    ) {
        if prices > 0 {
            planted.puzzle.costs = planted.puzzle.options.iter().map(|option| ((prices * option.len() % 4) as i32 - 1).into()).collect();
        }
        let (problem, symmetries) = (planted.puzzle.problem(), planted.symmetries());
        let invariant_under = is_invariant.then(|| symmetries[symmetries.len() - 1..].to_vec());
        let question = Question { unique, invariant_under, max_cost: max_cost.map(Cost::from), ..Question::default() };
        let all = expected(&planted, &question);
        let ask = |goal, limit| {
            let search = setup.search(&planted.puzzle, Rule::Automatic).memo(Memo::Auto).with_symmetries(&symmetries).unwrap();
            let (search, mut found) = (search.ask(Question { goal, limit, ..question.clone() }).as_classes(), Vec::new());
            let summary = search.for_each(|class| {
                found.push((problem.cost_of(class.cover.options()), class.cover.options().to_vec(), class.size));
                ControlFlow::Continue(())
            });
            let summary = summary.unwrap();
            assert!(matches!(summary.status, Status::Complete | Status::Limit));
            assert!(found.iter().all(|answer| all.contains(answer)), "{goal:?}: {found:?}");
            (found, summary.count.to_u64().unwrap() as usize)
        };
        assert_eq!(sorted(ask(Goal::List, None).0), all);
        assert_eq!(ask(Goal::Count, None), (Vec::new(), all.len()));
        if !unique {
            let search = setup.search(&planted.puzzle, Rule::Automatic).memo(Memo::Auto).with_symmetries(&symmetries).unwrap();
            let solutions = Vec::from_iter(all.iter().map(|answer| answer.1.clone()));
            assert_eq!(search.ask(question.clone()).marginals().unwrap().marginals, Some(uses(&solutions, problem.option_count())));
        }
        assert_eq!(ask(Goal::Count, Some(2)).1, all.len().min(2));
        assert_eq!(ask(Goal::One, None).0.len(), all.len().min(1));
        assert_eq!(BTreeSet::from_iter(ask(Goal::Random(3), None).0).len(), all.len().min(3));
        assert_eq!(ask(Goal::Sample(3), None).0.len(), 3 * all.len().min(1));
        let cheapest = ask(Goal::Cheapest(3), None).0;
        assert!(cheapest.iter().map(|answer| answer.0).eq(all.iter().take(3).map(|answer| answer.0)));
        assert_eq!(BTreeSet::from_iter(&cheapest).len(), cheapest.len());
    }

    #[test]
    fn one_solution_has_no_option_to_spare(puzzle in small(), setup in setup(), rule in any_rule()) {
        let (all, found) = (puzzle.brute_force(), list(setup.search(&puzzle, rule).memo(Memo::Auto).one()).0);
        assert_eq!(found.len(), all.len().min(1));
        for cover in found {
            let without = |place| [&cover[..place], &cover[place + 1..]].concat();
            assert!(all.contains(&cover) && !(0..cover.len()).any(|place| all.contains(&without(place))));
        }
    }
}

#[test]
fn terms_that_do_not_combine_are_refused_in_any_order() {
    let problem = super::families::queens(4);
    for search in [problem.search().random(1).limit(1), problem.search().limit(1).random(1)] {
        let error = search.write(std::io::sink(), |_, _| {}).unwrap_err();
        assert!(
            matches!(error, SearchError::Conflict(conflict) if conflict.terms == [Term::Random, Term::Limit])
        );
    }
    assert!(
        Term::check(&[Term::Cheapest, Term::Unique, Term::InvariantUnder, Term::MaxCost]).is_ok()
    );
}
