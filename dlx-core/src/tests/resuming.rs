//! Each method is stopped, killed and resumed at random moments, cut into shards, and held to its memory.

use std::fs;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;

use super::families::*;
use super::seeded;
use crate::{
    Checkpoint, Cost, Goal, Memo, MergeError, Problem, Question, Refusal, SearchError, Shard,
    Status, Summary, Warning, Watcher, merge,
};

/// A question that one method is by far the quickest at.
struct Case {
    method: &'static str,
    problem: Problem<usize>,
    question: Question,
    setup:
        fn(crate::Search<'static, crate::ExactCover>) -> crate::Search<'static, crate::ExactCover>,
}

/// Options of a few random items each, whose costs make the relaxation weak.
fn crews() -> Problem<usize> {
    let (mut builder, mut dice) = (Problem::builder(), crate::tree::dice::Dice::new(1));
    builder.primary(0..32);
    for option in 0..500 {
        let items = std::collections::BTreeSet::from_iter((0..4).map(|_| dice.below(32)));
        builder
            .option(if option < 32 { [option].into() } else { items })
            .cost(100 + dice.below(50) as u64);
    }
    builder.build().unwrap()
}

fn cases() -> Vec<Case> {
    let case = |method, problem| Case {
        method,
        problem,
        question: Question::new(Goal::Count),
        setup: |search| search,
    };
    let marginals = |case| Case { question: Question::new(Goal::Marginals), ..case };
    let within =
        |most: u64| Question { max_cost: Some(Cost::from(most)), ..Question::new(Goal::Count) };
    vec![
        case("sweep", dominoes(12, 40)),
        Case {
            setup: |search| search.with_symmetries(&[]).unwrap().memory(1 << 16),
            ..case("sum over signs", dinners(22, 0))
        },
        case("sweep", matchings(&partial_tree(300, 7))),
        marginals(case("sweep", matchings(&partial_tree(200, 7)))),
        marginals(case("independent parts", many_boards(6, 10))),
        marginals(case("symmetries", queens(12))),
        case("independent parts", many_boards(6, 10)),
        case("symmetries", queens(12)),
        Case {
            setup: |search| search.engine(crate::Engine::Bits).memo(Memo::On),
            ..case("search", dominoes(8, 12))
        },
        Case {
            question: Question { unique: true, ..Question::new(Goal::Count) },
            ..case("symmetries", queens(12))
        },
        Case { question: within(240), ..case("search", super::costs::assignment(12).0) },
        Case { question: Question::new(Goal::Cheapest(3)), ..case("", crews()) },
    ]
}

impl Case {
    /// Runs until the clock has been read so often. Returns the costs of the solutions too.
    fn run(
        &self,
        threads: usize,
        shard: Option<Shard>,
        saved: &Checkpoint,
        readings: u64,
    ) -> (Summary, Vec<Cost>, u64) {
        let (clock, mut costs) = (std::sync::Arc::new(AtomicU64::new(0)), Vec::new());
        let search = (self.setup)(self.problem.search())
            .ask(self.question.clone())
            .threads(threads)
            .checkpoint(saved.clone());
        let own = clock.clone();
        let mut search = search
            .clock(move || Duration::from_millis(own.fetch_add(1, Relaxed)))
            .time_limit(Duration::from_millis(readings));
        (search.settings.inflation.doublings, search.settings.shard) = (4, shard);
        let summary = search.for_each(|cover| {
            costs.push(self.problem.cost_of(cover.options()));
            ControlFlow::Continue(())
        });
        (summary.unwrap(), costs, clock.load(Relaxed))
    }

    fn unbroken(&self, shard: Option<Shard>) -> (Summary, Vec<Cost>, u64) {
        let folder = tempfile::tempdir().unwrap();
        let whole = self.run(1, shard, &Checkpoint::new(folder.path().join("saved")), 1 << 22);
        assert_eq!(whole.0.status, Status::Complete);
        whole
    }
}

#[test]
fn short_runs_of_each_method_add_up_to_an_unbroken_one() {
    for case in cases() {
        let (whole, costs, readings) = case.unbroken(None);
        assert!(whole.method.contains(case.method), "{} for {}", whole.method, case.method);
        // Each run has a twelfth to a third of the work. One that is killed loses its last save.
        proptest!(ProptestConfig { max_shrink_iters: 0, ..seeded(3) }, |(runs in vec((3..12_u64, 1..3_usize, prop::bool::weighted(0.2)), 150))| {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("saved");
            let last = runs.iter().find_map(|&(part, threads, is_killed)| {
                let before = fs::read(&path).ok().filter(|_| is_killed);
                let (summary, costs, _) = case.run(threads, None, &Checkpoint::new(&path), readings / part);
                before.inspect(|before| fs::write(&path, before).unwrap());
                (summary.status == Status::Complete).then_some((summary.count, summary.marginals, costs))
            });
            assert_eq!(last, Some((whole.count.clone(), whole.marginals.clone(), costs.clone())), "{} in {readings}", case.method);
            let (again, same_costs, _) = case.run(1, None, &Checkpoint::new(&path), 1 << 22);
            assert_eq!((&again.count, &again.marginals, &same_costs), (&whole.count, &whole.marginals, &costs));
        });
    }
}

#[test]
fn shards_keep_the_method_and_may_be_stopped() {
    for case in cases().into_iter().filter(|case| case.question.goal == Goal::Count) {
        let (whole, ..) = case.unbroken(None);
        let part = |shard| {
            let (folder, (unbroken, _, own)) =
                (tempfile::tempdir().unwrap(), case.unbroken(Some(shard)));
            let saved = Checkpoint::new(folder.path().join("saved"));
            let resumed = [own * 9 / 10, 1 << 22]
                .map(|readings| case.run(2, Some(shard), &saved, readings).0);
            assert_eq!(resumed[1].part, unbroken.part, "{}", case.method);
            unbroken
        };
        assert_eq!(
            merge(&Vec::from_iter(Shard::all(3).map(part))).unwrap().count,
            whole.count,
            "{}",
            case.method
        );
    }
}

#[test]
fn shards_of_the_fixed_tree_do_not_merge_with_the_others() {
    let (problem, shards) = (queens(6), Vec::from_iter(Shard::all(2)));
    let searches = [
        problem.search().shard(shards[0]),
        problem.search().engine(crate::Engine::Bits).shard(shards[1]),
    ];
    assert_eq!(
        merge(&searches.map(|search| search.count().unwrap())),
        Err(MergeError::MixedCuts { record: 1 })
    );
}

#[test]
fn damage_to_the_work_of_a_method_is_refused() {
    let (folder, problem) = (tempfile::tempdir().unwrap(), dominoes(8, 8));
    let path = folder.path().join("saved");
    let count =
        || problem.search().checkpoint(Checkpoint::new(&path)).time_limit(Duration::ZERO).count();
    count().unwrap();
    let whole = fs::read(&path).unwrap();
    for damaged in [&whole[..whole.len() - 1], &[&whole[..], &[0]].concat()] {
        fs::write(&path, damaged).unwrap();
        assert!(matches!(
            count(),
            Err(SearchError::Checkpoint { reason: Refusal::Damaged(_), .. })
        ));
    }
}

#[test]
fn solutions_that_outgrow_the_memory_end_the_run_with_the_best_so_far() {
    let problem = dominoes(8, 8);
    let cheapest = problem.search().memory(100_000).cheapest(1_000_000).unwrap();
    assert_eq!(cheapest.summary.status, Status::Memory);
    assert!((100..1000).contains(&cheapest.covers.len()));
    let random =
        problem.search().memory(100_000).random(1_000_000).write(std::io::sink(), |_, _| {});
    assert_eq!(random.unwrap().status, Status::Memory);
    let samples = problem.search().memory(100_000).sample(500).write(std::io::sink(), |_, _| {});
    assert_eq!(samples.unwrap().count, 500);
}

#[test]
fn a_method_that_gives_way_for_want_of_memory_says_so() {
    struct Listener<'l>(&'l mut Vec<Warning>);

    impl Watcher for Listener<'_> {
        fn warning(&mut self, warning: &Warning) {
            self.0.push(warning.clone());
        }

        fn should_stop(&mut self) -> bool {
            !self.0.is_empty()
        }
    }
    let (mut warnings, problem) = (Vec::new(), dominoes(16, 16));
    let search = problem.search().threads(1).memory(1000).time_limit(Duration::from_secs(600));
    search.watched_by(Listener(&mut warnings)).count().unwrap();
    assert_eq!(warnings, [Warning::ShortOfMemory { method: "sweep".to_owned() }]);
}
